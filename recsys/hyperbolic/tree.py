"""The event's topic tree, laid out by construction: at once, and without torch."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recsys.hyperbolic.data import LEVEL_SEPARATOR, Array

MAP_RADIUS = 0.86
MAP_STAGGER = 0.12


@dataclass(frozen=True)
class Tree:
    """`lineage[node, other]` is 1 where `other` is the node itself or an area above it.

    The topics come first, then the areas. The root is left out: it is the origin.
    """

    lineage: Array
    topic_count: int

    @classmethod
    def from_areas(cls, areas: list[str]) -> Self:
        paths = [_prefixes(area) for area in areas]
        inner = dict.fromkeys(prefix for path in paths for prefix in path)
        rows = {area: row for row, area in enumerate(inner, start=len(areas))}
        lineage = np.eye(len(areas) + len(rows))
        for node, path in enumerate(paths + [_prefixes(area) for area in rows]):
            lineage[node, [rows[area] for area in path]] = 1
        return cls(lineage, len(areas))

    def place(self, dimensions: int, radius: float) -> Array:
        """Every node adds a direction of its own to its parent's; topics end up at `radius`.

        The directions are at right angles for as long as the dimensions last, the areas' first.
        """
        nodes = len(self.lineage)
        blocks = np.random.default_rng(0).normal(size=(nodes // dimensions + 1, *[dimensions] * 2))
        directions = np.linalg.qr(blocks).Q.reshape(-1, dimensions)[:nodes][::-1]
        points = self.lineage @ directions
        topics = points[: self.topic_count]
        topics /= np.linalg.norm(topics, axis=1, keepdims=True)
        points[self.topic_count :] /= np.sqrt(self.lineage.sum(axis=1).max(initial=1))
        return radius * points


def draw_disc(areas: list[str]) -> Array:
    """The topics on the unit Poincaré disc: a wedge for each area, and a gap between wedges."""
    if not areas:
        return np.zeros((0, 2))
    paths = [_prefixes(area) for area in areas]
    first_seen: dict[str, int] = {}
    keys = [[first_seen.setdefault(area, at) for area in path] for at, path in enumerate(paths)]
    order = sorted(range(len(areas)), key=lambda topic: [*keys[topic], topic])
    steps = [
        1 + len(set(paths[topic]) ^ set(paths[before])) / 2
        for topic, before in zip(order, np.roll(order, 1), strict=True)
    ]
    angles = 2 * np.pi * np.cumsum(steps) / sum(steps)
    # Alternate rings keep neighbours apart on a phone's screen.
    radii = MAP_RADIUS - MAP_STAGGER * (np.arange(len(areas)) % 2)
    disc = np.empty((len(areas), 2))
    disc[order] = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return disc


def _prefixes(area: str) -> list[str]:
    levels = area.split(LEVEL_SEPARATOR) if area else []
    return [LEVEL_SEPARATOR.join(levels[: depth + 1]) for depth in range(len(levels))]
