"""A plan that keeps the hard rules and has even tables, with no thought yet for scores."""

import numpy as np

from matching.engine.problem import LANGUAGE_BITS, NO_SEAT, Array, Plan, Problem
from matching.engine.solver.room import Room
from matching.engine.solver.sizes import even_out, step_free_first, table_sizes, unevenness
from matching.engine.solver.usher import Usher
from matching.engine.tables import head_counts
from matching.engine.violations import shared_languages

# Rules can make a small room a puzzle, which another order of arrival often solves.
MOST_ATTEMPTS = 12
PEOPLE_OVER_ALL_ATTEMPTS = 600


def first_plan(problem: Problem, rng: np.random.Generator) -> Plan:
    sizes = table_sizes(problem)
    claims = 1 + problem.priority - problem.priority.min()

    def faults(plan: Plan) -> tuple[float, int]:
        counts = head_counts(plan, len(sizes))
        return claims[plan == NO_SEAT].sum(), unevenness(counts, problem.table_size)

    plans = []
    for _ in range(np.clip(PEOPLE_OVER_ALL_ATTEMPTS // problem.people, 1, MOST_ATTEMPTS)):
        plans.append(make_lawful(problem, _deal(problem, sizes, rng)))
        if np.array_equal(head_counts(plans[-1], len(sizes)), sizes):
            break
    return min(plans, key=faults)


def make_lawful(problem: Problem, rough: Plan) -> Plan:
    """Turn any plan into one that keeps the hard rules, seats by priority and has even tables."""
    room = Room(problem, rough)
    for table in np.flatnonzero(room.counts > room.limits):
        guests = [person for person in room.members[table] if not room.is_fixed[person]]
        room.apply(
            (person, NO_SEAT) for person in guests[: room.counts[table] - room.limits[table]]
        )
    usher = Usher(room, problem.priority, may_unseat=True)
    # Refilling the chairs that the rules emptied keeps the sizes that the rough plan aimed at.
    room.limits = np.minimum(problem.limits, head_counts(rough, len(room.limits)))
    usher.seat_waiting()
    room.limits = problem.limits
    usher.seat_everyone()
    even_out(room, np.ones(problem.people, dtype=bool))
    usher.seat_waiting()
    return room.plan


def guests_and_chairs(
    problem: Problem, sizes: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Those who get one of the chairs that fixed people leave free, and each chair's table."""
    spare = np.maximum(sizes - head_counts(problem.fixed, len(sizes)), 0)
    guests = rng.permutation(np.flatnonzero(problem.fixed == NO_SEAT))
    guests = guests[np.argsort(-problem.priority[guests], kind="stable")][: spare.sum()]
    return guests, np.repeat(np.arange(len(sizes)), spare)[: len(guests)]


def _deal(problem: Problem, sizes: Array, rng: np.random.Generator) -> Plan:
    """Fill tables language by language, small groups first since they have the least choice."""
    guests, _ = guests_and_chairs(problem, sizes, rng)
    guests = guests[np.argsort(_places_in_line(problem, rng)[guests], kind="stable")]
    main = _main_languages(problem)[guests]
    languages, speakers = np.unique(main, return_counts=True)
    plan = problem.fixed.copy()
    for language in languages[np.argsort(speakers * rng.uniform(1, 3, len(speakers)))]:
        group = guests[main == language]
        spare, spoken = sizes - head_counts(plan, len(sizes)), shared_languages(problem, plan)
        tables = np.flatnonzero((spare > 0) & (spoken & language != 0))
        tables = tables[np.argsort(np.bitwise_count(spoken[tables]), kind="stable")]
        tables = step_free_first(problem, tables, spare, problem.needs_step_free[group].sum())
        taken = np.repeat(tables, spare[tables])[: len(group)]
        plan[group[: len(taken)]] = taken
    return plan


def _main_languages(problem: Problem) -> Array:
    """For each person, the bit of the most widely spoken of their languages."""
    masks, kinds, counts = np.unique(problem.languages, return_inverse=True, return_counts=True)
    speaks = (masks[:, None] & LANGUAGE_BITS) != 0
    return LANGUAGE_BITS[(speaks * (counts @ speaks)).argmax(axis=1)][kinds]


def _places_in_line(problem: Problem, rng: np.random.Generator) -> Array:
    """Space colleagues and newcomers evenly, and keep pairs with a bonus side by side.

    A large event is improved in blocks of neighbouring tables at first, and this gives each block
    its fair share of the former and both halves of the latter.
    """
    _, groups, counts = np.unique(
        2 * problem.organisations + problem.newcomers, return_inverse=True, return_counts=True
    )
    order = np.lexsort((rng.random(problem.people), groups))
    turn = np.argsort(order) - (np.cumsum(counts) - counts)[groups]
    places = (turn + rng.random(len(counts))[groups]) / counts[groups]
    placed: set[int] = set()
    best_first = np.argsort(-problem.bonuses, kind="stable")[: (problem.bonuses > 0).sum()]
    for first, second in problem.bonus_pairs[best_first].tolist():
        follower, leader = (second, first) if first in placed else (first, second)
        if follower not in placed:
            places[follower] = places[leader]
            placed.update((first, second))
    return places
