from collections import Counter

import pytest
import time_machine
from django.utils import timezone

from recsys.models import Impression
from recsys.slot import PERIOD, fill_slot
from tests.support.api import Api, refusal
from tests.support.factories import make_attendee, make_event
from tests.support.items import make_campaign, make_talk, topic_ids

pytestmark = pytest.mark.django_db
EMPTY = {"impression": None, "item": None}


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        yield clock


def test_one_impression_a_period(clock):
    api = Api(make_attendee(make_event()))
    assert api.post("slot").json() == EMPTY
    offers = [make_campaign(api.event).pk for _ in range(3)]

    shown = api.post("slot").json()

    assert shown["item"] in offers
    assert api.post("slot").json() == shown
    api.event.items.filter(pk=shown["item"]).update(is_draft=True)
    assert api.post("slot").json() == EMPTY
    clock.shift(PERIOD)
    assert api.post("slot").json()["item"] in set(offers) - {shown["item"]}
    assert Impression.objects.count() == 2


def test_the_draw_is_even_whatever_is_pinned(clock):
    event = make_event()
    pins = topic_ids(event)[:1]
    ada = make_attendee(event, pins=pins)
    offers = {make_campaign(event, topics=pins).pk, make_campaign(event).pk}
    make_talk(event)
    drawn = Counter()
    for _ in range(200):
        clock.shift(PERIOD)
        drawn[fill_slot(ada).item_id] += 1
    assert drawn.keys() == offers
    assert min(drawn.values()) > 57  # Six standard deviations below the mean.


def test_only_ones_own_impression_can_be_clicked():
    event = make_event()
    ada, bo = Api(make_attendee(event)), Api(make_attendee(event))
    make_campaign(event)
    click = f"slot/{ada.post('slot').json()['impression']}/click"

    assert refusal(bo.post(click)) == (404, "unknown_impression")
    assert not Impression.objects.get().clicked
    assert ada.post(click).status_code == ada.post(click).status_code == 204
    assert Impression.objects.get().clicked


def test_nothing_else_logs_an_impression():
    api = Api(make_attendee(make_event()))
    offer = make_campaign(api.event).pk
    assert api.get("suggestions?kind=campaign").json()["suggestions"][0]["id"] == offer
    api.get("bundle")
    api.put(f"taps/{offer}")
    assert not Impression.objects.exists()
