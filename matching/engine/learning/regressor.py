"""The rating regressor.

rating = base + the rater's leniency + the mean over table-mates of
         (trust × expected shared interest + terms from the two cards + the mate's appeal)
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import Ridge

from matching.engine.learning.cards import Term, Traits, candidate_terms, term_factors
from matching.engine.learning.evidence import Flags, Floats
from matching.engine.learning.history import History
from matching.engine.learning.response import RATING_SLOPE, rating_slope

_FEWEST_RATINGS = 8
_MOST_TERMS = 12
_IMAGINED_PAIRS = 20
_LEAST_VARIANCE = 1e-3


@dataclass(frozen=True)
class Seats:
    """What is known about some seats before they are rated."""

    traits: Traits
    person: np.ndarray
    mates: csr_array
    interest: Floats

    @classmethod
    def of(cls, past: History, traits: Traits, shared: Floats) -> "Seats":
        return cls(traits, past.person, past.mate_shares(), past.seat_means(shared))

    def only(self, chosen: Flags) -> "Seats":
        return Seats(self.traits, self.person[chosen], self.mates[chosen], self.interest[chosen])

    def features(self, terms: list[Term]) -> Floats:
        raters, mates = term_factors(self.traits, terms)
        return raters[self.person] * (self.mates @ mates)

    def raters(self) -> csr_array:
        seats = np.arange(len(self.person) + 1)
        return csr_array((np.ones(len(self.person)), self.person, seats), shape=self.mates.shape)


@dataclass(frozen=True)
class Regressor:
    base: float = 3.0
    trust: float = RATING_SLOPE[0]
    terms: list[Term] = field(default_factory=list)
    weights: Floats = field(default_factory=lambda: np.zeros(0))
    leniency_ratio: float = 0.3
    appeal_ratio: float = 0.1
    """The variances of the two offsets, over that of the noise."""

    def from_cards(self, seats: Seats) -> Floats:
        return seats.features(self.terms) @ self.weights

    def predict(self, seats: Seats, leniency: Floats, appeal: Floats) -> Floats:
        return (self._typical(seats) + leniency[seats.person] + seats.mates @ appeal).clip(1, 5)

    def offsets(self, seats: Seats, ratings: Floats) -> tuple[Floats, Floats]:
        """Everyone's leniency and appeal, shrunk towards zero."""
        people = seats.mates.shape[1]
        if not len(ratings):
            return np.zeros(people), np.zeros(people)
        scales = np.sqrt([self.leniency_ratio, self.appeal_ratio])
        design = hstack([seats.raters() * scales[0], seats.mates * scales[1]], format="csr")
        ridge = Ridge(fit_intercept=False, solver="lsqr").fit(
            design, ratings - self._typical(seats)
        )
        return ridge.coef_[:people] * scales[0], ridge.coef_[people:] * scales[1]

    def _typical(self, seats: Seats) -> Floats:
        return self.base + self.trust * seats.interest + self.from_cards(seats)


def fit_regressor(seats: Seats, ratings: Floats) -> Regressor:
    if len(ratings) < _FEWEST_RATINGS:
        return Regressor()
    variance = max(float(ratings.var()), _LEAST_VARIANCE)
    trust = rating_slope(seats.interest, ratings, variance)
    terms = _clear_terms(seats, ratings - trust * seats.interest)
    features, weights = seats.features(terms), np.zeros(0)
    if terms:
        weights = Ridge().fit(features, ratings - trust * seats.interest).coef_.astype(np.float64)
        trust = rating_slope(seats.interest, ratings - features @ weights, variance)
    residuals = ratings - features @ weights - trust * seats.interest
    base = float(residuals.mean())
    return Regressor(base, trust, terms, weights, *_offset_ratios(seats, residuals - base))


def _clear_terms(seats: Seats, residuals: Floats) -> list[Term]:
    """Add terms one by one while each explains more than the best of so many would by luck.

    The solver exploits whatever it is given, so a term that is only noise costs good tables.
    """
    terms = candidate_terms(seats.traits)
    features = seats.features(terms)
    features -= features.mean(axis=0)
    features /= np.maximum(np.linalg.norm(features, axis=0), 1e-3)
    residuals = residuals - residuals.mean()
    gram, fit = features.T @ features, features.T @ residuals
    luck = (2 * np.log(len(terms)) + 10) * max(residuals.var(), _LEAST_VARIANCE)
    chosen: list[int] = []
    while len(chosen) < _MOST_TERMS:
        explained = fit**2 / np.maximum(gram.diagonal(), 1e-3)
        best = int(explained.argmax())
        if explained[best] <= luck:
            break
        chosen.append(best)
        overlap = gram[best] / gram[best, best]
        gram, fit = gram - np.outer(overlap, gram[best]), fit - overlap * fit[best]
    return [terms[column] for column in chosen]


def _offset_ratios(seats: Seats, residuals: Floats) -> tuple[float, float]:
    """By moments: an offset's variance is the covariance of the residuals that share it."""
    variances = []
    for design in (seats.raters(), seats.mates):
        own = design.power(2).sum(axis=1)
        covariance = ((design.T @ residuals) ** 2).sum() - own @ residuals**2
        overlap = (design.T @ design).power(2).sum() - own @ own
        variances.append(max(covariance / (overlap + _IMAGINED_PAIRS), _LEAST_VARIANCE))
    leniency, appeal = variances
    total = max(residuals.var(), _LEAST_VARIANCE)
    noise = max(total - leniency - appeal * own.mean(), total / 4)
    return float(leniency / noise), float(appeal / noise)
