"""The event's topic tree, laid out by construction: at once, and without torch."""

import numpy as np

from recsys.hyperbolic.data import Array
from seren.core.formats.topic_trees import LEVEL_SEPARATOR

MAP_RADIUS = 0.86
MAP_STAGGER = 0.12


def exact_directions(areas: list[str]) -> Array:
    """A unit vector for each topic, given an axis for every area and then for every topic.

    A topic leans equally along its own axis and those of the areas above it, so the angle between
    two topics says how much of their paths they share.
    """
    paths = [_prefixes(area) for area in areas]
    inner = dict.fromkeys(area for path in paths for area in path)
    axes = {area: axis for axis, area in enumerate(inner)}
    directions = np.zeros((len(areas), len(axes) + len(areas)))
    for topic, path in enumerate(paths):
        directions[topic, [len(axes) + topic, *(axes[area] for area in path)]] = 1
    return _unit(directions)


def fold(directions: Array, dimensions: int) -> Array:
    """Fit unit vectors into fewer dimensions. Axes stay at right angles while those last."""
    axes = directions.shape[1]
    blocks = np.random.default_rng(0).normal(size=(axes // dimensions + 1, dimensions, dimensions))
    return _unit(directions @ np.linalg.qr(blocks).Q.reshape(-1, dimensions)[:axes])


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


def _unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
