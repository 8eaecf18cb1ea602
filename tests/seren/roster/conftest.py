import pytest
from django.urls import reverse

from tests.support.factories import make_event, make_organiser


@pytest.fixture
def event(db, client):
    """A roster-only event, whose organiser is signed in on `client`."""
    organiser = make_organiser()
    client.force_login(organiser)
    return make_event(organiser, access="roster")


@pytest.fixture
def url(event):
    return lambda name, *arguments: reverse(f"admin:event_{name}", args=[event.pk, *arguments])
