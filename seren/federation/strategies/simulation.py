"""A whole federation in one process, for benchmarks and tests."""

from collections.abc import Sequence

import numpy as np

from seren.federation.strategies.coordinator import Coordinator
from seren.federation.strategies.ledger import Ledger
from seren.federation.strategies.member import Member, Outcome
from seren.federation.strategies.plan import Learner, Plan


def federate(learners: Sequence[Learner], plan: Plan, seed: int) -> list[Outcome]:
    """The noise is seeded here, so the result is not private against whoever knows the seed."""
    rngs = np.random.default_rng(seed).spawn(len(learners))
    members = [
        Member(learner, plan, Ledger(rng=rng) if plan.private else None)
        for learner, rng in zip(learners, rngs, strict=True)
    ]
    coordinator = Coordinator(plan, learners[0].start, seed)
    for _ in range(plan.rounds):
        asked = coordinator.sample(members)
        coordinator.aggregate({m: sent for m in asked if (sent := m.respond(coordinator.shared))})
    final = coordinator.result()
    return [member.finish(final) for member in members]
