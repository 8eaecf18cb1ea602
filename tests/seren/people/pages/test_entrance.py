import re

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from seren.core.accounts import tokens
from seren.core.accounts.codes import issue_code
from seren.core.jobs.running import run_pending
from seren.core.models import Code, User
from tests.support.factories import make_attendee, make_event, make_organiser

JOIN, SIGN_IN = "/e/meetup/", "/e/meetup/sign-in/"


def code_in(text):
    return re.search(r"\b[0-9A-Z]{4}-[0-9A-Z]{4}-[0-9A-Z]{4}\b(?<!XXXX)", text)[0]


def open_form(client):
    return {"once": client.get(JOIN).context["once"], "name": "Ada"}


def test_joining_shows_a_code_that_signs_in_another_browser(client, event):
    response = client.post(JOIN, {"name": " Ada  L ", "needs_step_free": "on"}, follow=True)
    ada = event.attendees.get()
    assert (ada.name, ada.languages, ada.needs_step_free) == ("Ada L", ["de", "en"], True)

    typed = code_in(response.text).lower().replace("-", " ")
    assert "Hello, Ada L" in Client().post(SIGN_IN, {"code": typed}, follow=True).text


def test_opening_an_invitation_again_leads_to_the_event(client, event):
    event.access = "roster"
    event.save()
    code = issue_code(Code.Kind.INVITATION, attendee=event.attendees.create(name="Ada"))
    way_in = f'href="{JOIN}">Continue as Ada<'
    assert way_in not in client.get(SIGN_IN).text
    client.post(SIGN_IN, {"code": code})
    assert way_in in client.get(SIGN_IN).text
    assert way_in in client.post(SIGN_IN, {"code": code}).text


@pytest.mark.parametrize("https", [False, True])
def test_the_cookie_is_hidden_from_scripts_and_no_session_is_made(client, event, settings, https):
    settings.IS_HTTPS = https
    cookies = client.post(JOIN, {"name": "Ada"}).cookies
    flags = [cookies[tokens.COOKIE][flag] for flag in ("httponly", "samesite", "secure")]
    assert flags == [True, "Lax", https or ""]
    assert "sessionid" not in cookies


def test_a_double_submit_makes_one_attendee(client, event):
    form = open_form(client)
    client.post(JOIN, form)
    del client.cookies[tokens.COOKIE]  # The first answer never arrived.
    code = code_in(client.post(JOIN, form, follow=True).text)
    client.post(JOIN, form)

    assert event.attendees.count() == User.objects.count() == 1
    assert "Hello, Ada" in Client().post(SIGN_IN, {"code": code}, follow=True).text


def test_a_sent_form_opens_the_account_neither_elsewhere_nor_later(client, event):
    form = open_form(client)
    client.post(JOIN, form)
    Client().post(JOIN, form)
    assert event.attendees.count() == 2

    del client.cookies[tokens.COOKIE]
    with time_machine.travel(timezone.now().timestamp() + 3600):
        response = client.post(JOIN, form)
    assert "already joined" in response.text
    assert tokens.COOKIE not in response.cookies


@pytest.mark.parametrize(
    "wrong", [{"name": " "}, {"name": "x" * 121}, {"name": "a\0"}, {"languages": "xx"}]
)
def test_a_wrong_card_keeps_what_was_typed(client, event, wrong):
    response = client.post(JOIN, {"name": "Ada", "role": "Chemist", **wrong})
    assert response.context["form"].errors.keys() == wrong.keys()
    assert 'value="Chemist"' in response.text
    assert not User.objects.exists()


def test_an_organiser_can_join_in_the_same_browser(client, event):
    organiser = make_organiser()
    client.force_login(organiser)
    client.post(JOIN, {"name": "Ada"})
    assert event.attendees.get().user != organiser
    client.post("/sign-out/")
    assert client.get("/admin/password_change/").status_code == 200


def test_the_front_page_lists_only_the_accounts_events(client, ada):
    make_event(name="Second", slug="second")
    make_attendee(make_event(name="Not mine"))
    assert client.post("/e/second/", {"name": "Ada"}).url == "/e/second/topics/"

    assert "Autumn Meetup" not in Client().get("/").text
    events = Client().post("/", {"code": ada.code}, follow=True).context["events"]
    assert {event.name for event in events} == {"Autumn Meetup", "Second"}


def test_a_roster_event_asks_for_the_code_and_then_for_the_card(client, event):
    event.access = "roster"
    event.save()
    code = issue_code(Code.Kind.INVITATION, attendee=event.attendees.create(name="Ada"))
    assert "by invitation" in client.post(JOIN, {"name": "Stranger"}).text

    card = client.post(SIGN_IN, {"code": code}, follow=True)
    assert "Finish your card" in card.text
    done = client.post(card.redirect_chain[-1][0], {"name": "Ada", "role": "Poet"}, follow=True)
    assert code_in(done.text) != code
    assert event.attendees.get().role == "Poet"
    assert "already used" in Client().post(SIGN_IN, {"code": code}).text


def test_e_mail_is_offered_only_with_a_mail_server(client, event, settings, mailoutbox):
    assert 'name="email"' not in client.get(JOIN).text + client.get(SIGN_IN).text

    settings.EMAIL_HOST = "mail.example"
    Client().post(JOIN, {"name": "Ada", "email": "Ada@example.org"})
    for address in ("nobody@example.org", "ada@example.org"):
        assert "If we know that" in client.post(SIGN_IN, {"email": address}, follow=True).text
    run_pending()
    [mail] = mailoutbox
    assert "Hello, Ada" in client.post(SIGN_IN, {"code": code_in(mail.body)}, follow=True).text


def test_an_ended_event_takes_nobody_new(client, event):
    with time_machine.travel(event.ends_at):
        assert "has ended" in client.post(JOIN, {"name": "Ada"}).text
    assert not event.attendees.exists()
