from datetime import UTC, datetime, timedelta

import pytest

from privacy.release import release
from tests.support.factories import make_event

pytestmark = pytest.mark.django_db
NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


def answers(people, value=1, minute=0):
    return [(person, NOON + timedelta(minutes=minute), value) for person in people]


def test_nine_people_are_withheld_however_often_they_answer():
    released = release(make_event(), "sum", answers(range(9)) * 5, sum)
    assert (released.value, released.people) == (None, 0)
    assert "at least 10 people" in released.note


def test_an_aggregate_moves_only_once_ten_people_have_changed_it():
    event = make_event()
    first = answers(range(10))
    assert release(event, "sum", first, sum).value == 10

    added = first + answers(range(10, 19), minute=1)
    edited = answers([0], value=5, minute=1) + first[1:]
    erased = first[1:]
    for contributions in (added, edited, erased):
        assert release(event, "sum", contributions, sum).value == 10

    released = release(event, "sum", first + answers(range(10, 20), minute=1), sum)
    assert (released.value, released.people) == (20, 20)
