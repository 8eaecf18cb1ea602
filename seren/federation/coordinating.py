"""The coordinator's run: who is there, a deadline for each round, and the result."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from seren.core.errors import Conflict
from seren.federation.courses import design_of
from seren.federation.flower.link import Link
from seren.federation.journal import Journal
from seren.federation.letters import Garbled, Kind, Letter
from seren.federation.strategies.coordinator import Coordinator
from seren.federation.strategies.plan import Update
from seren.federation.terms import Terms

POLL_SECONDS = 0.03
REPEAT_SECONDS = 30.0
"""Flower hands a message out once, so one that the network lost has to be sent again."""
GOODBYE_SECONDS = 3.0


@dataclass(frozen=True)
class Patience:
    deadline: float
    """Seconds for a round's answers."""
    wait: float
    """Seconds for missing members: at the start, when none is left, and for the result."""


class Coordination:
    def __init__(
        self,
        link: Link,
        terms: Terms,
        journal: Journal,
        patience: Patience,
        say: Callable[[str], None],
    ) -> None:
        self._link, self._terms, self._patience, self._say = link, terms, patience, say
        self._journal = journal
        design = design_of(terms.model)
        self._rules = Coordinator(design.plan(terms), design.start(terms))
        self._untrained = self._rules.shared
        self._schema = terms.schema()
        self._ready: dict[str, str] = {}
        """Those who have answered the handshake, with when they connected."""
        self._open: dict[str, tuple[str, float]] = {}
        """Those who were sent a handshake or the result: when they connected, and when it went."""

    def run(self) -> None:
        """Goes on from wherever the journal ends."""
        done = 0
        for updates in self._journal.rounds():
            self._rules.aggregate(dict(enumerate(updates)))
            done += 1
        try:
            if done == self._terms.rounds:
                self._say("This run is complete. To train a new model instead, add --fresh.")
                self._deliver(lambda served: len(served) == len(self._link.names), float("inf"))
            else:
                self._train(done)
                self._deliver(lambda _served: True, self._patience.wait)
        finally:
            self._say_goodbye()

    def _train(self, done: int) -> None:
        if done:
            self._say(f"Resuming after round {done}. To start again instead, add --fresh.")
        everyone = len(self._link.names)
        self._until(lambda: len(self._ready) >= min(2, everyone))
        self._until(lambda: len(self._ready) == everyone, self._patience.wait)
        for number in range(done + 1, self._terms.rounds + 1):
            if not self._until(lambda: bool(self._ready), self._patience.wait):
                raise Conflict("deserted", "Every member has left, so the run has stopped.")
            self._round(number)
        if self._rules.shared is self._untrained:
            self._journal.erase()
            raise Conflict("no_updates", "No member sent a usable update, so there is no model.")

    def _round(self, number: int) -> None:
        asked = {name: self._ready[name] for name in self._rules.sample(sorted(self._ready))}
        for name in asked:
            self._link.ask(name, Letter(Kind.TRAIN, {"round": number}, self._rules.shared))
        waiting = set(asked)
        updates: dict[str, Update] = {}
        notes: dict[str, str] = {}

        def collect() -> bool:
            for name in list(waiting):
                try:
                    if self._ready.get(name) != asked[name]:
                        notes[name] = "left."
                    elif (letter := self._link.answer(name)) is None:
                        continue
                    elif letter.facts or letter.arrays:
                        updates[name] = _update(letter)
                    else:
                        notes[name] = "only listens."
                except Garbled as error:
                    notes[name] = f"was rejected. {error}"
                waiting.remove(name)
            return not waiting

        self._until(collect, self._patience.deadline)
        for name in waiting:
            notes[name] = "missed the deadline, and is asked again once it answers."
            del self._ready[name]
        faults = self._rules.aggregate(updates)
        notes |= {name: f"was rejected. {why}" for name, why in faults.items()}
        sound = {name: update for name, update in updates.items() if name not in faults}
        self._journal.add(number, list(sound.values()))
        used = ", ".join(sorted(sound)) or "nobody"
        remarks = "".join(f" {name} {note}" for name, note in sorted(notes.items()))
        self._say(f"Round {number} of {self._terms.rounds}: learned from {used}.{remarks}")

    def _deliver(self, is_enough: Callable[[set[str]], bool], seconds: float) -> None:
        """A member that has the result disconnects."""
        result = Letter(Kind.RESULT, arrays=self._rules.result())
        served: set[str] = set()
        self._say("Handing out the result.")

        def hand_out() -> bool:
            for name, since in self._ready.items():
                self._send_now_and_then(name, since, result)
            served.update(self._ready)
            return is_enough(served) and not self._link.online()

        self._until(hand_out, seconds)

    def _say_goodbye(self) -> None:
        for name in self._link.online():
            self._link.ask(name, Letter(Kind.GOODBYE))
        give_up = time.monotonic() + GOODBYE_SECONDS
        while self._link.online() and time.monotonic() < give_up:
            time.sleep(POLL_SECONDS)

    def _until(self, is_done: Callable[[], bool], seconds: float = float("inf")) -> bool:
        give_up = time.monotonic() + seconds
        while True:
            self._greet()
            if is_done():
                return True
            if time.monotonic() >= give_up:
                return False
            time.sleep(POLL_SECONDS)

    def _greet(self) -> None:
        """Newcomers, those who came back and those who were late all take the same handshake."""
        online = self._link.online()
        for name in (self._ready.keys() | self._open.keys()) - online.keys():
            self._link.withdraw(name)
            if self._open.pop(name, None) and name not in self._ready:
                self._say(f"{name} left during the handshake. Its own terminal says why.")
        self._ready = {name: t for name, t in self._ready.items() if online.get(name) == t}
        for name in online.keys() - self._ready.keys():
            was_asked = name in self._open and self._open[name][0] == online[name]
            if was_asked and self._has_shaken_hands(name):
                del self._open[name]
                self._ready[name] = online[name]
                self._say(f"{name} has joined ({len(self._ready)} of {len(self._link.names)}).")
            else:
                hello = Letter(Kind.HELLO, self._terms.to_facts())
                self._send_now_and_then(name, online[name], hello)

    def _has_shaken_hands(self, name: str) -> bool:
        try:
            letter = self._link.answer(name)
            if letter and letter.facts != self._schema:
                raise Garbled("its schema is not this run's")
        except Garbled as error:
            self._say(f"{name} is not admitted. {error}")
            return False
        return letter is not None

    def _send_now_and_then(self, name: str, since: str, letter: Letter) -> None:
        connection, sent_at = self._open.get(name, (None, 0.0))
        if connection != since or time.monotonic() - sent_at > REPEAT_SECONDS:
            self._link.ask(name, letter)
            self._open[name] = since, time.monotonic()


def _update(letter: Letter) -> Update:
    metrics = letter.facts.get("metrics", {})
    if not isinstance(metrics, dict) or not all(type(v) is float for v in metrics.values()):
        raise Garbled("its metrics are not numbers")
    return Update(letter.arrays, letter.facts.get("samples", 0), metrics)
