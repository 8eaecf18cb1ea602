"""The seating solver; docs/solver.md explains it. Importing it loads numba."""

import numpy as np

from matching.engine.problem import Problem
from matching.engine.solver.lookahead import plan_ahead
from matching.engine.solver.poster import algorithm_one
from matching.engine.solver.seating import repair, solve

__all__ = ["algorithm_one", "plan_ahead", "repair", "solve", "warm_up"]


def warm_up() -> None:
    """Compile every kernel, or load it from numba's cache, by seating one awkward room."""
    plan_ahead(
        Problem.from_scores(
            np.add.outer(np.arange(6), np.arange(6)) % 3,
            table_size=2,
            capacities=np.full(3, 2),
            organisations=np.zeros(6),
            effort=2000,
            rounds_left=2,
        )
    )
