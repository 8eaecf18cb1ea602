import json

from django.utils import timezone

from benchmarks.community_map import drafted_pairs, share_across_bridges
from matching.models import Rating
from seren.core.jobs.running import run_pending
from seren.insights.community_map.maps import released_map, request_map
from seren.insights.community_map.models import Membership
from seren.people.erasure import erase
from seren.people.holdings import export


def draw(event):
    request_map(event)
    run_pending()
    return released_map(event).value


def dislike_everything(attendees):
    Rating.objects.filter(seat__attendee__in=attendees).update(value=1, updated_at=timezone.now())


def test_the_map_and_each_pairing_move_only_when_ten_people_have_moved_them(tribes):
    first = draw(tribes)
    members = dict(Membership.objects.values_list("attendee", "community"))
    keys = [community["key"] for community in first["communities"]]
    one, other = ([pk for pk in members if members[pk] == key] for key in keys[:2])

    def within_one(figure):
        place = [community["key"] for community in figure["communities"]].index(keys[0])
        return next(p["rating"] for p in figure["pairings"] if p["between"] == [place, place])

    dislike_everything(one[:9])
    assert draw(tribes) == first
    assert dict(Membership.objects.values_list("attendee", "community")) == members

    dislike_everything(other[:11])
    second = draw(tribes)
    assert second != first
    assert within_one(second) == within_one(first)

    dislike_everything(one[9:12])
    dislike_everything(other[:11])
    assert within_one(draw(tribes)) < within_one(first) - 0.5


def test_a_bridges_round_seats_unmet_communities_together_and_tells_nobody_who(tribes):
    figure = draw(tribes)
    members = dict(Membership.objects.values_list("attendee", "community"))
    similar, bridged = (
        share_across_bridges(tribes, drafted_pairs(tribes, each)) for each in ("similar", "bridges")
    )
    assert bridged > similar + 0.15

    person = tribes.pair_preferences.first().owner
    download = json.dumps(export(person), default=str)
    assert export(person)["blocks_and_wishes"] == []
    assert str(members[person.pk]) not in download
    erase(person)
    assert Membership.objects.count() == len(members) - 1
    assert released_map(tribes).value == figure
