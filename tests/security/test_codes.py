"""Guessing is hopeless within the limits, and a crowd never meets them."""

import math
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.utils import timezone

from seren.core.accounts.codes import draw_code
from seren.core.accounts.limits import CODES_BY_ADDRESS
from seren.core.events import joining
from seren.core.models import Code
from tests.support.factories import make_attendee, make_event

JSON = "application/json"


@pytest.fixture(autouse=True)
def _within_one_window():
    with time_machine.travel(timezone.now(), tick=False):
        yield


def test_a_year_of_guessing_at_20_000_codes_succeeds_less_than_once_in_50_000():
    codes = [draw_code(Code.Kind.PERSONAL)[0].replace("-", "") for _ in range(1000)]
    possible = math.prod(len(set(place)) for place in zip(*codes, strict=True))
    tries = CODES_BY_ADDRESS.times * 365 * 24 * 3600 / CODES_BY_ADDRESS.seconds
    assert (possible, len(set(codes))) == (2**60, 1000)
    assert tries * 20_000 / possible < 1 / 50_000


def test_simultaneous_guesses_at_every_door_share_one_limit(transactional_db, monkeypatch):
    monkeypatch.setattr(joining, "CODES_BY_ADDRESS", replace(CODES_BY_ADDRESS, times=10))
    attendee = make_attendee(make_event())
    doors = ["/api/v1/sign-in", "/", f"/e/{attendee.event.slug}/sign-in/"]

    def guess(number, code="0000-0000-0000"):
        door, claim = doors[number % 3], {"X-Forwarded-For": f"192.0.2.{number}"}
        options = {"content_type": JSON} if "api" in door else {}
        text = Client(headers=claim).post(door, {"code": code}, **options).text
        connection.close()
        return "mistyped" in text, "Too many tries" in text

    with ThreadPoolExecutor(8) as threads:
        assert Counter(threads.map(guess, range(30))) == {(True, False): 10, (False, True): 20}
    assert guess(0, attendee.code) == (False, True)


def test_300_people_join_and_sign_in_again_from_one_address_in_a_minute(db, client):
    event = make_event()
    for number in range(300):
        joined = client.post(f"/api/v1/events/{event.slug}/join", {"name": f"P{number}"}, JSON)
        code = {"code": joined.json()["personal_code"]}
        assert client.post("/api/v1/sign-in", code, JSON).status_code == 200
    assert event.attendees.count() == 300
