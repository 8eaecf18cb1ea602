"""Turn what has been learned into the solver's pair scores."""

from collections.abc import Callable

import numpy as np
from sklearn.utils.extmath import randomized_svd

from matching.engine.learning.cards import read_traits, term_factors
from matching.engine.learning.evidence import Evidence, Floats, Integers
from matching.engine.learning.model import Model, PersonState
from matching.engine.learning.parameters import Parameters
from matching.engine.learning.people import current_interests, stored_offsets
from privacy.inference.crowd import fit_crowd

# Shared interest still breaks ties when ratings say that it does not matter.
_LEAST_TRUST = 0.5
# More than this lifts the last round of six only at a cost to the mean of all of them.
_CURIOSITY = 6.5
_MOST_CLARITY = 3
_PRIORITY_PER_POINT = 0.5
_FACTOR_CELLS, _FEWEST_FACTORS = 1_000_000, 48
_BLOCK = 2000


def pair_factors(
    evidence: Evidence,
    model: Model | None,
    people: PersonState | None,
    present: Integers,
    rounds_left: int | None,
    seed: int,
    mixed: bool = False,
) -> tuple[Floats, Floats]:
    """Factors for those present: a pair scores left[i]·right[j] + left[j]·right[i] rating points.

    `rounds_left` counts this round. Scores are relative: a constant for each person is left out.
    """
    if not len(present):
        return np.zeros((0, 0), np.float32), np.zeros((0, 0), np.float32)
    evidence, parameters = evidence.with_a_topic(), Parameters.of(model)
    regressor = parameters.regressor
    crowd = fit_crowd(evidence.areas, evidence.likelihood, evidence.pinned, parameters.habits)
    trust = max(regressor.trust, _LEAST_TRUST) * (-1 if mixed else 1)
    curiosity = 0 if mixed or people is None else _curiosity(rounds_left)

    sample = present[:: 1 + len(present) // _BLOCK]
    typical = current_interests(evidence, crowd, people, sample).mean
    usual_clarity = (typical**2).sum(axis=1).mean()

    def interest_factors(chosen: Integers) -> tuple[Floats, Floats]:
        interests, doubts = current_interests(evidence, crowd, people, chosen)
        if not curiosity:
            return interests, interests
        # A meeting teaches most about i when i's areas are in doubt just where j's are clear.
        areas, squares = slice(len(crowd.areas), None), interests**2
        clarity = (squares.sum(axis=1, keepdims=True) / usual_clarity).clip(0, _MOST_CLARITY)
        lessons = 2 * squares[:, areas] * clarity**2
        return np.hstack([interests, doubts[:, areas] * curiosity]), np.hstack([interests, lessons])

    left, right = _compressed(interest_factors, present, sample, seed)
    raters, mates = term_factors(read_traits(evidence), regressor.terms)
    leniency, appeal = stored_offsets(people, evidence.size)
    priority = _priority(evidence, leniency)[present, None]
    left = np.hstack([left * trust, raters[present] * regressor.weights]) * priority
    left = np.hstack([left, priority - priority.mean()], dtype=np.float32)
    return left, np.hstack([right, mates[present], appeal[present, None]], dtype=np.float32)


def _curiosity(rounds_left: int | None) -> float:
    """What a meeting teaches is of no use after the last round, which any round might be."""
    if rounds_left is None:
        return _CURIOSITY / 2
    return _CURIOSITY if rounds_left > 1 else 0


def _priority(evidence: Evidence, leniency: Floats) -> Floats:
    """More than 1 for those whose tables were rated below the room's, allowing for leniency."""
    rated = evidence.meetings.rating > 0
    if not rated.any():
        return np.ones(evidence.size)
    rater = evidence.meetings.person[rated]
    ratings = evidence.meetings.rating[rated] - leniency[rater]
    # The two imagined average tables keep one bad rating from counting for too much.
    answers = np.bincount(rater, minlength=evidence.size) + 2
    shortfall = np.bincount(rater, ratings.mean() - ratings, evidence.size) / answers
    return 1 + _PRIORITY_PER_POINT * shortfall.clip(0, 1)


def _compressed(
    factors: Callable[[Integers], tuple[Floats, Floats]],
    present: Integers,
    sample: Integers,
    seed: int,
) -> tuple[Floats, Floats]:
    """Centred factors, in fewer columns for a larger room, made a block of people at a time."""
    left, right = factors(sample)
    left_mean, right_mean = left.mean(axis=0), right.mean(axis=0)
    width = min(max(_FACTOR_CELLS // len(present), _FEWEST_FACTORS), len(present))
    basis = None
    if width < right.shape[1]:
        basis = randomized_svd(right - right_mean, width, n_iter=1, random_state=seed % 2**32)[2].T

    def project(block: Floats) -> Floats:
        return block if basis is None else block @ basis

    lefts, rights = [], []
    for start in range(0, len(present), _BLOCK):
        left, right = factors(present[start : start + _BLOCK])
        lefts.append(project(left - left_mean))
        rights.append(project(right - right_mean))
    return np.vstack(lefts), np.vstack(rights)
