"""The device's memory of one event: what is private, what was drawn, and how much ε it cost."""

import json
import secrets
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import Any

from .errors import BudgetError, ReportError, StorageError
from .reports import POSTER, SLIDERS, TOPICS, Report, draw_poster, draw_sliders, draw_topics
from .stores import Store
from .topic_line import TopicId, TopicLine, distinct_picks

MAX_TOTAL_EPSILON = 8


@dataclass(frozen=True)
class ServerRecord:
    """What the server says it holds: the attendee's total ε, and the kinds already reported."""

    spent: float = 0
    kinds: Collection[str] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.spent, int | float) or not 0 <= self.spent < 2**31:
            raise ReportError("The server's count of epsilon spent is not a valid number.")


@dataclass(frozen=True)
class Entry:
    """A stored report. Send `id` as the idempotency key, the same on every retry."""

    id: str
    report: Report
    acknowledged: bool


@dataclass
class _State:
    picks: list[TopicId] = field(default_factory=list)
    answers: list[float] = field(default_factory=list)
    agenda: list[int] = field(default_factory=list)
    spent: int = 0
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)


class Ledger:
    """Draws each report once, stores it before anyone can send it, and enforces the cap.

    Each `prepare_*` returns the entry to send, or None when there is nothing to send. Pass
    `another=True` only when the attendee, shown their total, asks to replace their report.
    `cap` and `rng` are for rehearsals and tests; never take either from a server.
    """

    def __init__(
        self, store: Store, *, cap: float = MAX_TOTAL_EPSILON, rng: Random | None = None
    ) -> None:
        self._store = store
        self._cap = round(cap * 100)
        self._rng = rng

    @property
    def picks(self) -> list[TopicId]:
        return self._read().picks

    @property
    def answers(self) -> list[float]:
        return self._read().answers

    @property
    def agenda(self) -> list[int]:
        return self._read().agenda

    def keep_in_agenda(self, talk: int, wanted: bool) -> None:
        with self._editing() as state:
            state.agenda = [other for other in state.agenda if other != talk] + [talk] * wanted

    def keep_picks(self, picks: Iterable[TopicId]) -> None:
        with self._editing() as state:
            state.picks = distinct_picks(picks)

    def keep_answers(self, answers: Iterable[float]) -> None:
        """Remember the slider answers, each scaled to [-1, 1]."""
        with self._editing() as state:
            state.answers = list(answers)

    def spent(self, server: ServerRecord) -> float:
        """The running total: the larger of this device's count and the server's."""
        return _total(self._read(), server) / 100

    def latest(self, kind: str) -> Entry | None:
        return _entry(self._read(), kind)

    def prepare_topics(
        self,
        pinned: Iterable[TopicId],
        line: TopicLine,
        epsilon: float,
        server: ServerRecord,
        *,
        another: bool = False,
    ) -> Entry | None:
        def draw(state: _State) -> Report:
            # Failing on a pick that has left the line would show the server who had picked it.
            picks = [pick for pick in state.picks if pick in line.topics]
            return draw_topics(picks, pinned, line, epsilon, self._rng)

        return self._prepare(TOPICS, draw, server, another)

    def prepare_sliders(
        self, version: int, epsilon: float, server: ServerRecord, *, another: bool = False
    ) -> Entry | None:
        def draw(state: _State) -> Report:
            return draw_sliders(state.answers, version, epsilon, self._rng)

        return self._prepare(SLIDERS, draw, server, another)

    def prepare_poster(self, line: TopicLine, epsilon: float, server: ServerRecord) -> Entry | None:
        def draw(state: _State) -> Report:
            return draw_poster(state.picks, line, epsilon, self._rng)

        return self._prepare(POSTER, draw, server, another=False)

    def acknowledge(self, entry_id: str) -> None:
        """Record the server's final answer. A refused report stays paid for: it was seen."""
        with self._editing() as state:
            for stored in state.entries.values():
                if stored["id"] == entry_id:
                    stored["acknowledged"] = True

    def _prepare(
        self, kind: str, draw: Callable[[_State], Report], server: ServerRecord, another: bool
    ) -> Entry | None:
        # Saved by itself, so that a refusal below does not forget the server's count.
        with self._editing() as state:
            state.spent = _total(state, server)
        with self._editing() as state:
            entry = _entry(state, kind)
            if entry and not entry.acknowledged:
                return entry
            if not another and kind in server.kinds:
                return None
            if not another and entry:
                return entry  # A server that lost the report gets it again, never fresh noise.
            report = draw(state)
            if state.spent + report.hundredths > self._cap:
                raise BudgetError(
                    f"This report (epsilon {report.epsilon:g}) would take your total for the "
                    f"event from {state.spent / 100:g} to above the limit of {self._cap / 100:g}."
                )
            state.spent += report.hundredths
            state.entries[kind] = {
                "id": secrets.token_hex(16),
                "report": report.to_json(),
                "acknowledged": False,
            }
            return _entry(state, kind)

    def _read(self) -> _State:
        text = self._store.read()
        try:
            return _State() if text is None else _State(**json.loads(text))
        except (ValueError, TypeError):
            # Starting afresh would forget what was spent.
            raise StorageError("The ledger is damaged, so no report can be drawn.") from None

    @contextmanager
    def _editing(self) -> Iterator[_State]:
        with self._store.locked():
            state = self._read()
            yield state
            self._store.write(json.dumps(vars(state)))


def _total(state: _State, server: ServerRecord) -> int:
    return max(state.spent, round(server.spent * 100))


def _entry(state: _State, kind: str) -> Entry | None:
    stored = state.entries.get(kind)
    if stored is None:
        return None
    return Entry(stored["id"], Report.from_json(stored["report"]), stored["acknowledged"])
