"""Raise a block's score by simulated annealing, never adding to its penalties.

A table's pairs are divided by its size less one. Each person thus counts once, for the mean of
their table-mates, and a large table is worth no more than a small one.
"""

import numpy as np

from matching.engine.problem import NO_SEAT, Array, Plan
from matching.engine.solver.block import NOBODY, Block, Seats, seats_of
from matching.engine.solver.kernel import kernel, new_seed, pick, random_bits, tolerance
from matching.engine.solver.swaps import penalty_change, pick_chair, swap
from matching.engine.tables import head_counts, table_mates

PARTNERS = 12
# How far a partner's own best score counts against them, lest everyone court the same few.
DISCOUNT = 0.7
# From this size up, keeping each person's total with every table beats adding up table-mates.
LARGE_TABLE = 8
TRIAL_COOLING = 0.7 ** np.arange(20)
# Each step of the real run has the temperature at which the trial lacked this share of its gain.
STILL_LACKING = 0.25 * np.linspace(1, 0, 100) ** 2.5


def score(block: Block, plan: Plan) -> float:
    first, second = table_mates(plan).T
    mates = head_counts(plan, len(block.limits))[plan[first]] - 1
    return float((block.scores[first, second] / mates).sum())


def best_partners(block: Block) -> Array:
    """Whose tables each person should try: those they suit better than others do."""
    people = len(block.scores)
    if people <= 2 * PARTNERS or people >= LARGE_TABLE * len(block.limits):
        return np.empty((people, 0), dtype=np.int16)
    appeal = block.scores - DISCOUNT * block.scores.max(axis=0)
    np.putmask(appeal, block.penalties > 0, -np.inf)
    np.fill_diagonal(appeal, -np.inf)
    return np.argpartition(appeal, -PARTNERS)[:, -PARTNERS:].astype(np.int16)


def trial_run(
    block: Block, partners: Array, plan: Plan, moves: int, rng: np.random.Generator
) -> tuple[Plan, Array]:
    """Cool quickly through every scale of the scores: a fair plan, and a schedule for the rest.

    The schedule spends its steps at the temperatures at which the trial gained.
    """
    size = head_counts(plan, len(block.limits)).max()
    spread = float(block.scores[:64].std()) or 1.0
    temperatures = 2 * spread / np.sqrt(size - 1) * TRIAL_COOLING
    plan, gains = anneal(block, partners, plan, temperatures, moves, rng)
    lacking = np.minimum.accumulate(gains.max() - gains)
    return plan, np.exp(np.interp(-lacking[0] * STILL_LACKING, -lacking, np.log(temperatures)))


def anneal(
    block: Block,
    partners: Array,
    plan: Plan,
    temperatures: Array,
    moves: int,
    rng: np.random.Generator,
) -> tuple[Plan, Array]:
    """The plan after running through these temperatures, and the gain so far after each."""
    seats = seats_of(plan, len(block.limits))
    movers = np.flatnonzero(block.free & (plan != NO_SEAT))
    tracked = np.arange(len(block.limits) if seats.counts.max() >= LARGE_TABLE else 0)
    totals = (plan == tracked[:, None]).astype(np.float32) @ block.scores
    gains = np.zeros(len(temperatures))
    each = -(-moves // len(temperatures)) if len(movers) else 0
    _search(block, seats, totals, partners, movers, temperatures, each, new_seed(rng), gains)
    return seats.plan, gains


@kernel
def _search(
    block: Block,
    seats: Seats,
    totals: Array,
    partners: Array,
    movers: Array,
    temperatures: Array,
    moves: int,
    seed: int,
    gains: Array,
) -> None:
    """Try `moves` swaps at each temperature, and note the gain so far after each."""
    scores, plan, members, counts = block.scores, seats.plan, seats.members, seats.counts
    gained = 0.0
    for stage, temperature in enumerate(temperatures):
        for step in range(stage * moves, (stage + 1) * moves):
            bits = random_bits(seed, step)
            person = movers[pick(bits, 0, len(movers))]
            if partners.shape[1] and step % 4:
                table = plan[partners[person, pick(bits, 1, partners.shape[1])]]
            else:
                table = pick(bits, 1, len(counts))
            home = plan[person]
            if table in (home, NO_SEAT):
                continue
            other = pick_chair(block, seats, home, table, bits)
            if len(totals) and other != NOBODY and step % 4:
                other = _best_trade(block, seats, totals, person, table)
            if other == NOBODY:
                gain = _gain_of_moving(scores, seats, person, table)
            else:
                here = there = -scores[person, other]
                if len(totals):
                    here += totals[home, other] - totals[home, person]
                    there += totals[table, person] - totals[table, other]
                else:
                    for chair in range(counts[home]):
                        mate = members[home, chair]
                        here += scores[other, mate] - scores[person, mate]
                    for chair in range(counts[table]):
                        mate = members[table, chair]
                        there += scores[person, mate] - scores[other, mate]
                gain = here / (counts[home] - 1) + there / (counts[table] - 1)
            if gain <= -temperature * tolerance(bits):
                continue
            added = penalty_change(block, seats, table, other, person)
            if added + penalty_change(block, seats, home, person, other) > 0:
                continue
            swap(seats, person, other, table)
            gained += gain
            if len(totals):
                _transfer(scores[person], totals[home], totals[table])
                if other != NOBODY:
                    _transfer(scores[other], totals[table], totals[home])
        gains[stage] = gained


@kernel
def _best_trade(block: Block, seats: Seats, totals: Array, person: int, table: int) -> int:
    """With totals at hand, weighing everyone at a table costs little more than weighing one."""
    at_home, at_table, scores = totals[seats.plan[person]], totals[table], block.scores[person]
    best, most = 0, np.float32(-np.inf)
    for chair in range(seats.counts[table]):
        other = np.uint64(seats.members[table, chair])
        gain = at_home[other] - at_table[other] - scores[other] - scores[other]
        if gain > most:
            best, most = chair, gain
    return seats.members[table, best]


@kernel
def _gain_of_moving(scores: Array, seats: Seats, person: int, table: int) -> float:
    """The gain of moving to a table with one person fewer, after which the two trade sizes."""
    size = seats.counts[table]
    gain = 0.0
    for sign, people in ((-1, seats.members[seats.plan[person]]), (1, seats.members[table])):
        for chair, mate in enumerate(people):
            if mate != NOBODY and mate != person:
                gain += sign * scores[person, mate] / size
                for earlier in people[:chair]:
                    if earlier != person:
                        gain -= sign * scores[mate, earlier] / (size * (size - 1))
    return gain


@kernel
def _transfer(scores: Array, source: Array, target: Array) -> None:
    for person in range(len(scores)):
        source[person] -= scores[person]
        target[person] += scores[person]
