"""Intervals over the seeds, the targets, and the printed tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import stats

from benchmarks.federation.measuring import STRATEGIES, Figures

SMALLEST_GAP = 0.01
GAP_TO_CLOSE = 0.8
MOST_BELOW_CENTRAL = 0.015


def summarise(seeds: Sequence[Figures]) -> dict[str, Any]:
    """Each figure's mean, and its 95% interval by Student's t."""

    def interval(values: list[float]) -> dict[str, float]:
        mean = float(np.mean(values))
        margin = float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))
        return {"mean": mean, "low": mean - margin, "high": mean + margin}

    return {
        row: {name: interval([figures[row][name] for figures in seeds]) for name in names}
        for row, names in seeds[0].items()
    }


def targets(data: str, table: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Judged on the mean AUCs without noise."""
    auc = {row: figures["auc"]["mean"] for row, figures in table.items()}

    def target(what: str, measured: float, least: float) -> dict[str, Any]:
        met = measured >= least
        return {"data": data, "what": what, "measured": measured, "at_least": least, "met": met}

    if (gap := auc["central"] - auc["local"]) >= SMALLEST_GAP:
        closed = (max(auc[name] for name in STRATEGIES) - auc["local"]) / gap
        yield target("share of the gap that the best strategy closes", closed, GAP_TO_CLOSE)
    for name in STRATEGIES:
        yield target(f"{name} minus central", auc[name] - auc["central"], -MOST_BELOW_CENTRAL)


def lines(report: Mapping[str, Any]) -> Iterator[str]:
    for data, table in report["results"].items():
        names = list(next(iter(table.values())))
        yield f"\n{data}\n\n| | {' | '.join(names)} |\n|{' --- |' * (len(names) + 1)}"
        for row, figures in table.items():
            cells = (f"{f['mean']:.3f} ± {f['high'] - f['mean']:.3f}" for f in figures.values())
            yield f"| {row} | {' | '.join(cells)} |"
    yield ""
    for t in report["targets"]:
        verdict = "met" if t["met"] else "MISSED"
        yield f"{t['data']}: {t['what']} is {t['measured']:.3f}, target {t['at_least']}: {verdict}"
