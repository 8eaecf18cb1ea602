"""A made-up event whose true picks the tests know."""

from dataclasses import replace

import numpy as np

from matching.engine.learning.evidence import Evidence, Meetings
from matching.engine.learning.factors import pair_factors

AREAS = np.repeat(np.arange(4), 3)


class Room:
    def __init__(self, people=120, seed=0):
        self.rng = rng = np.random.default_rng(seed)
        self.size = people
        area = rng.integers(4, size=people)
        picks = np.column_stack([3 * area + rng.integers(3, size=people) for _ in range(2)])
        held = np.zeros((people, 16))
        np.put_along_axis(held, np.column_stack([picks, 12 + area]), 1, axis=1)
        held /= np.linalg.norm(held, axis=1, keepdims=True)
        self.affinity = held @ held.T
        report = np.where(rng.random(people) < 0.5, picks[:, 0], rng.integers(12, size=people))
        self.mentors = np.arange(people) % 4 == 0
        self.evidence = Evidence(
            areas=AREAS,
            likelihood=(0.5 * np.eye(12) + 0.5 / 12)[report].astype(np.float32),
            pinned=np.zeros((people, 12), bool),
            roles=np.where(self.mentors, 0, rng.integers(1, 3, people)),
            role_names=("mentor", "engineer", "designer"),
            newcomers=rng.random(people) < 0.3,
            sliders=rng.uniform(-1, 1, (people, 2)),
            meetings=Meetings.none(),
        )

    def by_interest(self, person, mates):
        shared = self.affinity[person, mates]
        return 2 + 3.5 * shared.mean() + self.rng.normal(0, 0.5), 0.05 + 0.8 * shared

    def meet(self, rounds, answer=None, tables=None):
        """Sit at random. `answer(person, mates)` gives a rating and the chance of each tick."""
        rows, ticks = [], []
        for number in range(rounds):
            order = self.rng.permutation(self.size)
            for label, table in enumerate(np.array_split(order, tables or self.size // 4)):
                for person in table:
                    mates = table[table != person]
                    rating, chance = (answer or self.by_interest)(person, mates)
                    ticked = mates[self.rng.random(len(mates)) < chance]
                    ticks += [(len(rows), mate) for mate in ticked]
                    given = 0 if rating is None else np.clip(round(rating), 1, 5)
                    rows.append((len(rows), person, number, number * self.size + label, given))
        meetings = Meetings(*np.array(rows).T, np.array(ticks, int).reshape(-1, 2))
        self.evidence = replace(self.evidence, meetings=meetings)
        return self.evidence

    def scores(self, trained=None, rounds_left=1, **options):
        model, people = (trained.model, trained.people) if trained else (None, None)
        everyone = np.arange(self.size)
        left, right = pair_factors(
            self.evidence, model, people, everyone, rounds_left, 0, **options
        )
        return left @ right.T + right @ left.T

    def favourites(self, scores):
        return np.argsort(scores - 99 * np.eye(self.size), axis=1)[:, -5:]

    def lift(self, scores):
        """How much more people share with their best-scored partners than with anyone."""
        chosen = np.take_along_axis(self.affinity, self.favourites(scores), axis=1)
        return chosen.mean() - self.affinity.mean()
