import pytest

from matching.hall import current_seats
from matching.models import PairPreference
from matching.preferences import separate
from seren.core.jobs.running import run_pending
from seren.core.models import Update
from tests.support.factories import (
    draft_round,
    make_attendee,
    make_attendees,
    make_event,
    make_tables,
    run_round,
    tables_of,
)

HOSTILE = "<script>alert(1)</script>"


def span(room, first, last, action="add", **more):
    return {"action": action, "room": room.pk, "first": first, "last": last, "seats": 6, **more}


def test_many_tables_are_added_changed_and_deleted(visit, event, django_assert_max_num_queries):
    page = visit("rooms/", {"action": "room", "name": HOSTILE, "directions": HOSTILE})
    assert "&lt;script" in page
    assert HOSTILE not in page
    room = event.rooms.get()
    assert "2500 tables, 15000 seats" in visit("rooms/", span(room, 1, 2500))
    visit("rooms/", span(room, 1, 10, "change", seats=4, step_free="on"))
    assert "500 tables are deleted" in visit("rooms/", span(room, 2001, 9000, "delete"))
    assert event.tables.filter(seats=4, step_free=True).count() == 10
    with django_assert_max_num_queries(10):
        assert "Table 1999" in visit("rooms/?q=1999")
    visit(f"rooms/{room.pk}/", {"delete": ""})
    assert not event.tables.exists()


@pytest.mark.parametrize(
    ("first", "last", "error"),
    [(2, 9, "Table 2 already exists"), (9, 5, "below the first"), (3, 10**9, "less than or equal")],
)
def test_a_bad_range_adds_nothing(visit, event, first, last, error):
    room = make_tables(event, 4, 4)[0].room
    assert error in visit("rooms/", span(room, first, last))
    assert event.tables.count() == 2


def test_another_events_room_and_people_cannot_be_used(client, visit, event):
    room, theirs = make_tables(event, 4)[0].room, make_event()
    their_room, stranger = make_tables(theirs, 4)[0].room, make_attendee(theirs)
    assert "valid choice" in visit("rooms/", span(their_room, 5, 6))
    host = {"room": room.pk, "seats": 4, "host": f"(#{stranger.pk})"}
    assert "Nobody matches" in visit("tables/1/", host)
    url = f"/admin/core/event/{event.pk}/rooms/{their_room.pk}/"
    assert client.post(url, {"delete": ""}).status_code == 404


def test_a_host_is_chosen_among_namesakes_and_hosts_one_table(visit, event):
    table = {"room": make_tables(event, 4, 4)[0].room_id, "seats": 4}
    _other, zoe = (make_attendee(event, name="Zoë Ng", organisation=o) for o in ("Acme", "Initech"))
    choice = f"Zoë Ng, Initech (#{zoe.pk})"
    assert f'<option value="{choice}">' in visit("tables/1/", {**table, "host": "zoe"})
    visit("tables/1/", {**table, "host": choice})
    assert event.tables.get(host=zoe).number == 1
    assert choice in visit("tables/1/")
    assert "already hosts table 1" in visit("tables/2/", {**table, "host": "zoe initech"})


@pytest.mark.parametrize("start", [draft_round, run_round])
@pytest.mark.parametrize(("change", "left"), [({"delete": ""}, 0), ({"seats": 2}, 2)])
def test_changing_a_table_in_use_repairs_the_round(visit, event, start, change, left):
    room = make_tables(event, 4, 4, 4)[0].room
    make_attendees(event, 8)
    round_ = start(event)
    state, revision, number = round_.state, round_.revision, min(tables_of(round_))
    visit(f"tables/{number}/", {"room": room.pk, **change})
    round_.refresh_from_db()
    assert round_.revision > revision
    run_pending()
    round_.refresh_from_db()
    assert round_.state == state
    assert len(current_seats(round_)) == 8
    assert len(tables_of(round_).get(number, ())) <= left


def test_phones_hear_of_new_directions(visit, event):
    room = make_tables(event, 4)[0].room
    make_attendees(event, 4)
    run_round(event)
    visit(f"rooms/{room.pk}/", {"name": "Hall", "directions": "Past the lifts"})
    assert "Past the lifts" in str(Update.objects.values().last())


def test_the_first_tables_cannot_empty_those_in_use(visit, event):
    make_attendees(event, 8)
    run_round(event, table_size=2)
    assert "People are sitting at" in visit("rooms/", span(event.rooms.create(name="Hall"), 1, 2))


def test_keep_apart_pairs_are_listed_once_and_blocks_never(client, visit, event):
    ada, ben, cleo, dev = (make_attendee(event, name=n) for n in ("Ada", HOSTILE, "Cleo", "Dev"))
    separate(cleo, dev, PairPreference.Kind.BLOCK)
    visit("people/keep-apart/", {"first": "ada", "second": "alert"})
    page = visit("people/keep-apart/", {"first": "alert", "second": "ada"})
    assert page.count("Let them meet") == 1
    assert "Cleo" not in page
    assert HOSTILE not in page
    assert "two different" in visit("people/keep-apart/", {"first": "ada", "second": "ada"})
    assert {ada.pk, ben.pk} not in tables_of(draft_round(event, table_size=2)).values()

    pairs = f"/admin/core/event/{event.pk}/people/keep-apart"
    assert client.post(f"{pairs}/{cleo.pk}/{dev.pk}/remove/").status_code == 404
    client.post(f"{pairs}/{ada.pk}/{ben.pk}/remove/")
    assert event.pair_preferences.get().kind == "block"
