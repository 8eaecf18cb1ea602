"""Every way in refuses a name that nobody could see, and keeps the joiners that scripts need."""

from seren.core.accounts import tokens
from seren.core.formats.roster_columns import guess_columns
from seren.core.formats.rosters import read_roster, read_roster_table
from tests.support.api import Api
from tests.support.factories import make_attendee, make_event, make_organiser

INVISIBLE = [
    *"\u200b\u200c\u200d\u2060\ufeff\u00ad\u034f\u115f\u2800\u3164\uffa0\ufe0f\U000e0041",
    "\u200d \u3164\u202e",
]
VISIBLE = ["علی\u200cرضا", "ශ්\u200dරී", "അവന്\u200d", "👩\u200d🔬", "李"]


def test_the_pages_and_the_api_refuse_an_invisible_name(db, client):
    organiser = make_organiser()
    event = make_event(organiser)
    ada, home = make_attendee(event, name="Ada"), f"/e/{event.slug}/"
    name = {"name": "".join(INVISIBLE), "mentor_capacity": 0}
    pages = [client.post(home, name)]
    client.cookies[tokens.COOKIE] = ada.token
    pages.append(client.post(f"{home}me/", name))
    client.force_login(organiser)
    for page in ("add", ada.pk):
        pages.append(client.post(f"/admin/core/event/{event.pk}/people/{page}/", name))
    del name["mentor_capacity"]
    answers = [Api(event=event).post("join", name), Api(ada).patch("me", name)]

    assert ["a name that others can see" in page.text for page in pages] == [True] * 4
    assert [answer.json()["errors"][0]["attr"] for answer in answers] == ["name"] * 2
    assert event.attendees.get().name == "Ada"


def test_a_name_with_joiners_stays_whole(db):
    api = Api(make_attendee(make_event()))
    assert [api.patch("me", {"name": name}).json()["name"] for name in VISIBLE] == VISIBLE


def test_a_roster_skips_invisible_names_and_keeps_joiners():
    rows = "".join(f"{name},Acme\n" for name in INVISIBLE + VISIBLE)
    table = read_roster_table(f"Name,Company\n{rows}".encode())
    roster = read_roster(table, guess_columns(table))
    assert [person.name for person in roster.people] == VISIBLE
    assert [row.reason for row in roster.skipped] == ["It has no name."] * len(INVISIBLE)
