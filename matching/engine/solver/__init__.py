"""The seating solver; docs/solver.md explains it. Importing it loads numba."""

from matching.engine.problem import Plan, Problem
from matching.engine.solver.improving import Progress
from matching.engine.solver.poster import algorithm_one
from matching.engine.solver.seating import repair, solve

__all__ = ["algorithm_one", "plan_ahead", "repair", "solve", "warm_up"]


def plan_ahead(problem: Problem, progress: Progress | None = None) -> list[Plan]:
    return [solve(problem, progress)]


def warm_up() -> None:
    """Compile every kernel, or load it from numba's cache, by seating a small room."""
    factors = [[person % 3] for person in range(6)]
    plan_ahead(
        Problem(
            people=6,
            table_size=3,
            capacities=[3, 3],
            left=factors,
            right=factors,
            organisations=[0] * 6,
            rounds_left=2,
        )
    )
