import numpy as np

from matching.engine.problem import Problem
from matching.engine.tables import head_counts, open_floor


def room(people, size, **fields):
    """A room with random scores, whose chairs are not limited unless the test says so."""
    left, right = np.random.default_rng(fields.get("seed", 0)).normal(size=(2, people, 5))
    defaults = {"capacities": open_floor(people, size), "left": left, "right": right}
    return Problem(people=people, table_size=size, **{**defaults, **fields})


def sizes(plan):
    return sorted(count for count in head_counts(plan, 0).tolist() if count)
