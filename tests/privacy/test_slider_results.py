from random import Random

import pytest

from privacy.device.reports import draw_sliders
from privacy.reports import receive_report
from privacy.slider_results import slider_results
from privacy.sliders import current_sliders, save_sliders
from tests.support.factories import make_attendee, make_event

YEARS = {"label": "Years", "low": 0, "high": 40}
TEAM = {"label": "Team size", "low": 1, "high": 9}


@pytest.fixture
def event(db):
    event = make_event()
    save_sliders(event, [YEARS, TEAM])
    return event


def answer(event, people, slot, values=(0.5, -0.5)):
    """Reports from people whose phones happened to sample this slider."""
    version, rng = current_sliders(event).version, Random(people)
    while people:
        report = draw_sliders(values, version, 2, rng)
        if report.slots == (slot,):
            receive_report(make_attendee(event, here=False), report.to_json(), "key")
            people -= 1


def shown(event):
    return {question["label"]: released for question, released in slider_results(event)}


def test_each_slider_waits_for_ten_of_its_own_contributors(event):
    answer(event, 10, slot=0)
    answer(event, 9, slot=1)
    first = shown(event)
    assert (first["Years"].people, first["Team size"].value) == (10, None)
    answer(event, 9, slot=0)
    assert shown(event) == first


def test_the_mean_is_in_the_questions_units_and_spans_versions(event):
    answer(event, 60, slot=0)
    save_sliders(event, [TEAM, YEARS])
    answer(event, 61, slot=1, values=(-0.5, 0.5))
    years = shown(event)["Years"]
    assert years.people == 121
    assert 20 < years.value["low"] < 30 < years.value["high"] < 40


def test_reordering_the_questions_opens_no_second_view(event):
    answer(event, 10, slot=0)
    before = shown(event)["Years"]
    answer(event, 1, slot=0)
    save_sliders(event, [TEAM, {**YEARS, "high": 40.0}])
    assert shown(event)["Years"] == before
