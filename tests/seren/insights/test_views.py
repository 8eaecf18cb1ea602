import csv
import io

import pytest

from benchmarks.crowds import make_crowd
from matching.models import Seat
from matching.ratings import rate
from seren.core.models import Event
from seren.insights.models import ClosingAnswer
from seren.insights.results import event_results
from seren.people.erasure import erase_personal_data
from tests.support.factories import make_attendees, make_event, make_organiser, run_round, seat_of

pytestmark = pytest.mark.django_db


def page_and_rows(client, event):
    organiser = make_organiser()
    event.organisers.add(organiser)
    client.force_login(organiser)
    url = f"/admin/core/event/{event.pk}/results"
    rows = csv.DictReader(io.StringIO(client.get(f"{url}.csv").content.decode("utf-8-sig")))
    return client.get(f"{url}/").text, {(row["figure"], row["row"]): row for row in rows}


def test_a_small_event_says_why_each_figure_is_withheld(client):
    event = make_event(name="=1+1", random_share=10)
    people = make_attendees(event, 4)
    rate(people[0], seat_of(people[0], run_round(event)), 5)
    page, rows = page_and_rows(client, event)
    assert page.count("Withheld until") == 6
    assert {row["event"] for row in rows.values()} == {"'=1+1"}
    assert all(row["value"] == "" and "Withheld" in row["note"] for row in rows.values())


def test_the_file_does_not_count_the_few_who_stayed_away(client):
    event = make_event()
    make_attendees(event, 12)
    make_attendees(event, 2, here=False)
    page, rows = page_and_rows(client, event)
    assert "<td>12</td>" in page  # Organisers see who has checked in anyway.
    assert rows["Attendance", "On the list"]["value"] == "14"
    assert rows["Attendance", "Checked in"]["value"] == ""


@pytest.mark.parametrize(
    ("yes", "no", "unsure", "shares"),
    [
        (20, 10, 10, {"Yes": "50", "No": "25", "Not sure": "25"}),
        (28, 11, 1, {"Yes": "70", "No / Not sure": "30"}),
        (39, 1, 0, {"Yes, at least": "75"}),
        (31, 4, 5, {"Yes, at least": "75"}),
    ],
)
def test_a_closing_answer_that_few_gave_has_no_share_of_its_own(client, yes, no, unsure, shares):
    event = make_event()
    answers = ["yes"] * yes + ["no"] * no + ["unsure"] * unsure
    for person, answer in zip(make_attendees(event, 40, here=False), answers, strict=True):
        ClosingAnswer.objects.create(attendee=person, answer=answer)
    rows = page_and_rows(client, event)[1].values()
    assert {row["row"]: row["value"] for row in rows if row["unit"] == "%"} == shares


def test_page_and_file_show_the_released_figures_even_after_erasure(client):
    event = make_crowd(80, 2)
    Seat.objects.filter(table__lte=5).update(at_random=True)
    figures = event_results(event)
    rating, lift = figures["rounds"][1]["rating"]["value"], figures["lift"]["value"]
    page, rows = page_and_rows(client, event)
    assert f'width="{rating / 5:.1%}"' in page
    assert f"95% interval: {lift['low']} to {lift['high']}" in page
    assert "style=" not in page
    assert float(rows["Ratings by round", "Round 2"]["value"]) == rating
    assert float(rows["Lift over random tables", "95% interval, from"]["value"]) == lift["low"]
    assert rows["Meetings held", "Round 1"]["value"] == "20"

    erase_personal_data(event)
    assert page_and_rows(client, Event.objects.get())[1] == rows
