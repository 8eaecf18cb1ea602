"""What one attendee's phone does, through the public API alone."""

import json
import time
import uuid
from random import Random
from typing import Any

from benchmarks.load.client import Connection, Stream, WrongAnswer, connect, connected
from privacy.device.reports import draw_topics
from privacy.device.topic_line import TopicLine

EPSILON = 4
PIN_SHARE = TICK_SHARE = 0.3


class Phone:
    def __init__(self, port: int, slug: str, number: int) -> None:
        self.port, self.number, self.id = port, number, 0
        self.stream = Stream(self._hear)
        self.table: dict[str, Any] = {}
        self.seated_at = float("inf")
        self.messages_heard = 0
        self.rating: tuple[int, list[int]] | None = None
        self._base = f"/api/v1/events/{slug}/"
        self._credentials: dict[str, str] = {}
        self._rng = Random(number)

    async def sign_up(self, line: TopicLine) -> None:
        picks = self._rng.sample(line.topics, 3)
        pins = picks[:1] if self._rng.random() < PIN_SHARE else []
        card = {"name": f"Phone {self.number}", "organisation": f"Firm {self.number // 5}"}
        report = draw_topics(picks, pins, line, EPSILON, self._rng).to_json()
        async with connected(self.port) as link:
            joined = await self._write(link, "POST", "join", {**card, "pins": pins}, 201)
            self.id = joined["me"]["id"]
            self._credentials = {"Authorization": f"Bearer {joined['token']}"}
            await self._write(link, "POST", "reports", {"report": report}, 201)
            await self._write(link, "PUT", "presence", {"state": "here"}, 200)

    async def listen(self) -> None:
        await connect(self.port, self.stream)
        await self.stream.request(f"GET {self._base}stream", self._credentials)

    async def poll(self, link: Connection) -> None:
        state = json.loads(await link.request(f"GET {self._base}state", self._credentials))
        if state["seat"]["table"] != self.table:
            raise WrongAnswer("state: not the table that the stream gave")

    async def chat(self) -> None:
        path = f"meetings/{self.table['meeting']}/messages"
        async with connected(self.port) as link:
            await self._write(link, "POST", path, {"text": "I am by the window."}, 201)

    async def rate(self) -> None:
        mates = sorted(card["id"] for card in self.table["people"] if card["id"] != self.id)
        ticks = [mate for mate in mates if self._rng.random() < TICK_SHARE]
        self.rating = self._rng.randint(1, 5), ticks
        body = {"value": self.rating[0], "keep_in_touch": ticks}
        async with connected(self.port) as link:
            await self._write(link, "PUT", f"meetings/{self.table['meeting']}/rating", body, 200)

    async def _write(self, link: Connection, method: str, path: str, body: Any, expect: int) -> Any:
        headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid.uuid4())}
        line, text = f"{method} {self._base}{path}", json.dumps(body).encode()
        return json.loads(await link.request(line, headers | self._credentials, text, expect))

    def _hear(self, kind: str, payload: Any) -> None:
        if kind == "seat" and payload["table"] and payload["table"] != self.table:
            self.table, self.seated_at = payload["table"], time.perf_counter()
        self.messages_heard += kind == "message"
