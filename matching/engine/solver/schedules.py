"""Search for several rounds at once in which pairs meet as seldom as possible.

A schedule is a (rounds, people) array of tables. Pairs are counted in classes. With a class for
each pair, this is a plain search. With a class for all the pairs that a rotation of the people
carries into each other, a few rounds stand for many, and a far smaller search finds schedules so
tight that the plain one never would.
"""

import numpy as np

from matching.engine.problem import Array, Plan
from matching.engine.solver.block import seats_of
from matching.engine.solver.kernel import kernel, new_seed, pick, random_bits, tolerance
from matching.engine.solver.threads import in_parallel
from matching.engine.tables import table_mates

# Each search runs through these, in repeats; rooms differ in which suits them.
TEMPERATURES = np.array([0.12, 0.16, 0.2, 0.25, 0.3, 0.2, 0.15])
ROTATIONS_TRIED, SEARCHES = 6, 14

Rotation = tuple[int, int]
"""Its period, and how many people stay put."""


def repeats(schedule: Array, met: Array) -> int:
    """How many of the schedule's meetings are not the pair's first."""
    pairs = np.concatenate([table_mates(plan) for plan in schedule])
    fresh = pairs[met[tuple(pairs.T)] == 0]
    return len(pairs) - len(np.unique(fresh @ [len(met), 1]))


def spread(schedule: Array, met: Array, allowed: Array, moves: int, seed: int) -> Array:
    """Improve a schedule, given each pair's meetings so far and each person's allowed tables."""
    numbers = np.arange(met.size).reshape(met.shape)
    return _spread(schedule, np.minimum(numbers, numbers.T), met.ravel(), allowed, moves, seed)


def rotating_schedule(plan: Plan, rounds: int, moves: int, rng: np.random.Generator) -> Array:
    """The best schedule found among those made by rotation, with the table sizes of `plan`."""
    people, tables = len(plan), plan.max() + 1
    strangers = np.zeros((people, people), dtype=np.int64)
    anywhere = np.ones((people, tables), dtype=bool)

    def search(rotation: Rotation, stream: np.random.Generator) -> tuple[int, Rotation, Array]:
        turns = _turns(people, *rotation)
        classes, unusable = _pair_classes(turns)
        bases = np.array([stream.permutation(plan) for _ in range(-(-rounds // len(turns)))])
        bases = _spread(bases, classes, unusable, anywhere, moves, new_seed(stream))
        schedule = bases[:, turns].reshape(-1, people)[:rounds]
        return repeats(schedule, strangers), rotation, schedule

    # Each rotation gets a try, and the best so far gets the tries that are left.
    untried = _rotations(plan, rounds)
    found: list[tuple[int, Rotation, Array]] = []
    while len(found) < SEARCHES and not (found and found[0][0] == 0):
        batch, untried = untried[:2] or [found[0][1]] * 2, untried[2:]
        found += in_parallel(search, batch, rng.spawn(len(batch)))
        found.sort(key=lambda result: result[0])
    return found[0][2]


def _rotations(plan: Plan, rounds: int) -> list[Rotation]:
    """The rotations worth trying, the most promising first."""
    people, tables = len(plan), plan.max() + 1
    most_rounds = max(rounds, people * (people - 1) // 2 // len(table_mates(plan)))
    rotations = [
        (period, still)
        for period in range(1, min(most_rounds, people) + 1)
        for still in range(people % period, min(tables, 2 * period - 2) + 1, period)
        if -(-rounds // period) * period <= most_rounds and still < people
    ]
    # Few rounds to search for make it easy; people who stay put make it rigid.
    rotations.sort(key=lambda r: (-(-rounds // r[0]), r[1], r[0]))
    return rotations[:ROTATIONS_TRIED]


def _turns(people: int, period: int, still: int) -> Array:
    """Where each person is after each step of a rotation within circles of `period` people."""
    everyone = np.arange(people)
    turned = everyone // period * period + (everyone + np.arange(period)[:, None]) % period
    return np.where(everyone < people - still, turned, everyone)


def _pair_classes(turns: Array) -> tuple[Array, Array]:
    """A class for each pair, and 1 for each class whose pairs would recur within one rotation."""
    period, people = turns.shape
    numbers = turns[:, :, None] * people + turns[:, None, :]
    classes = np.minimum(numbers, numbers.transpose(0, 2, 1)).min(axis=0)
    sizes = np.bincount(classes[np.triu_indices(people, 1)], minlength=people**2)
    return classes, (sizes < period).astype(np.int64)


def _spread(
    schedule: Array, classes: Array, used: Array, allowed: Array, moves: int, seed: int
) -> Array:
    seats = [seats_of(plan, allowed.shape[1]) for plan in schedule]
    members = np.array([each.members for each in seats])
    pairs = np.concatenate([table_mates(plan) for plan in schedule])
    uses = used + np.bincount(classes[tuple(pairs.T)], minlength=len(used))
    clashes = int((uses * (uses - 1) - used * (used - 1)).sum() // 2)
    best = schedule.copy()
    _search(schedule.copy(), members, classes, uses, allowed, clashes, best, moves, seed)
    return best


@kernel
def _search(
    schedule: Array,
    members: Array,
    classes: Array,
    uses: Array,
    allowed: Array,
    clashes: int,
    best: Array,
    moves: int,
    seed: int,
) -> None:
    """Swap two people within a round, to lower the number of clashing uses of a class."""
    rounds, people = schedule.shape
    fewest = clashes
    for step in range(moves):
        if fewest == 0:
            return
        bits = random_bits(seed, step)
        number, person, other = pick(bits, 0, rounds), pick(bits, 1, people), pick(bits, 2, people)
        home, table = schedule[number, person], schedule[number, other]
        if home == table or not (allowed[person, table] and allowed[other, home]):
            continue
        here, there = members[number, home], members[number, table]
        # A swap in which neither leaves a clash behind seldom helps, and is costly to try.
        if step % 8 and not _clashes(here, classes[person], uses, person):
            continue
        change = _trade(here, classes, uses, person, other)
        change += _trade(there, classes, uses, other, person)
        if change > TEMPERATURES[step * len(TEMPERATURES) // moves] * tolerance(bits):
            _trade(there, classes, uses, person, other)
            _trade(here, classes, uses, other, person)
            continue
        schedule[number, person], schedule[number, other] = table, home
        clashes += change
        if clashes < fewest:
            fewest = clashes
            for number in range(rounds):
                for each in range(people):
                    best[number, each] = schedule[number, each]


@kernel
def _clashes(table: Array, classes: Array, uses: Array, person: int) -> bool:
    found = False
    for mate in table:
        found |= mate >= 0 and mate != person and uses[classes[mate]] > 1
    return found


@kernel
def _trade(table: Array, classes: Array, uses: Array, leaving: int, joining: int) -> int:
    """Put one person in another's chair, and return the change in clashes."""
    change = 0
    for chair, mate in enumerate(table):
        if mate == leaving:
            table[chair] = joining
        elif mate >= 0:
            uses[classes[leaving, mate]] -= 1
            change += uses[classes[joining, mate]] - uses[classes[leaving, mate]]
            uses[classes[joining, mate]] += 1
    return change
