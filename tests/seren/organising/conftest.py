import pytest

from tests.support.factories import make_event, make_organiser


@pytest.fixture
def organiser(db, client):
    """Signed in on `client`."""
    user = make_organiser()
    client.force_login(user)
    return user


@pytest.fixture
def event(organiser):
    return make_event(organiser, time_zone="Asia/Tokyo")


@pytest.fixture
def visit(client, event):
    """The text of one of the event's pages. With `data`, of the page that posting it leads to."""

    def visit(path, data=None):
        url = f"/admin/core/event/{event.pk}/{path}"
        response = client.get(url) if data is None else client.post(url, data, follow=True)
        assert response.status_code == 200
        return " ".join(response.text.split())

    return visit
