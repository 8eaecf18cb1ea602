"""What the quadratic critic measures of each person, and how a crowd is read from a noisy sum."""

import numpy as np
from numpy.typing import NDArray

from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.federated_topics import Moments, TopicTable

Floats = NDArray[np.float64]

CLIP = 1.0
# How a person's squared norm, and so the privacy budget, is divided.
LENGTH_PART, TOPICS_PART, PAIRS_PART = 0.05, 0.25, 0.7
RELATEDNESS = 0.6
"""How far pairs are expected to stray from chance, before any are seen."""
AREA_PART = 0.5
"""How much of that the topics of one area are expected to have in common."""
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
    lengths = _lengths(flags[table.lengths], noise)
    popularity = _popularity(flags[table.topics], noise)
    picks = np.arange(1, len(lengths) + 1)
    couples = picks * (picks - 1)

    chance = np.outer(popularity, popularity) - np.diag(popularity**2)
    together = chance / chance.sum()
    # What the pairs add up to follows from the topics' sum, which has far less noise.
    people = flags[table.topics].sum() / (np.sqrt(TOPICS_PART * picks) @ lengths)
    if (total := people * np.sqrt(PAIRS_PART * couples) @ lengths) > 0:
        excess = (pairs + pairs.T) / (2 * total) - together
        np.fill_diagonal(excess, 0)
        together += _denoised(excess, popularity, table.areas, noise / np.sqrt(2) / total)

    shares = (popularity * (lengths @ picks)).clip(0, 1)
    covariance = together.clip(0) * (lengths @ couples) - np.outer(shares, shares)
    return Moments(np.concatenate([lengths, shares], dtype="f4"), covariance.astype("f4"))


def _lengths(counts: Floats, noise: float) -> Floats:
    """Each length's share of the people. Those that do not stand out of the noise get none."""
    counts = np.where(counts >= min(2 * noise, counts.max()), counts.clip(_TINY), 0)
    return counts / counts.sum()


def _popularity(counts: Floats, noise: float) -> Floats:
    """Each topic's share of all picks, drawn towards the mean as far as noise explains the rest."""
    trust = max(0, 1 - noise**2 / (counts.var() + _TINY**2))
    counts = (counts.mean() + trust * (counts - counts.mean())).clip(noise / 4)
    return counts / counts.sum()


def _denoised(excess: Floats, popularity: Floats, areas: NDArray[np.intp], noise: float) -> Floats:
    """The posterior mean, if the pairs' true excess over chance is normal with covariance K ⊗ K.

    K expects more of popular topics, and the like of an area's topics. In its eigenbasis the
    cells are independent, so each is shrunk by itself.
    """
    size = popularity**0.75 / len(areas) ** 0.125
    alike = AREA_PART * (areas[:, None] == areas) + (1 - AREA_PART) * np.eye(len(areas))
    values, basis = np.linalg.eigh(RELATEDNESS * np.outer(size, size) * alike)
    signal = np.outer(values, values).clip(0)
    return basis @ (basis.T @ excess @ basis * signal / (signal + noise**2)) @ basis.T
