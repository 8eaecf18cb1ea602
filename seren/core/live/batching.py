"""Answer many phones with one set of queries.

Whoever asks while the database is busy joins the next batch. So a lone phone waits for nobody, a
crowd gets cheaper as it grows, and no answer is older than its question.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from seren.core.live.queries import ask

Question = TypeVar("Question")
Answer = TypeVar("Answer")

LARGEST_BATCH = 128


class Batcher(Generic[Question, Answer]):
    """Each has a thread of its own, so that a hall that is connecting delays nobody's news."""

    def __init__(self, answer_all: Callable[[list[Question]], list[Answer]]) -> None:
        self._answer_all = answer_all
        self._thread = ThreadPoolExecutor(1, answer_all.__name__)
        self._waiting: list[tuple[Question, asyncio.Future[Answer]]] = []
        self._task: asyncio.Task[None] | None = None

    async def ask(self, question: Question) -> Answer:
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, answer))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())
        return await answer

    async def _work(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting[:LARGEST_BATCH], self._waiting[LARGEST_BATCH:]
            try:
                answers = await ask(self._thread, self._answer_all, [each for each, _ in batch])
                for (_, future), answer in zip(batch, answers, strict=True):
                    if not future.done():
                        future.set_result(answer)
            except Exception as error:
                for _, future in batch:
                    if not future.done():
                        future.set_exception(error)
