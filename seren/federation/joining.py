"""A member's run. Whatever the coordinator asks, the rules that apply are the ones here."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import numpy as np
from django.utils import timezone

from recsys.clicks.data import Arrays
from seren.core.errors import Conflict, NotAllowed, Refusal
from seren.core.models import Event
from seren.federation import membership
from seren.federation.courses import Course, design_of
from seren.federation.flower.node import Node
from seren.federation.invitations import Invitation
from seren.federation.letters import Garbled, Kind, Letter
from seren.federation.models import Run
from seren.federation.strategies.coordinator import misfit
from seren.federation.strategies.ledger import Ledger
from seren.federation.strategies.member import Member
from seren.federation.terms import Terms

LARGEST_WEIGHT = 1000.0
"""Far above a trained model's. Larger ones could overflow on some rows, and so reveal them."""
QUICKEST_POLL, SLOWEST_POLL = 0.02, 1.0
SIGN_OF_LIFE = timedelta(seconds=30)


def take_part(
    event: Event,
    invitation: Invitation,
    course: Course,
    say: Callable[[str], None],
    *,
    may_omit_noise: bool = False,
) -> None:
    """If anything goes wrong, the member just leaves: the coordinator is never told why."""
    node, part = Node(invitation), None
    try:
        with node.connected(say):
            hello = _next_letter(node, partial(membership.require_permission, event, private=True))
            terms = _accepted_terms(hello, event, course.model, may_omit_noise)
            part = _Part(node, event, invitation, course, terms, say)
            say(f"Joined {invitation.address} as {invitation.member}, for {terms.rounds} rounds.")
            final = part.answer_until_result(hello)
        say("Comparing the shared models with this event's own.")
        part.finish(final)
    except BaseException as error:
        if part:
            part.update(ended_at=timezone.now(), problem=_explain(error))
        raise


def _explain(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "The operator stopped it."
    return error.message if isinstance(error, Refusal) else "It failed; its terminal says why."


class _Part:
    def __init__(
        self,
        node: Node,
        event: Event,
        invitation: Invitation,
        course: Course,
        terms: Terms,
        say: Callable[[str], None],
    ) -> None:
        self._node, self._course, self._terms, self._say = node, course, terms, say
        learner, plan = course.learner(terms), design_of(terms.model).plan(terms)
        self._opening = plan.opening(learner.start)
        self._stored = membership.budget_of(event).ledger
        self._member = Member(learner, plan, Ledger(self._stored) if terms.private else None)
        # This also loads the accountant, which would otherwise make the first round late.
        if self._member.ledger and self._member.ledger.spent > 0.999:
            say("This event's privacy budget is spent. It will get the model, and add nothing.")
        self.run = event.federation_runs.create(
            model=terms.model,
            coordinator=str(invitation.address),
            member=invitation.member,
            private=terms.private,
            rounds=terms.rounds,
        )

    def answer_until_result(self, letter: Letter) -> Arrays:
        while letter.kind != Kind.RESULT:
            if letter.kind == Kind.TRAIN:
                self._train(letter)
            elif Terms.from_facts(letter.facts) == self._terms:
                self._send(0, Letter(Kind.HELLO, self._terms.schema()), self._stored)
            else:
                raise Garbled("it changes the terms in the middle of a run")
            letter = _next_letter(self._node, self._check)
        return self._weights(letter)

    def finish(self, final: Arrays) -> None:
        self._member.learner = self._course.learner(self._terms)
        results = self._course.keep(self.run, self._member.finish(final))
        self.update(results=results, ended_at=timezone.now())

    def update(self, **fields: object) -> None:
        self.run.alive_at = timezone.now()
        Run.objects.filter(pk=self.run.pk).update(alive_at=self.run.alive_at, **fields)

    def _train(self, letter: Letter) -> None:
        number = letter.facts.get("round")
        if type(number) is not int or not self.run.round < number <= self._terms.rounds:
            raise Garbled("its round is out of turn")
        self.run.round = number
        self._member.learner = self._course.learner(self._terms)
        update, ledger = self._member.respond(self._weights(letter)), self._member.ledger
        answer = Letter(Kind.TRAIN)
        if update:
            if why := misfit(update.arrays, self._opening):
                raise Conflict("diverged", f"Training went wrong, so nothing was sent. {why}")
            facts = {"samples": update.samples, "metrics": update.metrics}
            answer = Letter(Kind.TRAIN, facts, update.arrays)
        self._send(number, answer, ledger.to_json() if ledger else self._stored)
        self.update(round=number)
        did = "sent an update" if update else "sent nothing, for lack of attendees or of budget"
        cost = f"{ledger.spent:.0%} of the budget spent" if ledger else "no noise"
        self._say(f"Round {number} of {self._terms.rounds}: {did} ({cost}).")

    def _send(self, number: int, letter: Letter, ledger: membership.StoredLedger) -> None:
        membership.record(self.run, number, letter, before=self._stored, after=ledger)
        self._stored = ledger
        self._node.reply(letter, before_each_try=self._check)

    def _check(self) -> None:
        membership.require_permission(self.run.event, private=self._terms.private)
        if timezone.now() - self.run.alive_at > SIGN_OF_LIFE:
            self.update()

    def _weights(self, letter: Letter) -> Arrays:
        if why := misfit(letter.arrays, self._opening):
            raise Garbled(f"its model does not fit. {why.removesuffix('.')}")
        if any(np.abs(array).max(initial=0) > LARGEST_WEIGHT for array in letter.arrays.values()):
            raise Garbled(f"it holds a weight beyond ±{LARGEST_WEIGHT:,.0f}")
        return letter.arrays


def _accepted_terms(hello: Letter, event: Event, model: str, may_omit_noise: bool) -> Terms:
    if hello.kind != Kind.HELLO:
        raise Garbled("it came before the terms")
    terms = Terms.from_facts(hello.facts)
    if terms.model != model:
        raise Conflict("other_model", f"This run is for --model {terms.model}, not {model}.")
    if not terms.private and not may_omit_noise:
        raise NotAllowed(
            "needs_noise",
            "The coordinator asks for updates without noise, so nothing was sent. "
            "To agree, the organiser must allow it under Insights, and you must add --no-noise.",
        )
    terms.require_tree(membership.tree_of(event))
    return terms


def _next_letter(node: Node, check: Callable[[], None]) -> Letter:
    pause = QUICKEST_POLL
    while True:
        check()
        if letter := node.receive():
            break
        time.sleep(pause)
        pause = min(1.3 * pause, SLOWEST_POLL)
    if letter.kind == Kind.GOODBYE:
        raise Conflict("stopped", "The coordinator stopped the run before its end.")
    return letter
