"""How much better Seren's tables were rated than those seated at random.

Tables are what is assigned at random, and table-mates rate alike, so each table counts once.
"""

import math
from collections.abc import Sequence
from statistics import fmean, variance

from scipy.special import stdtrit

_WIDEST_VARIANCE = 4  # Of any values from 1 to 5; it stands in where one table gives no estimate.


def describe_arm(table_means: Sequence[float]) -> dict[str, float]:
    spread = variance(table_means) if len(table_means) > 1 else _WIDEST_VARIANCE
    return {"mean": fmean(table_means), "variance": spread, "tables": len(table_means)}


def lift_between(matched: dict[str, float], at_random: dict[str, float]) -> dict[str, float]:
    """The difference in rating points, with Welch's 95% interval rounded outwards."""
    errors = [arm["variance"] / arm["tables"] for arm in (matched, at_random)]
    spread = sum(
        error**2 / max(arm["tables"] - 1, 1)
        for error, arm in zip(errors, (matched, at_random), strict=True)
    )
    margin = stdtrit(sum(errors) ** 2 / spread, 0.975) * math.sqrt(sum(errors)) if spread else 0
    lift = matched["mean"] - at_random["mean"]
    return {
        "lift": round(lift, 1),
        "low": math.floor(10 * (lift - margin)) / 10,
        "high": math.ceil(10 * (lift + margin)) / 10,
    }
