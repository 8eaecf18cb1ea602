"""Slider reports regrouped by slider, as arrays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from privacy.device.errors import ReportError
from privacy.device.mechanism import Mechanism
from privacy.device.reports import TOPICS, Report, mechanism_of


@dataclass(frozen=True)
class Readings:
    """The noised answers to one slider: who gave each, its bin, and the table that drew it."""

    people: NDArray[np.intp]
    bins: NDArray[np.intp]
    tables: Sequence[Mechanism]
    table_index: NDArray[np.intp]

    def per_reading(self, per_table: Sequence[float]) -> NDArray[np.float64]:
        return np.array(per_table, dtype=float)[self.table_index]


def readings_by_slider(reports: Sequence[Report | None], d: int) -> list[Readings]:
    """Split valid reports on one list of d sliders; None stands for someone who sent none."""
    tables: list[Mechanism] = []
    index_of: dict[tuple[str, int, float, int], int] = {}
    rows: defaultdict[int, list[int]] = defaultdict(list)
    for person, report in enumerate(reports):
        if report is None:
            continue
        key = (report.kind, report.mechanism, report.epsilon, report.k)
        if key not in index_of:
            if report.kind == TOPICS:
                raise ReportError("A topics report holds no slider answers.")
            index_of[key] = len(tables)
            tables.append(mechanism_of(report, d))
        for slot, output in zip(report.slots, report.bins, strict=True):
            rows[slot] += (person, output, index_of[key])
    if max(rows, default=-1) >= d:
        raise ReportError(f"A report answers slider {max(rows) + 1}, but there are only {d}.")
    columns = (np.array(rows[slot], dtype=np.intp).reshape(-1, 3).T for slot in range(d))
    return [Readings(people, bins, tables, index) for people, bins, index in columns]
