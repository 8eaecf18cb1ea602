"""Counts of people, made safe to show beside their totals. An empty cell counts as a small one."""

from collections.abc import Hashable, Mapping
from typing import Generic, NamedTuple, TypeVar

CROWD = 10
"""An aggregate covers at least this many people, and moves only when as many have changed it."""

Label = TypeVar("Label", bound=Hashable)


class Group(NamedTuple, Generic[Label]):
    labels: tuple[Label, ...]
    people: int


def merge_small(counts: Mapping[Label, int]) -> list[Group[Label]]:
    """One-way counts, with the small ones pooled in a last group that is itself a crowd.

    {"a": 40, "b": 12, "c": 3} gives a: 40 and (b, c): 15. Under CROWD in all, it gives nothing.
    """
    if sum(counts.values()) < CROWD:
        return []
    pool = {label for label, people in counts.items() if people < CROWD}
    if pool and sum(counts[label] for label in pool) < CROWD:
        pool.add(min((label for label in counts if label not in pool), key=counts.__getitem__))
    groups = [Group((label,), people) for label, people in counts.items() if label not in pool]
    pooled = tuple(label for label in counts if label in pool)
    return [*groups, Group(pooled, sum(counts[label] for label in pool))] if pool else groups
