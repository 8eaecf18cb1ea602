import csv
import io
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from recsys import campaigns
from recsys.models import Picture
from recsys.slot import click, fill_slot
from recsys.taps import share_contact, tap, withdraw_contact
from seren.people.erasure import erase
from seren.people.removal import remove
from tests.support.factories import make_attendee, make_attendees, make_event
from tests.support.items import image_file, make_campaign, make_talk, topic_ids

OFFER = {"sponsor": "Acme", "title": "Free anvils"}


def upload(content):
    return {"image": SimpleUploadedFile("logo.png", content)}


@pytest.fixture
def download(client, event):
    def download(campaign):
        answer = client.get(f"/admin/core/event/{event.pk}/campaigns/{campaign.pk}/report.csv")
        rows = list(csv.reader(io.StringIO(answer.content.decode("utf-8-sig"))))
        return [row[1] for row in rows[2:6]], rows[8:]

    return download


def test_add_edit_and_delete(client, visit, event):
    topics = topic_ids(event)[:2]
    details = {"url": "acme.example/anvils", "starts_at": "2190-05-01T09:00", "topics": topics}
    assert "scheduled" in visit("campaigns/add/", OFFER | details | upload(image_file()))
    offer = event.items.get()
    assert (offer.kind, offer.url, offer.topics) == (
        "campaign",
        "https://acme.example/anvils",
        topics,
    )
    assert offer.starts_at == datetime(2190, 5, 1, 0, tzinfo=UTC)
    page = f"campaigns/{offer.pk}/"
    assert "2190-05-01T09:00" in visit(page)

    assert "running" in visit(page, OFFER)
    assert event.items.get().topics == []
    assert client.get(f"/admin/core/event/{event.pk}/{page}image/").content[8:12] == b"WEBP"
    assert "draft" in visit(page, OFFER | {"drop_image": "on", "is_draft": "on"})
    assert not Picture.objects.exists()
    assert "none yet" in visit(page, {"delete": ""})


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"url": "javascript:alert(1)"}, "valid URL"),
        ({"url": "ftp://acme.example/"}, "valid URL"),
        ({"sponsor": " "}, "required"),
        ({"topics": [10**9]}, "valid choice"),
        ({"starts_at": "2190-05-02T09:00", "ends_at": "2190-05-01T09:00"}, "after the start"),
        ({"starts_at": "0001-01-01T00:00"}, "Check the year"),
        (upload(b"<svg/>"), "not a PNG"),
    ],
)
def test_bad_input_is_named_and_the_rest_stays_typed(visit, event, wrong, cause):
    page = visit("campaigns/add/", OFFER | wrong)
    assert cause in page
    assert 'value="Free anvils"' in page
    assert not event.items.exists()


def test_the_number_of_campaigns_is_limited(visit, event, monkeypatch):
    monkeypatch.setattr(campaigns, "MAX_CAMPAIGNS", 1)
    offer = make_campaign(event)
    assert "at most 1 campaigns" in visit("campaigns/add/", OFFER)
    assert "is saved" in visit(f"campaigns/{offer.pk}/", OFFER)


def test_only_this_events_campaigns_are_found(client, event):
    for item in (make_campaign(make_event()), make_talk(event)):
        Picture.objects.create(item=item, webp=b"webp")
        for page in ("", "image/", "report/", "report.csv"):
            url = f"/admin/core/event/{event.pk}/campaigns/{item.pk}/{page}"
            assert client.post(url, {"delete": ""}).status_code == 404


def test_the_report_names_only_those_who_still_consent(visit, event, download):
    offer, other = make_campaign(event), make_campaign(event)
    names = ("=Ada()<b>", "Only tapped", "Withdrew", "Erased", "Removed", "Elsewhere")
    ada, _, withdrew, erased, removed, elsewhere = people = [
        make_attendee(event, name=name, organisation="Lab", contact_email="private@example.org")
        for name in names
    ]
    for person in people:
        tap(person, offer.pk)
    for person in (ada, withdrew, erased, removed):
        share_contact(person, offer.pk, "given@example.org")
    tap(elsewhere, other.pk)
    share_contact(elsewhere, other.pk, "given@example.org")
    withdraw_contact(withdrew, offer.pk)
    erase(erased)
    remove(removed)

    assert download(offer) == ([""] * 4, [["'=Ada()<b>", "Lab", "given@example.org"]])
    page = visit(f"campaigns/{offer.pk}/report/")
    assert "=Ada()&lt;b&gt;" in page
    assert "Withheld until" in page
    assert not any(text in page for text in (*names, "private@"))


def test_contacts_cannot_be_handed_to_another_sponsor(visit, event):
    offer, ada = make_campaign(event), make_attendee(event)
    tap(ada, offer.pk)
    share_contact(ada, offer.pk, "ada@example.org")
    page = f"campaigns/{offer.pk}/"
    assert "shared their contact with Acme" in visit(page, OFFER | {"sponsor": "Rival"})
    assert "is saved" in visit(page, OFFER | {"sponsor": "ACME"})


def test_no_figure_shows_or_moves_for_fewer_than_ten_people(event, download):
    offer, people = make_campaign(event), make_attendees(event, 40, here=False)
    shown = [fill_slot(person) for person in people[:39]]

    def respond(start, stop):
        for person, impression in zip(people[start:stop], shown[start:stop], strict=True):
            tap(person, offer.pk)
            click(person, impression.pk)
        return download(offer)[0]

    assert respond(0, 1) == ["", "39", "", ""]
    assert respond(1, 13) == ["13", "39", "13", "33.3"]
    fill_slot(people[39])
    assert respond(13, 14) == ["13", "39", "13", "33.3"]
    assert respond(14, 24) == ["24", "39", "24", "61.5"]
    assert respond(24, 35) == ["", "39", "", ""]  # Only a few are left who did not respond.


def test_the_contacts_cannot_be_subtracted_to_find_a_few_who_stayed_anonymous(event, download):
    offer, people = make_campaign(event), make_attendees(event, 24, here=False)
    for person in people[:12]:
        tap(person, offer.pk)
    assert download(offer)[0][0] == "12"
    for person in people[:11]:
        share_contact(person, offer.pk, "given@example.org")
    assert download(offer)[0][0] == ""
