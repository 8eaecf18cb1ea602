"""Text that means something to a parser. The walk checks that markup stays text in every page."""

import bz2
import csv
import io
import json
import re

import icalendar
import pytest
import vobject
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from seren.core.jobs.running import run_pending
from seren.core.models import Event
from tests.security.rules import API, CONSOLE, PAGES
from tests.security.walking import insider, routes
from tests.support.api import Api

HOSTILE = '=1+1\r\nBcc: x@example.org\r\nEND:VCARD\u2028END:VEVENT\x85;,\\"\x07\x1b[2J\x7f'
CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\x85\u2028]")
UNSTORABLE = ["a\0b", "a\ud800b"]


def test_a_name_stays_one_value_in_every_file_and_mail(planted, client, settings, mailoutbox):
    settings.EMAIL_HOST = "localhost"
    event, me = planted.event, planted.attendees["attendee"]
    friend = event.attendees.get(pk=planted.ids["person"])
    client.force_login(event.organisers.get())
    Event.objects.filter(pk=event.pk).update(name=HOSTILE)
    event.attendees.filter(pk__in=[me.pk, friend.pk]).update(name=HOSTILE, organisation=HOSTILE)

    card = Api(me).get(f"connections/{friend.pk}/vcard").text
    calendar = Api(me).get("calendar").text
    report = f"/admin/core/event/{event.pk}/campaigns/{planted.ids['item']}/report.csv"
    cells = [cell for row in csv.reader(io.StringIO(client.get(report).text)) for cell in row]
    Api(event=event).post("mailed-code", {"email": me.email})
    run_pending()

    [contact] = vobject.readComponents(card)
    [meeting] = icalendar.Calendar.from_ical(calendar).events
    assert set(contact.contents) == {"version", "fn", "n", "org", "title", "email", "note"}
    assert "END:VCARD" in contact.fn.value
    assert "END:VEVENT" in meeting["description"]
    assert {cell[:2] for cell in cells if "1+1" in cell} == {"'="}
    [mail] = mailoutbox
    assert (mail.recipients(), mail.message()["Bcc"]) == ([me.email], None)
    assert [text for text in (card, calendar) if CONTROLS.search(text)] == []


@pytest.mark.parametrize("text", UNSTORABLE)
def test_what_no_database_can_store_is_refused_by_the_api(walker, text):
    for method, route, body in [
        ("POST", "api/v1/sign-in", {"code": text}),
        ("POST", f"{API}join", {"name": text}),
        ("POST", f"{API}mailed-code", {"email": f"{text}@example.org"}),
        ("PATCH", f"{API}me", {"about": text}),
        ("PATCH", f"{API}me", {"languages": [text]}),
        ("PATCH", f"{API}me", {text: 1}),
        ("PUT", f"{API}presence", {"state": text}),
        ("PUT", f"{API}push", dict.fromkeys(["endpoint", "p256dh", "auth"], text)),
        ("POST", f"{API}meetings/{{meeting}}/messages", {"text": text}),
        ("POST", f"{API}reports", {"report": {"kind": text}}),
    ]:
        key = {"Idempotency-Key": "0f8b6c1e-5a47-4d0b-9c35-7e2a91d4b6f3"}
        response = walker.send("attendee", method, route, json.dumps(body), **key)
        assert response.status_code == 400, (route, body)


def test_no_form_or_search_crashes_on_it(walker):
    """UTF-7 can spell a lone surrogate, and a multipart body may name its own character set."""
    fields = ["name", "text", "code", "email", "device", "username", "colleague", "about", "q"]
    body = encode_multipart(BOUNDARY, dict.fromkeys(fields, "a\0+2AA-"))
    kind, query = f"{MULTIPART_CONTENT}; charset=utf-7", "?q=%00&page=%00&seen=%00"
    crashed = [
        route
        for route in routes()
        if route.startswith((PAGES, CONSOLE, "admin/login/"))
        and walker.send(insider(route), "POST", route, body, kind, query).status_code >= 500
    ]
    assert crashed == []


def test_a_character_set_cannot_unpack_a_body(walker):
    body, kind = bz2.compress(b'{"name": "Ada"}'), "application/json; charset=bz2_codec"
    assert walker.send("stranger", "POST", f"{API}join", body, kind).status_code in (400, 415)
