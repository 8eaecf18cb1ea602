"""Time the organiser's pages, in this process, for a simulated crowd at listed tables."""

import time
from datetime import timedelta
from typing import Any

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks.installation import scratch_installation

SIZES = (1000, 10_000)
ROUNDS = 3


def measure(people: int) -> None:
    from benchmarks.crowds import TABLE_SIZE, make_crowd
    from seren.core.models import User

    event, client = make_crowd(people, ROUNDS), Client(headers={"Host": "localhost"})
    organiser = User.objects.create_user(f"organiser-{people}", is_staff=True)
    event.organisers.add(organiser)
    client.force_login(organiser)
    home = f"/admin/core/event/{event.pk}/"

    def timed(label: str, path: str, data: Any = None, **options: Any) -> None:
        url = path if path.startswith("/") else home + path
        with CaptureQueriesContext(connection) as queries:
            started = time.process_time()
            response = client.post(url, data) if data else client.get(url, **options)
            spent = time.process_time() - started
        if response.status_code != (302 if data else 200):
            raise RuntimeError(f"{label}: status {response.status_code}")
        print(f"{people:>7,}  {label:<18}{1000 * spent:7.0f} ms of CPU{len(queries):5} queries")

    live = event.rounds.get(number=ROUNDS)
    live.state, live.ends_at = "published", timezone.now() + timedelta(hours=1)
    live.save()
    client.get(f"{home}console/")
    tables = {"first": 1, "last": people // TABLE_SIZE, "seats": 6, "action": "add"}
    timed("add all tables", "rooms/", {**tables, "room": event.rooms.create(name="Hall").pk})
    pair = {"first": "Simulated 999", "second": "Simulated 998"}
    ids = {side: f"(#{event.attendees.get(name=name).pk})" for side, name in pair.items()}
    timed("keep apart", "people/keep-apart/", ids)
    for page in ("console/", "rooms/", "timetable/", "print/cards/", "results/", "results.csv"):
        timed(page, page)
    for by in ("names", "tables"):
        timed(f"print by {by}", f"print/{live.pk}/{by}/")
    client.post(f"{home}display/link/")
    event.refresh_from_db()
    key = {"Authorization": f"Bearer {event.projector_key}"}
    timed("projector", f"/projector/{event.pk}/screen/", headers=key)


def main() -> None:
    with scratch_installation():
        for people in SIZES:
            measure(people)


if __name__ == "__main__":
    main()
