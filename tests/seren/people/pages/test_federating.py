"""Who counts as told about federation, by every way in, and opting out."""

import re

import pytest
from django.test import Client

from seren.core.accounts.codes import issue_code
from seren.core.events.federating import included_attendees, notice_for
from seren.core.models import Code
from seren.people.recovery import issue_recovery_code, merge
from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event, make_organiser

JOIN, SIGN_IN, MY_DATA = "/e/meetup/", "/e/meetup/sign-in/", "/e/meetup/me/data/"
WORDS = "This event trains a model together with other events"


@pytest.fixture
def event(db):
    return make_event(slug="meetup", federates=True)


def submit(client, page, path, **typed):
    """Send a page's form back as a browser would, with the values that it holds."""
    held = dict(re.findall(r'<input type="\w+" name="(\w+)" value="([^"]*)"', page.text))
    return client.post(path, held | typed, follow=True)


def invitation(event):
    return issue_code(Code.Kind.INVITATION, attendee=event.attendees.create(name="Ada"))


def switch(event, on):
    event.federates = on
    event.save()


def included(event):
    return [attendee.name for attendee in included_attendees(event)]


def test_the_join_page_tells_and_an_older_copy_of_it_does_not(client, event):
    switch(event, False)
    older = client.get(JOIN)
    assert WORDS not in older.text
    switch(event, True)
    submit(client, older, JOIN, name="Early")
    assert "You are not included" in client.get(MY_DATA).text

    other = Client()
    page = other.get(JOIN)
    assert WORDS in page.text
    submit(other, page, JOIN, name="Told")
    assert (event.attendees.count(), included(event)) == (2, ["Told"])


def test_claiming_an_entry_tells(client, event):
    code, page = invitation(event), client.get(SIGN_IN)
    assert WORDS in page.text
    assert included(event) == []
    submit(client, page, SIGN_IN, code=code)
    assert included(event) == ["Ada"]


@pytest.mark.parametrize("path", ["/", "/e/other/sign-in/"])
def test_an_invitation_typed_elsewhere_shows_the_notice_first(client, event, path):
    make_event(slug="other", federates=True)
    page = submit(client, client.get(path), path, code=invitation(event))
    assert WORDS in page.text
    assert (event.attendees.get().user, included(event)) == (None, [])
    submit(client, page, SIGN_IN)
    assert included(event) == ["Ada"]


def test_signing_in_again_is_no_sign_up(client, event):
    earlier = make_attendee(event)
    for code in (earlier.code, issue_recovery_code(earlier, make_organiser())):
        browser = Client()
        assert "Person" in submit(browser, browser.get(SIGN_IN), SIGN_IN, code=code).text
    assert included(event) == []


def test_an_api_client_must_say_that_it_showed_this_events_notice(event):
    api = Api(event=event)
    notice = api.get("/events/meetup").json()["federation_notice"]
    assert WORDS in notice["text"]
    foreign = notice_for(make_event(federates=True)).id
    for name, said in (("Silent", None), ("Wrong", foreign), ("Told", notice["id"])):
        shown = {"shown_notice": said} if said else {}
        assert api.post("join", {"name": name, **shown}).status_code == 201
        assert api.post("/sign-in", {"code": invitation(event), **shown}).status_code == 200
    assert sorted(included(event)) == ["Ada", "Told"]

    switch(event, False)
    assert api.get("/events/meetup").json()["federation_notice"] is None
    api.post("join", {"name": "Late", "shown_notice": notice["id"]})
    assert "Late" not in included(event)


def test_opting_out_and_back_in_on_the_page(client, event):
    submit(client, client.get(JOIN), JOIN, name="Ada")
    assert "You are included" in client.get(MY_DATA).text
    assert "You have opted out" in client.post("/e/meetup/me/federation/", follow=True).text
    assert included(event) == []
    client.post("/e/meetup/me/federation/", {"included": ""})
    assert included(event) == ["Ada"]


def test_opting_out_in_the_api_and_nobody_untold_opts_in(event):
    body = {"name": "Ada", "shown_notice": notice_for(event).id}
    told = Api(event=event, token=Api(event=event).post("join", body).json()["token"])
    assert told.get("federation").json() == {"included": True, "told": True}
    assert told.put("federation", {"included": False}).json() == {"included": False, "told": True}
    untold = Api(make_attendee(event))
    assert refusal(untold.put("federation", {"included": True})) == (409, "not_told")
    assert included(event) == []


@pytest.mark.parametrize("other", [{}, {"told_of_federation": True, "left_federation": True}])
@pytest.mark.parametrize("order", [1, -1])
def test_a_merge_includes_nobody_new(event, other, order):
    told = event.attendees.create(name="Ada", told_of_federation=True)
    merge(*[told, event.attendees.create(name="Ada", **other)][::order], make_organiser())
    assert included(event) == []
