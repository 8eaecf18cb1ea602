"""Sort a large event's tables into blocks whose people have most to offer each other."""

import numpy as np
from scipy.sparse import csr_array

from matching.engine.problem import NO_SEAT, Array, Plan, Problem

SAMPLE = 400
MOST_TASTES = 64
CLUSTERING_STEPS, BALANCING_STEPS = 4, 6


def tastes_of(problem: Problem, rng: np.random.Generator) -> Array:
    """Coordinates in which people who score well together lie close.

    They are the leading eigenvectors of the score matrix, extended from a sample of its columns.
    Negative eigenvalues stand for opposites that attract, whom a block must not part.
    """
    sample = rng.choice(problem.people, SAMPLE, replace=False)
    left, right = problem.left[sample], problem.right[sample]
    left, right = left - left.mean(axis=0), right - right.mean(axis=0)
    values, vectors = np.linalg.eigh(left @ right.T + right @ left.T)
    leading = np.flatnonzero(values > 1e-4 * np.abs(values).max())[-MOST_TASTES:]
    axes = vectors[:, leading] / np.sqrt(values[leading])
    tastes = problem.left @ (right.T @ axes) + problem.right @ (left.T @ axes)
    return tastes - tastes.mean(axis=0)


def similar_tables(
    plan: Plan, tables: Array, tastes: Array, blocks: int, rng: np.random.Generator
) -> list[Array]:
    """About this many groups of tables, by spherical k-means from a fresh random start."""
    seated = np.flatnonzero(plan != NO_SEAT)
    points = _directions(_sums(tastes[seated], plan[seated], plan.max() + 1)[tables])
    centres = points[rng.choice(len(points), blocks, replace=False)]
    fair_share = len(tables) / blocks
    prices = np.zeros(blocks, dtype=np.float32)
    for _ in range(CLUSTERING_STEPS):
        closeness = points @ centres.T
        for _ in range(BALANCING_STEPS):
            labels = (closeness - prices).argmax(axis=1)
            prices += 0.05 * np.log(np.bincount(labels, minlength=blocks) / fair_share + 0.02)
        centres = _directions(_sums(points, labels, blocks))
    groups = [rng.permutation(tables[labels == label]) for label in np.unique(labels)]
    return [
        part
        for group in groups
        for part in np.array_split(group, max(1, round(len(group) / fair_share)))
    ]


def _sums(rows: Array, labels: Array, count: int) -> Array:
    ones = np.ones(len(rows), dtype=np.float32)
    return csr_array((ones, (labels, np.arange(len(rows)))), shape=(count, len(rows))) @ rows


def _directions(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + np.float32(1e-30))
