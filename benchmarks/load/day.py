"""The event itself, step by step. Import this only once Django is set up."""

import asyncio
import math
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any
from urllib.parse import urlencode, urlsplit

from django.conf import settings
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils.crypto import get_random_string

from benchmarks.crowds import TREE
from benchmarks.installation import Server
from benchmarks.load.client import Connection, connected
from benchmarks.load.phone import Phone
from benchmarks.load.stock import serving_stock
from benchmarks.load.traffic import Traffic
from matching.jobs import RETRAIN
from matching.models import Mark, Rating, Round, Seat
from privacy.device.topic_line import TopicLine
from seren.chat.models import Message
from seren.core.events.topics import save_tree
from seren.core.models import Event, Job, User

FEW_PHONES = 200
AT_ONCE = 50
CHAT_SECONDS, CHATTING_EVERY = 5, 10
POLL_SECONDS = 3
ROUND = {"table_size": 4, "minutes": 15, "walking_minutes": 2, "format": "similar"}


class Day:
    def __init__(self, server: Server, phones: int) -> None:
        self.server, self.port = server, urlsplit(server.url).port or 0
        self.event = Event.objects.create(name="A full hall", slug="hall")
        save_tree(self.event, TREE)
        self.phones = [Phone(self.port, self.event.slug, number) for number in range(phones)]
        self.traffic = Traffic()
        self.figures: dict[str, Any] = {"phones": phones, "web_processes": len(server.web_pids)}

    async def run(self, rating_seconds: float) -> dict[str, Any]:
        await self.arrive()
        await self.publish()
        await self.poll()
        await self.chat()
        await self.rate(rating_seconds)
        self.count_resources("many")
        self.expect_none("stream closed", sum(not each.stream.is_open for each in self.phones))
        self.expect_none("job failed", Job.objects.exclude(error="").count())
        for phone in self.phones:
            phone.stream.transport.close()
        errors = self.traffic.errors
        return self.figures | {"errors": errors.total(), "error_kinds": dict(errors)}

    async def arrive(self) -> None:
        self.say("signing up")
        line = TopicLine(1, tuple(self.event.topics.values_list("pk", flat=True)))
        few = min(FEW_PHONES, len(self.phones) // 2)
        first, rest = self.phones[:few], self.phones[few:]

        async def sign_up(phones: list[Phone]) -> float:
            return await self.traffic.rush((partial(p.sign_up, line) for p in phones), AT_ONCE)

        await sign_up(first)
        await self.traffic.rush((phone.listen for phone in first), len(first))
        self.count_resources("few")
        cpu = self.server.web_cpu_seconds()
        self.figures["sign_ups_per_second"] = round(len(rest) / await sign_up(rest))
        self.note_cpu("sign_up", cpu, len(rest))
        seconds = await self.traffic.rush((phone.listen for phone in rest), len(rest))
        self.figures["open_streams_seconds"] = round(seconds, 2)

    async def publish(self) -> None:
        self.say("seating")
        organiser, browser = User.objects.create_user("host", is_staff=True), Client()
        self.event.organisers.add(organiser)
        browser.force_login(organiser)
        session, csrf = browser.cookies["sessionid"].value, get_random_string(32)
        headers = {
            "Cookie": f"sessionid={session}; csrftoken={csrf}",
            "X-CSRFToken": csrf,
            "Content-Type": "application/x-www-form-urlencoded",
        }

        async def press(button: str, *ids: int, **form: Any) -> None:
            line = f"POST {reverse(f'admin:event_{button}', args=[self.event.pk, *ids])}"
            async with connected(self.port) as link:
                await link.request(line, headers, urlencode(form).encode(), expect=302)

        await press("start", method="seren", **ROUND)
        await until(self.event.rounds.filter(state=Round.State.DRAFT).exists, patience=300)
        round_id, cpu = self.event.rounds.get().pk, self.server.web_cpu_seconds()
        start = time.perf_counter()
        await press("publish", round_id)
        await until(lambda: all(phone.table for phone in self.phones), patience=30)
        slowest = max(phone.seated_at for phone in self.phones if phone.table)
        self.figures["publish_seconds"] = round(slowest - start, 2)
        self.note_cpu("publish", cpu, 1)
        stored = dict(Seat.objects.exclude(table=None).values_list("attendee", "table"))
        told = {(phone.id, phone.table.get("number")) for phone in self.phones}
        self.figures["phones_with_their_table"] = len(told & set(stored.items()))

    async def poll(self) -> None:
        self.say("polling")
        phones = cycle(self.phones)

        async def ours(link: Connection) -> None:
            await next(phones).poll(link)

        async def stock(link: Connection) -> None:
            await link.request(f"GET /{next(phones).id}", {})

        async def measure(name: str, ask: Any, port: int) -> None:
            for suffix, at_once, seconds in (("", AT_ONCE, POLL_SECONDS), ("_alone", 1, 1)):
                rate = await self.traffic.rate_of(ask, port, at_once, seconds)
                self.figures[f"{name}{suffix}_per_second"] = round(rate)

        await measure("state", ours, self.port)
        with serving_stock(len(self.server.web_pids)) as port:
            for _warm_up in range(2):  # The first lasts until one process has started.
                await self.traffic.rate_of(stock, port, AT_ONCE // 5, seconds=1)
            await measure("stock", stock, port)

    async def chat(self) -> None:
        self.say("chatting")
        authors = self.phones[::CHATTING_EVERY]
        waits = await self.traffic.spread([phone.chat for phone in authors], CHAT_SECONDS)
        due = sum(len(phone.table.get("people", ())) for phone in authors)

        def unheard() -> int:
            return due - sum(phone.messages_heard for phone in self.phones)

        await until(lambda: unheard() <= 0, patience=5)
        self.expect_none("message not heard once", abs(unheard()))
        self.expect_none("message not stored once", abs(len(authors) - Message.objects.count()))
        self.figures |= {"messages": len(authors), "chat_p99_ms": milliseconds(waits, 0.99)}

    async def rate(self, seconds: float) -> None:
        self.say("rating")
        cpu = self.server.web_cpu_seconds()
        waits = await self.traffic.spread([phone.rate for phone in self.phones], seconds)
        self.note_cpu("rating", cpu, len(waits))
        trainings = Job.objects.filter(task=RETRAIN)
        training = await until(trainings.filter(state=Job.State.DONE).exists, patience=120)
        self.expect_none("never retrained", not trainings.filter(state=Job.State.DONE).exists())
        ticks = defaultdict(list)
        for seat, person in Mark.objects.order_by("person").values_list("rating", "person"):
            ticks[seat].append(person)
        rows = Rating.objects.values_list("seat__attendee", "seat", "value")
        stored = {rater: (value, ticks[seat]) for rater, seat, value in rows}
        self.figures |= {
            "rating_seconds": seconds,
            "ratings_stored": sum(stored.get(p.id, ()) == p.rating for p in self.phones),
            "rating_p50_ms": milliseconds(waits, 0.5),
            "rating_p99_ms": milliseconds(waits, 0.99),
            "rating_slowest_ms": milliseconds(waits, 1),
            "retrained_after_seconds": round(training, 1),
        }

    def count_resources(self, when: str) -> None:
        if connection.vendor == "sqlite":
            connections = self.server.web_handles_on(settings.DATABASES["default"]["NAME"])
        else:
            with connection.cursor() as cursor:
                cursor.execute("SELECT sum(numbackends) - 1 FROM pg_stat_database")
                connections = int(cursor.fetchone()[0])
        self.figures[f"threads_{when}"] = self.server.web_threads()
        self.figures[f"connections_{when}"] = connections

    def note_cpu(self, name: str, since: float, times: int) -> None:
        spent = self.server.web_cpu_seconds() - since
        self.figures[f"{name}_web_cpu_ms"] = round(1000 * spent / times, 1)

    def expect_none(self, kind: str, count: int) -> None:
        if count:
            self.traffic.errors[kind] += count

    def say(self, step: str) -> None:
        print(f"{len(self.phones):,} phones on {connection.vendor}: {step} ...", file=sys.stderr)


async def until(condition: Callable[[], object], patience: float) -> float:
    """The seconds spent waiting. The caller checks what came of it."""
    start = time.perf_counter()
    while not condition() and time.perf_counter() - start < patience:
        await asyncio.sleep(0.1)
    return time.perf_counter() - start


def milliseconds(waits: list[float], share: float) -> int:
    return round(1000 * waits[math.ceil(share * len(waits)) - 1])
