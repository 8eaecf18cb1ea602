import pytest

from seren.core.accounts import tokens
from tests.support.factories import make_attendee, make_event


@pytest.fixture
def event(db):
    return make_event(slug="meetup", name="Autumn Meetup", languages=["de", "en"])


@pytest.fixture
def ada(event, client):
    """An attendee whom `client` is signed in as."""
    attendee = make_attendee(event, name="Ada")
    client.cookies[tokens.COOKIE] = attendee.token
    return attendee
