import pytest

from matching.wishes import wish
from seren.core.errors import NotFound
from seren.people.blocking import block
from tests.support.factories import (
    make_attendee,
    make_attendees,
    make_event,
    run_round,
    table_mates,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def people():
    return make_attendees(make_event(), 30, discoverable=True)


def test_a_wish_seats_the_pair_together_once(people):
    wish(people[0], people[17].pk)
    rounds = [run_round(people[0].event, table_size=2) for _ in range(2)]
    assert [table_mates(people[0], round_) == [people[17]] for round_ in rounds] == [True, False]


def test_a_mutual_wish_outweighs_two_one_way_wishes(people):
    a, b, wants_a, wants_b = people[:4]
    for wisher, person in ((a, b), (b, a), (wants_a, a), (wants_b, b)):
        wish(wisher, person.pk)
    assert table_mates(a, run_round(a.event, table_size=2)) == [b]


def test_a_wish_to_meet_ones_blocker_is_accepted_and_ignored(people):
    blocker, blocked = people[:2]
    block(blocker, blocked.pk)
    wish(blocked, blocker.pk)
    assert blocked not in table_mates(blocker, run_round(blocker.event, table_size=10))


def test_only_those_in_the_directory_can_be_wished_for(people):
    with pytest.raises(NotFound):
        wish(people[0], make_attendee(people[0].event).pk)
