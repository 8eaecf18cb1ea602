import pytest
from django.utils import timezone

from matching.models import Rating
from seren.core.models import Event
from tests.support.api import Api, refusal

pytestmark = pytest.mark.django_db


def test_answers_are_stored_replaced_and_shown_only_to_their_author(table):
    me, liked, missing = table
    answers = {"value": 4, "keep_in_touch": [liked.pk], "absent": [missing.pk]}
    assert Api(me).put("meetings/1-1/rating", answers).json()["rating"] == answers
    assert Api(liked).get("meetings/1-1").json()["rating"] is None
    Api(me).put("meetings/1-1/rating", {"value": 2})
    stored = Api(me).get("meetings/1-1").json()["rating"]
    assert stored == {"value": 2, "keep_in_touch": [], "absent": []}


def test_no_value_is_needed_when_nobody_came(table):
    answers = {"absent": [person.pk for person in table[1:]]}
    assert Api(table[0]).put("meetings/1-1/rating", answers).json()["rating"]["value"] is None


def test_someone_elses_meeting_looks_like_none(table):
    theirs, none = (Api(table[0]).put(f"meetings/{m}/rating", {"value": 1}) for m in ("1-2", "7-7"))
    assert refusal(theirs) == (404, "not_your_meeting")
    assert theirs.json() == none.json()


@pytest.mark.parametrize(
    ("answers", "code"),
    [
        ({"value": 6}, "max_value"),
        ({"value": "5"}, "wrong_type"),
        ({"value": True}, "wrong_type"),
        ({}, "no_rating"),
        ({"value": 3, "absent": [10**6]}, "not_a_table_mate"),
    ],
)
def test_bad_answers_are_refused(table, answers, code):
    assert refusal(Api(table[0]).put("meetings/1-1/rating", answers)) == (400, code)
    assert not Rating.objects.exists()


def test_answers_are_final_once_the_event_ends(table):
    Event.objects.update(ends_at=timezone.now())
    assert refusal(Api(table[0]).put("meetings/1-1/rating", {"value": 3})) == (409, "event_ended")
