import pytest

from matching import rounds
from matching.connections import connections_of
from matching.meetings import meetings_of
from matching.preferences import cut_off_from
from matching.ratings import rate
from privacy.models import Budget
from seren.core.accounts.tokens import authenticate
from seren.core.errors import NotFound, Refusal
from seren.core.events.access import access_attendee
from seren.core.events.joining import join, sign_in
from seren.core.jobs.running import run_pending
from seren.core.models import Update
from seren.people.blocking import block
from seren.people.recovery import describe_staff_actions, issue_recovery_code, merge
from seren.people.removal import remove
from tests.support.factories import (
    make_attendee,
    make_attendees,
    make_event,
    make_organiser,
    run_round,
    seat_of,
)

pytestmark = pytest.mark.django_db


def test_a_recovery_code_works_once_for_one_event_and_is_logged():
    event, other_event, organiser = make_event(), make_event(), make_organiser()
    lost = make_attendee(event)
    old_account = lost.user
    join(other_event, {"name": "Same person"}, old_account, "test")
    code = issue_recovery_code(lost, organiser)

    new_account = sign_in(code.lower().replace("-", " "), None, "test").user
    assert access_attendee(new_account, event.slug) == lost
    for account, slug in ((old_account, event.slug), (new_account, other_event.slug)):
        with pytest.raises(NotFound):
            access_attendee(account, slug)
    with pytest.raises(Refusal, match="already used"):
        sign_in(code, None, "test")
    [logged] = describe_staff_actions(lost)
    assert (logged["kind"], logged["organiser"]) == ("recovery_code", organiser.username)


def test_merging_keeps_the_history_the_blocks_and_the_spent_budget():
    event = make_event()
    old = make_attendee(event, organisation="Acme")
    friend, blocker = make_attendees(event, 2)
    round_ = run_round(event)
    rate(old, seat_of(old, round_), 5, keep_in_touch=[friend.pk])
    rate(friend, seat_of(friend, round_), 5, keep_in_touch=[old.pk])
    block(blocker, old.pk)
    new = make_attendee(event)
    for entry in (old, new):
        Budget.objects.create(attendee=entry, hundredths=400)

    merge(new, old, make_organiser())

    new.refresh_from_db()
    assert (event.attendees.count(), new.organisation) == (3, "Acme")
    assert [seat.rating.value for seat in meetings_of(new)] == [5]
    assert (list(connections_of(friend)), cut_off_from(new)) == ([new], {blocker.pk})
    assert Budget.objects.get().hundredths == 800
    assert authenticate(new.token)
    assert not authenticate(old.token)
    assert [action["kind"] for action in describe_staff_actions(new)] == ["merge"]


def test_merging_two_seats_of_a_past_round_keeps_the_one_that_was_rated():
    event = make_event()
    old, *_ = make_attendees(event, 4)
    round_ = run_round(event)
    rate(old, seat_of(old, round_), 5)
    new = make_attendee(event)
    run_pending()
    rounds.close(round_)
    merge(new, old, make_organiser())
    assert [seat.rating.value for seat in meetings_of(new)] == [5]


def test_merging_in_a_removed_entry_takes_the_other_from_its_table():
    event = make_event()
    old, new, *_ = make_attendees(event, 4)
    remove(old)
    round_ = run_round(event)
    old.refresh_from_db()
    merge(new, old, make_organiser())
    assert seat_of(new, round_).table is None


def test_the_phone_that_a_merge_signs_out_is_first_told_why():
    keep, duplicate = make_attendees(make_event(), 2, here=False)
    gone = duplicate.pk
    merge(keep, duplicate, make_organiser())
    heard = [u.kind for u in Update.objects.order_by("number") if gone in (u.recipients or [])]
    assert heard == ["staff_action", "signed_out"]
