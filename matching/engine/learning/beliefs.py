"""Beliefs about everyone's topics given all the feedback, from two Markov chains."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from matching.engine.learning.evidence import Evidence, Floats
from matching.engine.learning.history import History
from matching.engine.learning.response import Quirks, Response, refit_response
from matching.engine.learning.sampler import sweep
from matching.engine.learning.sampler_inputs import Prior, State
from privacy.device.topic_line import MAX_PICKS
from privacy.inference.circles import Circles
from privacy.inference.crowd import Crowd, Habits
from privacy.inference.interests import Interests

_CHAINS = 2
_WORK = 36_000_000
_FEWEST_SWEEPS, _MOST_SWEEPS = 32, 400


@dataclass(frozen=True)
class Beliefs:
    interests: Interests
    unseen_shared: Floats
    """For each seat, the mean shared interest to expect without the feedback from that table."""
    habits: Habits
    response: Response


def infer_beliefs(
    evidence: Evidence,
    past: History,
    ratings: Floats,
    crowd: Crowd,
    response: Response,
    guess: Floats,
    seed: int,
) -> Beliefs:
    """Start from the interests in `guess`. `ratings` are less what the cards explain."""
    work = evidence.size * (25 + len(crowd.areas) // 25) + len(past.mate)
    # In a small room, more sweeps than this only sharpen what little is known.
    enough = min(_MOST_SWEEPS, _FEWEST_SWEEPS + 4 * evidence.size)
    sweeps = int(np.clip(_WORK // work, _FEWEST_SWEEPS, enough))

    rngs = np.random.default_rng(seed).spawn(_CHAINS + 1)
    fold = rngs.pop().permutation(past.table.max() + 1)[past.table] % _CHAINS
    unseen_shared = np.zeros(len(past.person))

    def run(number: int) -> _Run:
        # Each chain burns in blind to some tables, and so predicts their ratings honestly.
        chain = _Chain(evidence, past, ratings, crowd, response, guess, rngs[number])
        hidden = fold == number
        chain.run(past.without(hidden), sweeps // 16)
        blind = chain.run(past.without(hidden), sweeps // 8)
        chain.run(past, sweeps // 16)
        final = chain.run(past, sweeps * 3 // 4)
        # The crowd's habits move on after the blind run, and with them what strangers share.
        guessed = blind.moments[..., 0]
        drift = _between_strangers(final.moments[..., 0]) - _between_strangers(guessed)
        unseen_shared[hidden] = past.shared_interest(guessed)[hidden] + drift
        return final

    with ThreadPoolExecutor(_CHAINS) as pool:
        runs = list(pool.map(run, range(_CHAINS)))

    habits = [habits for run in runs for habits in run.habits]
    responses = [astuple(response) for run in runs for response in run.responses]
    mean, square = np.moveaxis(reduce(np.add, (run.moments for run in runs)) / _CHAINS, -1, 0)
    return Beliefs(
        interests=Interests(mean, np.maximum(square - mean**2, 0)),
        unseen_shared=unseen_shared,
        habits=Habits(
            breadth=float(np.mean([each.breadth for each in habits])),
            draws=np.mean([each.draws for each in habits], axis=0),
        ),
        response=Response(*np.mean(responses, axis=0).tolist()),
    )


def _between_strangers(interests: Floats) -> float:
    return float((interests.mean(axis=0) ** 2).sum())


class _Run(NamedTuple):
    moments: Floats
    habits: list[Habits]
    responses: list[Response]


class _Chain:
    """Alternates between the topics, the response to them and the prior over them."""

    def __init__(
        self,
        evidence: Evidence,
        past: History,
        ratings: Floats,
        crowd: Crowd,
        response: Response,
        guess: Floats,
        rng: np.random.Generator,
    ) -> None:
        self.ratings, self.response, self.rng = ratings, response, rng
        self.nodes = guess.shape[1]
        self.likelihood = np.ascontiguousarray(evidence.likelihood, np.float32)
        self.pins = evidence.pinned.sum(axis=1)
        self.quirks = Quirks(*np.zeros((3, evidence.size)))
        self.state = _first_state(evidence, past, crowd, guess, rng)
        self.circles = Circles(crowd, self.state.picks, rng)

    def run(self, past: History, sweeps: int) -> _Run:
        moments = np.zeros((len(self.pins), self.nodes, 2), np.float32)
        run = _Run(moments, [], [])
        for _ in range(sweeps):
            feedback = self.response.feedback(past, self.ratings, self.quirks)
            sweep(self._prior(), past, feedback, self.state, moments)
            if past.answered.any():
                self.response, self.quirks = refit_response(
                    self.response, self.quirks, past, self.ratings, self.state.shared, self.rng
                )
            self.circles.resample(self.state.picks, self.state.drawn)
            run.habits.append(self.circles.habits)
            run.responses.append(self.response)
        moments /= sweeps
        return run

    def _prior(self) -> Prior:
        circles = self.circles
        return Prior(
            areas=circles.crowd.areas.astype(np.int64),
            popularity=circles.popularity,
            within_area=circles.within_area,
            area_weight=circles.habits.breadth * circles.area_share,
            breadth=circles.habits.breadth,
            draws=circles.habits.draws,
            likelihood=self.likelihood,
            pins=self.pins,
            circle=circles.circle,
        )


def _first_state(
    evidence: Evidence, past: History, crowd: Crowd, guess: Floats, rng: np.random.Generator
) -> State:
    picks = np.zeros((evidence.size, MAX_PICKS), np.int64)
    cumulative = np.cumsum(guess[:, : len(crowd.areas)], axis=1)
    for slot in range(MAX_PICKS):
        ticket = rng.random(evidence.size, np.float32) * cumulative[:, -1]
        picks[:, slot] = (cumulative < ticket[:, None]).sum(axis=1)
    pinner, topic = np.nonzero(evidence.pinned)
    picks[pinner, np.arange(len(pinner)) - np.searchsorted(pinner, pinner)] = topic
    count = rng.choice(MAX_PICKS + 1, evidence.size, p=crowd.habits.draws)
    count = np.maximum(count, evidence.pinned.sum(axis=1))
    return State(picks, count, np.zeros(len(past.mate)), rng.integers(1, 2**63, 1, np.uint64))
