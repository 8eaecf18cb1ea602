"""Fit a model, and everyone's beliefs, to all the feedback so far."""

import numpy as np

from matching.engine.learning.beliefs import infer_beliefs
from matching.engine.learning.cards import read_traits
from matching.engine.learning.evidence import Evidence, Meetings
from matching.engine.learning.history import History, index_meetings
from matching.engine.learning.model import Model, PersonState, Trained
from matching.engine.learning.parameters import Parameters
from matching.engine.learning.people import current_interests, pack_people
from matching.engine.learning.regressor import Regressor, fit_regressor
from matching.engine.learning.seats import Seats
from privacy.inference.crowd import fit_crowd

_FEWEST_HELD_OUT = 10


def train(
    evidence: Evidence, previous: Model | None, previous_people: PersonState | None, seed: int
) -> Trained:
    evidence, before = evidence.with_a_topic(), Parameters.of(previous)
    past = index_meetings(evidence.meetings, evidence.size)
    crowd = fit_crowd(evidence.areas, evidence.likelihood, evidence.pinned, before.habits)
    everyone = np.arange(evidence.size)
    if not past.answered.any():
        interests, none = current_interests(evidence, crowd, None, everyone), everyone * 0.0
        people = pack_people(evidence.areas, interests, none, none)
        return Trained(before.to_model(), people, None, None, ratings=0)

    traits = read_traits(evidence)
    from_cards = before.regressor.from_cards(Seats.of(past, traits, np.zeros(len(past.person))))
    guess = current_interests(evidence, crowd, previous_people, everyone).mean
    beliefs = infer_beliefs(
        evidence, past, past.rating - from_cards, crowd, before.response, guess, seed
    )

    seats, fitted = Seats.of(past, traits, beliefs.unseen_shared), past.answered & ~past.held_out
    regressor = fit_regressor(seats.only(fitted))
    # The stored offsets will be added to what the final beliefs predict, so they are net of that.
    hindsight = Seats.of(past, traits, past.shared_interest(beliefs.interests.mean))
    offsets = regressor.offsets(hindsight.only(past.answered))
    return Trained(
        model=Parameters(beliefs.habits, beliefs.response, regressor).to_model(),
        people=pack_people(evidence.areas, beliefs.interests, *offsets),
        error=_held_out_error(regressor, seats, past),
        previous_error=_held_out_error(before.regressor, seats, past) if previous else None,
        ratings=int(past.answered.sum()),
    )


def warm_up() -> None:
    """Compile the kernels, so that the first real job does not wait for them."""
    two = np.arange(2)
    meetings = Meetings(two, two, two * 0, two * 0, two + 3, np.array([[0, 1]]))
    likelihood, pinned = np.ones((2, 2), np.float32), np.zeros((2, 2), np.bool_)
    evidence = Evidence(
        two, likelihood, pinned, two * 0 - 1, (), two > 0, np.zeros((2, 0)), meetings
    )
    train(evidence, None, None, seed=0)


def _held_out_error(regressor: Regressor, seats: Seats, past: History) -> float | None:
    """Every version gets today's beliefs and offsets, so only its own parameters are judged."""
    fitted, tested = past.answered & ~past.held_out, past.answered & past.held_out
    if tested.sum() < _FEWEST_HELD_OUT:
        return None
    offsets = regressor.offsets(seats.only(fitted))
    misses = regressor.predict(seats.only(tested), *offsets) - past.rating[tested]
    return float(np.mean(misses**2))
