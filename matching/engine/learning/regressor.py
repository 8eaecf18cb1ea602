"""The rating regressor.

rating = base + the rater's leniency + the mean over table-mates of
         (trust × expected shared interest + terms from the two cards + the mate's appeal)
"""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.linear_model import Ridge

from matching.engine.learning.cards import Term, candidate_terms
from matching.engine.learning.evidence import Floats
from matching.engine.learning.response import RATING_SLOPE
from matching.engine.learning.seats import Seats

_FEWEST_RATINGS = 8
_MOST_TERMS = 12
_FOLDS = 4
_IMAGINED_PAIRS = 20
_LEAST_VARIANCE = 1e-3
_PLAIN_BLEND = np.array([1.0, 1.0, 0.0])


@dataclass(frozen=True)
class Regressor:
    base: float = 3.0
    trust: float = RATING_SLOPE[0]
    terms: list[Term] = field(default_factory=list)
    weights: Floats = field(default_factory=lambda: np.zeros(0))
    leniency_ratio: float = 0.3
    appeal_ratio: float = 0.1
    """The variances of the two offsets, over that of the noise."""
    blend: Floats = field(default_factory=_PLAIN_BLEND.copy)
    """The weights of the ratings that someone gave, the ratings they got and the ticks they got."""

    def from_cards(self, seats: Seats) -> Floats:
        return seats.features(self.terms) @ self.weights

    def without_offsets(self, seats: Seats) -> Floats:
        return self.base + self.trust * seats.interest + self.from_cards(seats)

    def predict(self, seats: Seats, leniency: Floats, appeal: Floats) -> Floats:
        return self.without_offsets(seats) + leniency[seats.person] + seats.mates @ appeal

    def offsets(self, seats: Seats) -> tuple[Floats, Floats]:
        """Everyone's leniency and appeal, shrunk towards zero."""
        given, received, ticked = self.blend[:, None] * _reputations(self, seats)
        return given, received + ticked


def fit_regressor(seats: Seats) -> Regressor:
    if len(seats.rating) < _FEWEST_RATINGS:
        return Regressor()
    draft = _fit_ratios(Regressor(trust=0), seats)
    draft = _fit_weights(draft, [], seats)
    residuals = seats.rating - draft.predict(seats, *draft.offsets(seats))
    draft = _fit_weights(draft, _clear_terms(seats, residuals), seats)
    return _fit_blend(_fit_ratios(draft, seats), seats)


def _ridge(draft: Regressor, seats: Seats, features: Floats, residuals: Floats) -> list[Floats]:
    """Weights for the features, leniencies and appeals. A column's scale acts as its prior."""
    blocks = csr_array(features), seats.raters(), seats.mates
    scales = 1.0, draft.leniency_ratio**0.5, draft.appeal_ratio**0.5
    scaled = [block * scale for block, scale in zip(blocks, scales, strict=True)]
    design = hstack(scaled, format="csr", dtype=np.float64)
    fitted = Ridge(fit_intercept=False, solver="lsqr", tol=1e-5).fit(design, residuals).coef_
    weights = np.split(fitted, np.cumsum([block.shape[1] for block in blocks[:-1]]))
    return [weight * scale for weight, scale in zip(weights, scales, strict=True)]


def _reputations(draft: Regressor, seats: Seats) -> Floats:
    """(3, people): what `Regressor.blend` weighs."""
    if not len(seats.rating):
        return np.zeros((3, seats.mates.shape[1]))
    residuals = seats.rating - draft.without_offsets(seats)
    _, given, received = _ridge(draft, seats, seats.features([]), residuals)
    return np.array([given, received, seats.popularity()])


def _fit_weights(draft: Regressor, terms: list[Term], seats: Seats) -> Regressor:
    """Fit beside the offsets, so that liking a popular person is not put down to interests."""
    usual_trust, doubt = RATING_SLOPE
    features = np.column_stack([seats.interest, seats.features(terms)])
    means = features.mean(axis=0)
    scales = np.r_[doubt, np.ones(len(terms))] / _variance(seats.rating) ** 0.5
    residuals = seats.rating - usual_trust * seats.interest
    weights, _, _ = _ridge(draft, seats, (features - means) * scales, residuals - residuals.mean())
    weights *= scales
    weights[0] += usual_trust
    base = float(seats.rating.mean() - means @ weights)
    return replace(draft, base=base, trust=float(weights[0]), terms=terms, weights=weights[1:])


def _clear_terms(seats: Seats, residuals: Floats) -> list[Term]:
    """Add terms one by one, while each explains far more than the best of so many would by luck.

    The solver exploits whatever it is given, so a term that is only noise costs good tables.
    """
    terms = candidate_terms(seats.traits)
    features = seats.features(terms)
    features -= features.mean(axis=0)
    features /= np.maximum(np.linalg.norm(features, axis=0), 1e-3)
    gram, fit = features.T @ features, features.T @ residuals.astype(features.dtype)
    luck = (2 * np.log(len(terms)) + 8) * _variance(residuals)
    chosen: list[Term] = []
    while len(chosen) < _MOST_TERMS:
        explained = fit**2 / np.maximum(gram.diagonal(), 1e-3)
        best = explained.argmax()
        if explained[best] <= luck:
            break
        chosen.append(terms[best])
        overlap = gram[best] / gram[best, best]
        gram, fit = gram - np.outer(overlap, gram[best]), fit - overlap * fit[best]
    return chosen


def _fit_ratios(draft: Regressor, seats: Seats) -> Regressor:
    """By moments: an offset's variance is the covariance of the residuals that share it."""
    residuals = seats.rating - draft.without_offsets(seats)
    residuals -= residuals.mean()

    def shared_variance(design: csr_array) -> float:
        own = design.power(2).sum(axis=1)
        covariance = ((design.T @ residuals) ** 2).sum() - own @ residuals**2
        pairs = (design.T @ design).power(2).sum() - own @ own
        return max(float(covariance / (pairs + _IMAGINED_PAIRS)), 0.0)

    leniency, appeal = shared_variance(seats.raters()), shared_variance(seats.mates)
    total, dilution = _variance(residuals), float(seats.mates.power(2).sum(axis=1).mean())
    noise = max(total - leniency - appeal * dilution, total / 4)
    return replace(draft, leniency_ratio=leniency / noise, appeal_ratio=appeal / noise)


def _fit_blend(draft: Regressor, seats: Seats) -> Regressor:
    """By cross-validation: a seat's own ticks would give its rating away."""
    fold = np.arange(len(seats.rating)) % _FOLDS
    features = np.zeros((len(fold), len(_PLAIN_BLEND)))
    for number in range(_FOLDS):
        given, received, ticked = _reputations(draft, seats.only(fold != number))
        rest = seats.only(fold == number)
        features[fold == number] = np.c_[given[rest.person], rest.mates @ np.c_[received, ticked]]
    residuals = seats.rating - draft.without_offsets(seats) - features @ _PLAIN_BLEND
    # Ticks received may take over some of what was put down to interests.
    ridge = Ridge().fit(np.c_[seats.interest, features], residuals)
    base, trust = draft.base + float(ridge.intercept_), draft.trust + float(ridge.coef_[0])
    return replace(draft, base=base, trust=trust, blend=_PLAIN_BLEND + ridge.coef_[1:])


def _variance(values: Floats) -> float:
    return max(float(values.var()), _LEAST_VARIANCE)
