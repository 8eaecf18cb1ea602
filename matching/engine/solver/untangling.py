"""Lower a block's penalties for repeats, colleagues and tables of newcomers."""

import numpy as np

from matching.engine.problem import NO_SEAT, Array, Plan
from matching.engine.solver.block import (
    ONLY_NEWCOMERS,
    REPEAT,
    SAME_ORGANISATION,
    Block,
    Seats,
    seats_of,
)
from matching.engine.solver.kernel import kernel, new_seed, pick, random_bits, tolerance
from matching.engine.solver.swaps import penalty_change, pick_chair, swap
from matching.engine.tables import head_counts, table_mates

# As shares of the penalty being worked on. The first, plain descent, nearly always suffices.
TEMPERATURES = (0.0, 0.4, 0.25, 0.18, 0.12)
TRIES_EACH = 32


def penalty(block: Block, plan: Plan) -> int:
    regulars = head_counts(plan[~block.newcomers], len(block.limits))
    pairs = block.penalties[tuple(table_mates(plan).T)]
    return int(pairs.sum() + ONLY_NEWCOMERS * np.count_nonzero(regulars == 0))


def untangle(block: Block, plan: Plan, moves: int, rng: np.random.Generator) -> Plan:
    """The plan with the lowest penalty found, working on one rule after another."""
    best = plan.copy()
    for weight in (REPEAT, SAME_ORGANISATION, ONLY_NEWCOMERS):
        for temperature in TEMPERATURES:
            left = penalty(block, best)
            if left >= weight:
                seats = seats_of(best, len(block.limits))
                share = moves // (3 * len(TEMPERATURES))
                _search(block, seats, best, left, weight * temperature, share, new_seed(rng))
    return best


@kernel
def _search(
    block: Block, seats: Seats, best: Array, left: int, temperature: float, moves: int, seed: int
) -> None:
    """Anneal at one temperature, writing each plan that is the best so far into `best`."""
    people = len(best)
    lowest = left
    person = 0
    for step in range(moves):
        bits = random_bits(seed, step)
        if step % TRIES_EACH == 0:
            person = _next_in_trouble(block, seats, pick(bits, 0, people))
        # Now and then anyone moves, which may clear a way for those in trouble.
        mover = person if step % 4 else pick(bits, 0, people)
        other = pick(bits, 1, people)
        home, table = seats.plan[mover], seats.plan[other]
        if home in (NO_SEAT, table) or not block.free[mover]:
            continue
        if table != NO_SEAT:
            other = pick_chair(block, seats, home, table, bits)
            change = penalty_change(block, seats, table, other, mover)
        elif block.priority[other] == block.priority[mover]:
            change = 0
        else:
            continue
        change += penalty_change(block, seats, home, mover, other)
        if change > temperature * tolerance(bits):
            continue
        swap(seats, mover, other, table)
        left += change
        if left < lowest:
            lowest = left
            for each in range(people):
                best[each] = seats.plan[each]
            if left == 0:
                return


@kernel
def _next_in_trouble(block: Block, seats: Seats, first: int) -> int:
    """The next free person who has a part in a penalty, if there is one close by."""
    person = first
    for _ in range(4 * TRIES_EACH):
        table = seats.plan[person]
        if table != NO_SEAT and block.free[person]:
            only_newcomers = True
            for mate in seats.members[table, : seats.counts[table]]:
                only_newcomers &= block.newcomers[mate]
                if block.penalties[person, mate]:
                    return person
            if only_newcomers:
                return person
        person = (person + 1) % len(seats.plan)
    return person
