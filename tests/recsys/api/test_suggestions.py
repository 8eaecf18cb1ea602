from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_attendees, make_event
from tests.support.items import make_talk, topic_ids

pytestmark = pytest.mark.django_db


def suggested(api, query):
    answer = api.get(f"suggestions?{query}").json()["suggestions"]
    return [(one["card"]["id"], one["why"]) for one in answer]


def test_talks_follow_pins_and_say_why():
    event = make_event()
    web, *_, systems = topic_ids(event)
    far, near = make_talk(event, topics=[web]), make_talk(event, topics=[systems])
    make_talk(event, topics=[systems], ends_at=timezone.now() - timedelta(minutes=1))
    api = Api(make_attendee(event, pins=[systems]))

    why = {"topic": systems, "name": "Systems security"}
    assert suggested(api, "kind=talk") == [(near.pk, why), (far.pk, None)]


def test_talks_follow_taps():
    event = make_event()
    web, *_, systems = topic_ids(event)
    make_talk(event, topics=[web])
    tapped, alike = (make_talk(event, title, topics=[systems]) for title in ("Locks", "Keys"))
    api = Api(make_attendee(event))
    api.put(f"taps/{tapped.pk}")

    assert suggested(api, "kind=talk&limit=1") == [(alike.pk, {"item": tapped.pk, "name": "Locks"})]


def test_people_leave_out_oneself_the_hidden_and_the_blocked_but_not_blockers():
    event = make_event()
    ada, blocked, blocker = make_attendees(event, 3, discoverable=True)
    make_attendee(event)
    Api(ada).put(f"blocks/{blocked.pk}")
    Api(blocker).put(f"blocks/{ada.pk}")

    assert suggested(Api(ada), "kind=people") == [(blocker.pk, None)]


def test_the_kind_must_be_known():
    api = Api(make_attendee(make_event()))
    assert refusal(api.get("suggestions?kind=films")) == (400, "invalid_choice")
    assert refusal(api.get("suggestions")) == (400, "required")
