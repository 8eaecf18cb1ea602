"""Two ways of sending many requests, and the count of those that failed."""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from random import Random

from benchmarks.load.client import Connection, connected

Action = Callable[[], Awaitable[object]]


class Traffic:
    def __init__(self) -> None:
        self.errors: Counter[str] = Counter()

    async def rush(self, actions: Iterable[Action], at_once: int) -> float:
        """As fast as the server answers. Returns the seconds that it took."""
        waiting, start = iter(actions), time.perf_counter()

        async def work() -> None:
            for action in waiting:
                await self._try(action())

        await asyncio.gather(*(work() for _ in range(at_once)))
        return time.perf_counter() - start

    async def spread(self, actions: Sequence[Action], seconds: float) -> list[float]:
        """Each at a random moment, however the server is doing. Returns the waits, in order.

        A wait runs from the scheduled moment, so a stall in either process counts against it.
        """
        rng, start = Random(0), time.perf_counter()

        async def timed(action: Action, due: float) -> float:
            await self._try(action())
            return time.perf_counter() - due

        tasks = []
        for due, action in zip(
            sorted(start + rng.uniform(0, seconds) for _ in actions),
            rng.sample(actions, len(actions)),
            strict=True,
        ):
            await asyncio.sleep(due - time.perf_counter())
            tasks.append(asyncio.create_task(timed(action, due)))
        return sorted(await asyncio.gather(*tasks))

    async def rate_of(
        self,
        ask: Callable[[Connection], Awaitable[object]],
        port: int,
        at_once: int,
        seconds: float,
    ) -> float:
        """Right answers a second, over connections that stay open."""
        start = time.perf_counter()

        async def work() -> int:
            answers = 0
            async with connected(port) as link:
                while time.perf_counter() - start < seconds and await self._try(ask(link)):
                    answers += 1
            return answers

        answers = sum(await asyncio.gather(*(work() for _ in range(at_once))))
        return answers / (time.perf_counter() - start)

    async def _try(self, attempt: Awaitable[object]) -> bool:
        try:
            await attempt
        except Exception as error:
            self.errors[f"{type(error).__name__}: {error}"] += 1
            return False
        return True
