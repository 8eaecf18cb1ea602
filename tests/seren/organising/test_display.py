import re

import pytest
from django.test import Client
from django.utils import timezone

from matching.models import Seat
from seren.core.models import Attendee, Event
from seren.people.removal import remove
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_tables,
    run_round,
)


@pytest.fixture
def key(visit):
    return re.search(r'/projector/\d+/#([\w-]{43})"', visit("display/link/", {}))[1]


def screen(event, key, page=1):
    headers = {"Authorization": f"Bearer {key}"}
    return Client().get(f"/projector/{event.pk}/screen/", {"page": page}, headers=headers)


def test_the_link_needs_its_key_and_stops_when_revoked(visit, event, key):
    frame, shown, other = Client().get(f"/projector/{event.pk}/"), screen(event, key), make_event()
    assert event.name not in frame.text
    assert frame["Referrer-Policy"] == "no-referrer"
    assert event.join_url in shown.text
    assert "no-store" in shown["Cache-Control"]
    assert key in visit("display/link/", {})
    for refused in (screen(event, ""), screen(event, "é"), screen(other, key), screen(other, "")):
        assert (refused.status_code, refused.text) == (404, "")
    visit("display/link/", {"revoke": ""})
    assert screen(event, key).status_code == 404
    visit("display/link/", {})
    assert screen(event, key).status_code == 404


def test_names_are_paged_in_order_and_namesakes_told_apart(event, key):
    for name in ("Zoe", "Émile", "de Vries", "Ada", "Ada"):
        make_attendee(event, name=name, organisation=f"Firm of {name}")
    make_attendees(event, 21)
    run_round(event)
    pages = [screen(event, key, page).text for page in (1, 2)]
    names = [name.strip() for page in pages for name in re.findall(r"<li[^>]*><span>([^<]+)", page)]
    assert (len(names), names[:4], names[-1]) == (26, ["Ada", "Ada", "de Vries", "Émile"], "Zoe")
    assert re.findall("Firm of [^<]+", "".join(pages)) == ["Firm of Ada"] * 2


@pytest.mark.parametrize(("people", "pages"), [(24, 1), (200, 9), (600, 12), (2000, 20)])
def test_a_crowd_gets_more_names_a_page(event, key, people, pages):
    round_ = event.rounds.create(number=1, state="published", seed=1, published_at=timezone.now())
    crowd = Attendee.objects.bulk_create(
        Attendee(event=event, name=f"P{n:04}") for n in range(people)
    )
    Seat.objects.bulk_create(Seat(round=round_, attendee=each, table=1) for each in crowd)
    last = screen(event, key, pages).text
    assert f'data-page="{pages}" data-pages="{pages}"' in last
    assert f"P{people - 1:04}</span><b>" in last


def test_a_draft_is_never_on_the_screen(event, key):
    make_attendees(event, 4)
    draft_round(event)
    assert "Person" not in screen(event, key).text


def test_nothing_public_holds_a_credential_or_someone_who_opted_out(visit, event, key):
    shy = make_attendee(event, name="Shy", on_projector=False)
    gone, bold = make_attendee(event, name="Gone"), make_attendee(event, name="<i>Bold</i>")
    make_tables(event, 6)
    event.tables.update(host=shy)
    make_attendees(event, 2)
    round_ = run_round(event)
    remove(gone)
    lists = [visit(f"print/{round_.pk}/{by}/") for by in ("names", "tables")]
    lists.append(screen(event, key).text)
    assert all("&lt;i&gt;Bold" in page for page in lists)
    for page in (*lists, visit("print/cards/")):
        assert not [s for s in ("Shy", "Gone", "<i>", bold.code, bold.token, key) if s in page]


def test_there_is_a_card_for_every_table(visit, event):
    Event.objects.update(name="<i>Meetup")
    assert visit("print/cards/").count("&lt;i&gt;Meetup</p>") == 10
    make_tables(event, 4, 4)
    assert re.findall(r"<h2>(\d+)</h2><p>Hall", visit("print/cards/")) == ["1", "2"]


def test_someone_with_no_seat_is_not_listed_beside_their_namesake(event, key):
    make_tables(event, 2)
    make_attendees(event, 3, name="Ada")
    run_round(event)
    assert screen(event, key).text.count("><span>Ada") == 2
