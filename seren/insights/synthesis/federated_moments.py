"""What the quadratic critic measures of each person, and how a crowd is read from a noisy sum."""

import numpy as np
from numpy.typing import NDArray

from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.federated_topics import Moments, TopicTable

Floats = NDArray[np.float64]

CLIP = 1.0
# How a person's squared norm, and so the privacy budget, is divided.
LENGTH_PART, TOPICS_PART, PAIRS_PART = 0.05, 0.25, 0.7
AREA_LIFT = 0.5
"""By what share of chance two areas' topics are expected to occur together more or less often."""
_TINY = 1e-9


def summed_features(table: TopicTable, encoded: Array) -> Floats:
    """The flags, then the matrix of pairs. Each row adds a vector of norm at most CLIP."""
    lengths, topics = encoded[:, table.lengths].astype(float), encoded[:, table.topics]
    picks = topics.sum(axis=1, dtype=float)
    pairs = topics.T * np.sqrt(PAIRS_PART / (picks * (picks - 1)).clip(1)) @ topics
    np.fill_diagonal(pairs, 0)
    singles = np.sqrt(TOPICS_PART / picks) @ topics
    return np.concatenate([np.sqrt(LENGTH_PART) * lengths.sum(axis=0), singles, pairs.ravel()])


def estimate(table: TopicTable, features: Array) -> Moments:
    """From any multiple of `summed_features`, with or without noise. All zeros give a flat guess.

    The true pairs are symmetric, so the matrix's asymmetry tells how much noise there is.
    """
    flags, pairs = np.split(features.astype(float), [table.schema.width])
    pairs = pairs.reshape(len(table.tree), -1)
    noise = np.sqrt(np.square(pairs - pairs.T).sum() / (2 * (pairs.size - len(pairs)))) + _TINY
    lengths = flags[table.lengths]
    lengths = np.where(lengths >= min(2 * noise, lengths.max()), lengths.clip(_TINY), 0)
    lengths /= lengths.sum()
    picks = np.arange(1, len(lengths) + 1)
    popularity = _popularity(flags[table.topics], noise)
    shares = (popularity * (lengths @ picks)).clip(0, 1)

    chance = np.outer(popularity, popularity)
    np.fill_diagonal(chance, 0)
    chance /= chance.sum()
    # The sum of all pairs is noisier than that of the topics, from which it follows.
    total = flags[table.topics].sum() / (np.sqrt(TOPICS_PART * picks) @ lengths)
    total = max(total * np.sqrt(PAIRS_PART * picks * (picks - 1)) @ lengths, _TINY)
    excess = (pairs + pairs.T) / 2 / total - chance
    np.fill_diagonal(excess, 0)
    together = chance + _denoised(excess, chance, table.areas, noise / np.sqrt(2) / total) * (
        total > _TINY
    )
    covariance = together.clip(0) * (lengths @ (picks * (picks - 1))) - np.outer(shares, shares)
    return Moments(np.concatenate([lengths, shares], dtype=np.float32), covariance.astype("f4"))


def _popularity(counts: Floats, noise: float) -> Floats:
    """Each topic's share of all picks, drawn towards the mean as far as noise explains the rest."""
    trust = max(0, 1 - noise**2 / (counts.var() + _TINY**2))
    counts = (counts.mean() + trust * (counts - counts.mean())).clip(noise / 4)
    return counts / counts.sum()


def _denoised(excess: Floats, chance: Floats, areas: NDArray[np.intp], noise: float) -> Floats:
    """A ridge estimate for each pair of areas, plus what stands out of the rest's spectrum.

    Noise alone gives eigenvalues up to 2σ√n. Larger ones are shrunk as by Gavish and Donoho.
    """
    member = np.eye(areas.max() + 1)[areas]
    evidence, weight = (member.T @ matrix @ member for matrix in (excess * chance, chance**2))
    by_area = chance * (evidence / (weight + (noise / AREA_LIFT) ** 2))[np.ix_(areas, areas)]
    values, vectors = np.linalg.eigh(excess - by_area)
    shrunk = np.sign(values) * np.sqrt((values**2 - 4 * len(values) * noise**2).clip(0))
    return by_area + vectors * shrunk @ vectors.T
