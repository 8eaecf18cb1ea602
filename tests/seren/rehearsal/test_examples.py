from datetime import timedelta

import time_machine
from django.utils import timezone

from recsys.changes import TRAIN_CLICKS
from recsys.models import Impression
from recsys.slot import PERIOD
from seren.rehearsal import demo
from tests.support.api import Api
from tests.support.factories import make_attendee, make_organiser


def test_the_demo_has_labelled_examples_even_when_reopened_later(db, monkeypatch):
    monkeypatch.setattr(demo, "ATTENDEES", 2)
    organiser = make_organiser()
    demo.open_demo(organiser)
    with time_machine.travel(timezone.now() + timedelta(days=30)):
        api = Api(make_attendee(demo.open_demo(organiser)))
        for kind, count in (("talk", 24), ("campaign", 4)):
            found = api.get(f"suggestions?kind={kind}&limit=100").json()["suggestions"]
            assert [one["card"]["title"][-9:] for one in found] == ["(example)"] * count


def test_simulated_attendees_use_the_slot_once_a_period(db, monkeypatch):
    monkeypatch.setattr(demo, "ATTENDEES", 20)
    with time_machine.travel(timezone.now(), tick=False) as clock:
        event = demo.open_demo(make_organiser())
        make_attendee(event)
        counts = []
        for wait in (timedelta(0), timedelta(0), PERIOD):
            clock.shift(wait)
            demo.let_simulated_attendees_act()
            counts.append(Impression.objects.count())
    assert counts == [660, 660, 680]
    assert 0 < Impression.objects.filter(clicked=True).count() < 340
    assert event.jobs.filter(task=TRAIN_CLICKS).exists()
