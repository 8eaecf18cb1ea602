import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.utils import timezone

from seren.core.models import Event, Topic
from tests.support.factories import make_attendee, run_round

HOSTILE = '"><b id=x>&</script>'
PAGES = ["topics/", "meetings/", "meetings/1-1/", "me/", "me/code/", "me/devices/"]
PAGES += ["meetings/1-1/chat/", "connections/", "announcements/", "closing-question/", "offline/"]
PAGES += ["me/blocked/", "me/data/"]


def test_pages_are_never_stored_and_keep_text_as_text(client, ada, event):
    Event.objects.update(name=HOSTILE)
    Topic.objects.update(name=HOSTILE, area=HOSTILE)
    make_attendee(event)
    event.attendees.update(name=HOSTILE, organisation=HOSTILE)
    run_round(event)

    responses = [client.get(f"/e/meetup/{page}") for page in ["", "sign-in/", *PAGES]]
    for response in [*responses, client.get("/"), Client().get("/e/meetup/")]:
        assert response.status_code == 200
        assert {"no-store", "private"} <= set(response["Cache-Control"].split(", "))
        assert "&lt;b id=x&gt;" in response.text
        assert "<b id=x>" not in response.text


@pytest.mark.parametrize("page", PAGES)
def test_a_stranger_is_sent_to_join(client, event, page):
    assert client.get(f"/e/meetup/{page}").url == "/e/meetup/"


def test_refusals_name_their_cause(client, ada, event):
    event.topic_lines.all().delete()
    causes = {
        "/e/other/": (404, "no event at this link"),
        "/e/meetup/meetings/1-1/": (404, "did not sit at this meeting"),
        "/e/meetup/topics/": (409, "has not chosen"),
        "/nothing/": (404, "nothing here"),
    }
    for url, (status, cause) in causes.items():
        response = client.get(url)
        assert (response.status_code, cause in response.text) == (status, True)

    event.attendees.update(removed_at=timezone.now())
    assert "has removed you" in client.get("/e/meetup/").text


def test_a_form_from_another_site_is_refused(event):
    response = Client(enforce_csrf_checks=True).post("/e/meetup/", {"name": "Ada"})
    assert (response.status_code, "has expired" in response.text) == (403, True)


@pytest.mark.parametrize("status", [400, 403, 500])
def test_error_pages_need_no_request(status):
    assert "Go to my events" in render_to_string(f"{status}.html")
