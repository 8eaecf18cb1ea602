import pytest

from benchmarks.community_crowd import make_tribes
from tests.support.factories import make_organiser


@pytest.fixture
def tribes(db):
    """An event at which 0 and 1 would get on, as would 2 and 3, but have never met."""
    event, event.tribe_of = make_tribes(128, 4, 4)
    return event


@pytest.fixture
def visit(client):
    def visit(event, page="insights/communities/", method="get"):
        organiser = make_organiser()
        event.organisers.add(organiser)
        client.force_login(organiser)
        return getattr(client, method)(f"/admin/core/event/{event.pk}/{page}", follow=True)

    return visit
