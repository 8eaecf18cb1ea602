import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from matching.hall import current_seats
from matching.models import PairPreference, Rating, Round
from matching.preferences import separate
from matching.presence import ready_ids
from matching.ratings import RATING_MODEL, rate
from seren.core.artifacts.versions import store_version
from seren.core.jobs.running import run_pending
from seren.core.models import Job
from tests.support.factories import draft_round, make_attendee, make_attendees, run_round, tables_of

SETTINGS = {
    "table_size": 3,
    "minutes": 12,
    "walking_minutes": 1,
    "format": "mixed",
    "method": "seren",
}


def stamps(page):
    return "&".join(f"seen={stamp}" for stamp in re.findall(r'name="seen" value="(\w+)"', page))


def test_a_round_from_start_to_the_end_of_the_sitting(visit, event):
    make_attendees(event, 6)
    assert 'name="table_size" value="4"' in visit("console/")
    visit("rounds/start/", SETTINGS)
    assert "Waiting for the worker" in visit("rounds/start/", SETTINGS)
    round_ = event.rounds.get()
    run_pending()
    assert "6 people at 2 tables" in visit("console/")

    visit(f"rounds/{round_.pk}/publish/", {})
    page = visit(f"rounds/{round_.pk}/extend/", {"minutes": 5})
    round_.refresh_from_db()
    assert round_.ends_at - round_.starts_at == timedelta(minutes=17)
    assert f"Ends at {round_.ends_at.astimezone(event.zone):%H:%M} JST" in page
    assert 'name="minutes" value="12"' in page
    assert '<option value="mixed" selected>' in page

    seat = round_.seats.first()
    rate(seat.attendee, seat, 4)
    assert "1 of the 6 at tables" in visit(f"rounds/{round_.pk}/close/", {})
    assert event.rounds.get().state == Round.State.CLOSED
    visit("sitting/end/", {})
    assert ready_ids(event) == set()


def test_a_retry_adds_no_time_but_a_second_press_does(visit, event):
    def add_five(page):
        form = dict(re.findall(r'name="(ends_at)" value="([^"]+)"', page))
        return visit(f"rounds/{round_.pk}/extend/", {**form, "minutes": 5})

    make_attendees(event, 4)
    round_ = run_round(event)
    first_page = visit("console/")
    add_five(first_page)
    after_retry = add_five(first_page)
    assert event.rounds.get().ends_at - round_.ends_at == timedelta(minutes=5)
    assert "Time has already been added" in after_retry
    add_five(after_retry)
    assert event.rounds.get().ends_at - round_.ends_at == timedelta(minutes=10)


def test_a_bad_table_size_is_refused(visit, event):
    assert "Table size: Ensure" in visit("rounds/start/", {**SETTINGS, "table_size": 11})
    assert not event.rounds.exists()


def test_a_stale_page_cannot_publish_a_newer_draft(visit, event):
    make_attendees(event, 4)
    old = draft_round(event).pk
    visit(f"rounds/{old}/discard/", {})
    draft_round(event)
    assert "has been discarded" in visit(f"rounds/{old}/publish/", {})
    assert event.rounds.get().state == Round.State.DRAFT


def test_the_poll_sends_only_what_changed(visit, client, event):
    make_attendee(event)
    poll = f"console/poll/?{stamps(visit('console/'))}"
    assert client.get(f"/admin/core/event/{event.pk}/{poll}").status_code == 204
    make_attendee(event, name="Late Lena")
    changed = visit(poll)
    assert re.findall(r'id="panel-(\w+)"', changed) == ["present"]
    assert "Late Lena" in changed


def test_a_stalled_job_shows_and_a_failed_one_can_be_retried(visit, event):
    make_attendees(event, 4)
    visit("rounds/start/", SETTINGS)
    event.jobs.update(due_at=timezone.now() - timedelta(minutes=1))
    assert "No worker is answering" in visit("console/")
    event.jobs.update(state=Job.State.FAILED, error="Out of memory.")
    retry = f"jobs/{event.jobs.get().pk}/retry/"
    assert retry in visit("console/")
    visit(retry, {})
    run_pending()
    assert event.rounds.get().state == Round.State.DRAFT


def test_the_draft_warns_and_says_who_has_no_seat(visit, event):
    make_attendees(event, 2, organisation="Acme")
    make_attendee(event, name="Aiko", languages=["ja"])
    draft_round(event, table_size=2)
    page = visit("console/")
    assert "these two are from the same organisation" in page
    assert "Aiko</a>: No table shared a language" in page


def test_moving_and_swapping(visit, event):
    make_attendees(event, 8)
    round_ = draft_round(event)
    (one, [first, *_]), (two, [second, third, *_]) = tables_of(round_).items()
    page = f"rounds/{round_.pk}/move/{first}/"
    assert f"Move to table {two}" in visit(page)
    assert f'name="from" value="{one}"' in visit(page)
    visit(page, {"swap": second, "from": one})
    assert "moved already" in visit(page, {"swap": second, "from": one})
    visit(f"rounds/{round_.pk}/move/{third}/", {"table": one})
    seats = current_seats(round_)
    assert [seats[first], seats[second], seats[third]] == [two, one, one]
    assert "no table 99" in visit(page, {"table": 99})
    assert "Enter a whole number" in visit(page, {"table": "x"})


def test_a_move_that_breaks_a_rule_changes_nothing(visit, event):
    first, second, *_ = make_attendees(event, 8)
    separate(first, second, PairPreference.Kind.BLOCK)
    round_ = draft_round(event)
    before = current_seats(round_)
    page = visit(f"rounds/{round_.pk}/move/{first.pk}/", {"table": before[second.pk]})
    assert "Nothing was changed" in page
    assert "block" not in page.lower()
    assert current_seats(round_) == before


@pytest.mark.parametrize(
    ("public_url", "host", "warning"),
    [
        ("http://127.0.0.1:8000", "127.0.0.1:8000", ["cannot"]),
        ("http://localhost:8000", "localhost:8000", ["cannot"]),
        ("http://192.168.1.5:8000", "192.168.1.5:8000", []),
        ("http://192.168.1.5:8000", "localhost:8000", []),
        ("http://192.168.1.5:8000", "10.0.0.7:8000", ["may not"]),
    ],
)
def test_the_warning_that_phones_cannot_connect(client, event, settings, public_url, host, warning):
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = public_url, ["*"]
    page = client.get(f"/admin/core/event/{event.pk}/console/", headers={"host": host}).text
    assert re.findall("Phones (cannot|may not) reach", page) == warning
    assert f"{public_url}/e/{event.slug}/" in page


def test_model_errors_move_only_in_steps_of_ten_held_out_raters(visit, event):
    def train(error):
        store_version(event, RATING_MODEL, {}, {}, examples=0, error=error, previous_error=None)
        return visit("console/")

    make_attendees(event, 80)
    seats = list(run_round(event).seats.all())
    Rating.objects.bulk_create(Rating(seat=seat, value=3) for seat in seats[:12])
    assert "<td>0.91</td>" not in train(0.91)
    Rating.objects.bulk_create(Rating(seat=seat, value=3) for seat in seats[12:-1])
    assert "<td>0.82</td>" in train(0.82)
    Rating.objects.create(seat=seats[-1], value=1)
    assert re.findall(r"<td>0\.\d+</td>", train(0.73)) == ["<td>0.82</td>"]


@pytest.mark.parametrize("path", ["console/", "people/", "people/?q=person&only=present"])
def test_queries_do_not_grow_with_the_crowd(visit, event, path):
    counts = []
    for arrivals in (4, 40):
        make_attendees(event, arrivals, organisation="Acme")
        run_round(event)
        draft = draft_round(event)
        with CaptureQueriesContext(connection) as queries:
            visit(path)
        counts.append(len(queries))
        draft.delete()
    assert counts[0] == counts[1]
