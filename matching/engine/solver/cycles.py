"""Exchanges around many tables at once, which single swaps reach only by passing through worse."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from matching.engine.problem import Array, Plan
from matching.engine.solver.block import Block, Seats, seats_of
from matching.engine.solver.kernel import kernel
from matching.engine.solver.swaps import penalty_change


def reassign(block: Block, plan: Plan, times: int, rng: np.random.Generator) -> Plan:
    """Lift one person from every table, and put them back in the best way; so many times over."""
    tables = len(block.limits)
    plan = plan.copy()
    gains = np.empty((tables, tables))
    for _ in range(times):
        seats = seats_of(plan, tables)
        lifted = seats.members[np.arange(tables), rng.integers(seats.counts)]
        _fill_gains(block, seats, lifted, gains)
        plan[lifted[linear_sum_assignment(gains, maximize=True)[1]]] = np.arange(tables)
    return plan


@kernel
def _fill_gains(block: Block, seats: Seats, lifted: Array, gains: Array) -> None:
    """What each table would score with each lifted person, where that adds no penalty."""
    for table, leaving in enumerate(lifted):
        for home, joining in enumerate(lifted):
            gain = 0.0
            for mate in seats.members[table, : seats.counts[table]]:
                if mate != leaving:
                    gain += block.scores[mate, joining]
            barred = home != table and penalty_change(block, seats, table, leaving, joining) > 0
            gains[table, home] = -np.inf if barred else gain / (seats.counts[table] - 1)
