"""How each pair of communities gets on. A pairing is (a, b) with a ≤ b."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from seren.insights.communities import parafac
from seren.insights.communities.encounters import Encounters
from seren.insights.communities.mapping import NO_COMMUNITY

Pairing = tuple[int, int]
LOWEST, HIGHEST = 1, 5


@dataclass(frozen=True)
class Verdict:
    rating: float
    rows: np.ndarray
    """The rated encounters that it rests on."""


def rate_pairings(
    encounters: Encounters, labels: np.ndarray, crowd: int, seed: int
) -> dict[Pairing, Verdict]:
    """The mean rating of each pairing that `crowd` people rated, with skipped ratings filled in.

    Other pairings are dropped before anything is fitted, so their ratings can reach no figure.
    """
    count, person, rated = labels.max() + 1, encounters.person, encounters.rating > 0
    low, high = np.sort([labels[person], labels[encounters.mate]], axis=0)
    codes = np.where(low == NO_COMMUNITY, -1, low * count + high)
    broad = [
        code
        for code in np.unique(codes[codes >= 0]).tolist()
        if len(np.unique(person[rated & (codes == code)])) >= crowd
    ]
    if not broad:
        return {}
    known, skipped = np.isin(codes, broad) & rated, np.isin(codes, broad) & ~rated
    cells = np.column_stack([person, codes, encounters.round])
    shape = (encounters.people, count**2, encounters.round.max() + 1)
    ratings = encounters.rating.astype(float)
    model = parafac.fit(cells[known], ratings[known], shape, seed)
    ratings[skipped] = model.predict(cells[skipped]).clip(LOWEST, HIGHEST)
    return {
        divmod(code, int(count)): Verdict(
            _mean_of_people(person[codes == code], ratings[codes == code]),
            np.flatnonzero(rated & (codes == code)),
        )
        for code in broad
    }


def fill_pairings(shown: Mapping[Pairing, float], count: int, seed: int) -> np.ndarray:
    """A symmetric matrix of all ratings, estimated from those shown and from nothing else."""
    if not shown:
        return np.full((count, count), np.nan)
    ratings = np.full((count, count), np.nan)
    for (a, b), rating in shown.items():
        ratings[a, b] = ratings[b, a] = rating
    row, column = np.indices(ratings.shape)
    # The third mode lets people get on better within their community than outside it.
    cells, known = np.stack([row, column, row == column], axis=-1), ~np.isnan(ratings)
    model = parafac.fit(cells[known], ratings[known], (count, count, 2), seed)
    estimates = model.predict(cells.reshape(-1, 3)).reshape(count, count)
    return np.where(known, ratings, ((estimates + estimates.T) / 2).clip(LOWEST, HIGHEST))


def contact(encounters: Encounters, labels: np.ndarray) -> np.ndarray:
    """How often each pairing shared a table, where random seating would give 1."""
    ends = labels[np.stack([encounters.person, encounters.mate])]
    met = np.zeros((labels.max() + 1,) * 2)
    np.add.at(met, tuple(ends[:, (ends != NO_COMMUNITY).all(axis=0)]), 1)
    return met * met.sum() / np.outer(met.sum(axis=0), met.sum(axis=0)).clip(1)


def _mean_of_people(person: np.ndarray, ratings: np.ndarray) -> float:
    """Everyone counts once, so that a keen rater cannot make up most of a figure."""
    _, own = np.unique(person, return_inverse=True)
    return float(np.mean(np.bincount(own, ratings) / np.bincount(own)))
