import pytest

from privacy.sliders import save_sliders
from tests.support.api import Api
from tests.support.factories import (
    make_attendee,
    make_event,
)

pytestmark = pytest.mark.django_db


def test_a_new_attendee_learns_the_terms():
    event = make_event()
    questions = [{"label": "Years in the field", "low": 0, "high": 40}]
    save_sliders(event, questions)
    assert Api(make_attendee(event)).get("privacy").json() == {
        "topic_epsilon": 4,
        "slider_epsilon": 2,
        "sliders": {"version": 1, "questions": questions},
        "spent": 0,
        "kinds": [],
    }
