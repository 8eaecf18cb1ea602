"""Beliefs about everyone's topics given all the feedback, from two Markov chains."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from matching.engine.learning.evidence import Evidence, Floats
from matching.engine.learning.history import History
from matching.engine.learning.response import Quirks, Response, refit_response
from matching.engine.learning.sampler import Prior, State, Tally, sweep
from privacy.device.topic_line import MAX_PICKS
from privacy.inference.crowd import Crowd, Habits, breadth_log_prior, smoothed_draws

_CHAINS = 2
_WORK = 36_000_000
_FEWEST_SWEEPS, _MOST_SWEEPS = 32, 400


@dataclass(frozen=True)
class Beliefs:
    interests: Floats
    """(people, topics + areas): posterior means."""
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
    sweeps = int(np.clip(_WORK // work, _FEWEST_SWEEPS, _MOST_SWEEPS))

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
        drift = _between_strangers(final.interests) - _between_strangers(blind.interests)
        unseen_shared[hidden] = past.shared_interest(blind.interests)[hidden] + drift
        return final

    with ThreadPoolExecutor(_CHAINS) as pool:
        runs = list(pool.map(run, range(_CHAINS)))

    habits = [habits for run in runs for habits in run.habits]
    responses = [astuple(response) for run in runs for response in run.responses]
    return Beliefs(
        interests=sum(run.interests for run in runs) / _CHAINS,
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
    interests: Floats
    habits: list[Habits]
    responses: list[Response]


class _Chain:
    """Samples the topics, and refits the crowd's habits and the response after every sweep."""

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
        self.ratings, self.crowd, self.response, self.rng = ratings, crowd, response, rng
        self.likelihood = np.ascontiguousarray(evidence.likelihood, np.float32)
        self.pins = evidence.pinned.sum(axis=1)
        self.quirks = Quirks(*np.zeros((3, evidence.size)))
        self.state = self._first_state(evidence, guess[:, : len(crowd.areas)], len(past.mate))

    def run(self, past: History, sweeps: int) -> _Run:
        areas = len(self.crowd.area_share)
        interests = np.zeros((len(self.pins), len(self.crowd.areas) + areas), np.float32)
        tally, run = Tally(interests, np.zeros((areas, MAX_PICKS))), _Run(interests, [], [])
        for _ in range(sweeps):
            feedback = self.response.feedback(past, self.ratings, self.quirks)
            sweep(self._prior(), past, feedback, self.state, tally)
            if past.answered.any():
                self.response, self.quirks = refit_response(
                    self.response, self.quirks, past, self.ratings, self.state.shared, self.rng
                )
            self.crowd = replace(self.crowd, habits=self._refit_habits(tally.depth))
            run.habits.append(self.crowd.habits)
            run.responses.append(self.response)
        interests /= sweeps
        return run

    def _first_state(self, evidence: Evidence, guess: Floats, edges: int) -> State:
        people = evidence.size
        picks = np.zeros((people, MAX_PICKS), np.int64)
        cumulative = np.cumsum(guess, axis=1) + 1e-9
        for slot in range(MAX_PICKS):
            ticket = self.rng.random(people) * cumulative[:, -1]
            picks[:, slot] = (cumulative < ticket[:, None]).sum(axis=1)
        pinner, topic = np.nonzero(evidence.pinned)
        picks[pinner, np.arange(len(pinner)) - np.searchsorted(pinner, pinner)] = topic
        count = self.rng.choice(MAX_PICKS + 1, people, p=self.crowd.habits.draws)
        random = self.rng.integers(1, 2**63, 1, np.uint64)
        return State(picks, np.maximum(count, self.pins), np.zeros(edges), random)

    def _prior(self) -> Prior:
        crowd = self.crowd
        return Prior(
            areas=crowd.areas.astype(np.int64),
            popularity=crowd.popularity,
            within_area=crowd.within_area,
            area_weight=crowd.habits.breadth * crowd.area_share,
            breadth=crowd.habits.breadth,
            draws=crowd.habits.draws,
            likelihood=self.likelihood,
            pins=self.pins,
        )

    def _refit_habits(self, depth: Floats) -> Habits:
        counts = np.bincount(self.state.count, minlength=MAX_PICKS + 1)
        earlier = np.arange(MAX_PICKS)
        drew_more = len(self.state.count) - np.cumsum(counts)[:-1]
        share = np.maximum(self.crowd.area_share, 1e-12)[:, None]

        def cost(log_breadth: float) -> float:
            breadth = np.exp(log_breadth)
            fit = (depth * np.log(breadth * share + earlier)).sum()
            return drew_more @ np.log(breadth + earlier) - fit - breadth_log_prior(breadth)

        best = minimize_scalar(cost, bounds=(-2, 5), method="bounded", options={"xatol": 1e-3})
        return Habits(float(np.exp(best.x)), smoothed_draws(counts))
