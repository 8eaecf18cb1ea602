"""Meetings with planted communities, as the community map's engine takes them."""

import numpy as np

from matching.engine.tables import table_mates
from seren.insights.communities.encounters import Encounters


def meet(truth, rounds, seed, within=0.8, across=0.05):
    """Random tables of 4. People tick with these chances, and a table's mood sways its ratings."""
    rng, people, rows = np.random.default_rng(seed), len(truth), []
    for number in range(rounds):
        table = rng.permutation(people) // 4
        pairs = table_mates(table)
        person, mate = np.concatenate([pairs, pairs[:, ::-1]]).T
        rating = (rng.integers(1, 5, people)[table] + rng.integers(2, size=people))[person]
        rating *= (rng.random(people) < 0.8)[person]
        chance = np.where(truth[person] == truth[mate], within, across) * (rating > 0)
        meeting, ticked = number * people + table[person], rng.random(len(person)) < chance
        rows.append((person, mate, np.full(len(person), number), meeting, rating, ticked))
    return Encounters(people, *map(np.concatenate, zip(*rows, strict=True)))
