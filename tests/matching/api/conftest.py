import pytest

from tests.support.factories import make_attendees, make_event, run_round, tables_of


@pytest.fixture
def table(db):
    """The three people at meeting 1-1, of a running round with two tables."""
    event = make_event()
    people = make_attendees(event, 6)
    first = tables_of(run_round(event, table_size=3, walking_minutes=0))[1]
    return [person for person in people if person.pk in first]
