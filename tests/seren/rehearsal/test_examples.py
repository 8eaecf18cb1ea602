from datetime import timedelta

import time_machine
from django.utils import timezone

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
