"""Beliefs about everyone's topics given all the feedback, from two Markov chains."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, replace

import numpy as np
from scipy.optimize import minimize_scalar

from matching.engine.learning.evidence import Evidence, Floats
from matching.engine.learning.history import History
from matching.engine.learning.response import Response, refit_response
from matching.engine.learning.sampler import Prior, State, Tally, sweep
from privacy.device.topic_line import MAX_PICKS
from privacy.inference.crowd import Crowd, Habits, breadth_log_prior, smoothed_draws

_CHAINS = 2
_WORK = 36_000_000
_FEWEST_SWEEPS, _MOST_SWEEPS = 30, 400
_BURN_IN = 0.2


@dataclass(frozen=True)
class Beliefs:
    interests: Floats
    """(people, topics + areas): posterior means."""
    unseen_shared: Floats
    """For each edge, the shared interest to expect without its ticks and its seat's rating."""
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

    def run(rng: np.random.Generator) -> _Chain:
        chain = _Chain(evidence, past, ratings, crowd, response, guess, rng)
        chain.run(round(sweeps * _BURN_IN))
        chain.forget()
        chain.run(sweeps - round(sweeps * _BURN_IN))
        return chain

    with ThreadPoolExecutor(_CHAINS) as pool:
        chains = list(pool.map(run, np.random.default_rng(seed).spawn(_CHAINS)))

    interests, shared, weight, _ = map(sum, zip(*(chain.tally for chain in chains), strict=True))
    habits = [habits for chain in chains for habits in chain.habits]
    responses = [astuple(response) for chain in chains for response in chain.responses]
    return Beliefs(
        interests=interests / len(responses),
        unseen_shared=shared / weight,
        habits=Habits(
            breadth=float(np.mean([each.breadth for each in habits])),
            draws=np.mean([each.draws for each in habits], axis=0),
        ),
        response=Response(*np.mean(responses, axis=0).tolist()),
    )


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
        self.past, self.ratings, self.crowd, self.rng = past, ratings, crowd, rng
        self.likelihood = np.ascontiguousarray(evidence.likelihood, np.float32)
        self.pins = evidence.pinned.sum(axis=1)
        self.habits, self.responses = [crowd.habits], [response]
        self.leniency = np.zeros(evidence.size)
        self.state = self._first_state(evidence, guess[:, : len(crowd.areas)])
        self.tally = Tally(
            interests=np.zeros(guess.shape, np.float32),
            unseen_shared=np.zeros(len(past.mate)),
            unseen_weight=np.zeros(len(past.mate)),
            depth=np.zeros((len(crowd.area_share), MAX_PICKS)),
        )
        self.response = response

    def run(self, sweeps: int) -> None:
        for _ in range(sweeps):
            feedback = self.response.feedback(self.past, self.ratings, self.leniency)
            sweep(self._prior(), self.past, feedback, self.state, self.tally)
            self.response, self.leniency = refit_response(
                self.response, self.past, self.ratings, self.state.shared, self.rng
            )
            self.crowd = replace(self.crowd, habits=self._refit_habits())
            self.habits.append(self.crowd.habits)
            self.responses.append(self.response)

    def forget(self) -> None:
        self.habits, self.responses = [], []
        for sums in self.tally:
            sums[:] = 0

    def _first_state(self, evidence: Evidence, guess: Floats) -> State:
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
        return State(picks, np.maximum(count, self.pins), np.zeros(len(self.past.mate)), random)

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

    def _refit_habits(self) -> Habits:
        counts = np.bincount(self.state.count, minlength=MAX_PICKS + 1)
        earlier = np.arange(MAX_PICKS)
        drew_more = len(self.state.count) - np.cumsum(counts)[:-1]
        share = np.maximum(self.crowd.area_share, 1e-12)[:, None]

        def cost(log_breadth: float) -> float:
            breadth = np.exp(log_breadth)
            fit = (self.tally.depth * np.log(breadth * share + earlier)).sum()
            return drew_more @ np.log(breadth + earlier) - fit - breadth_log_prior(breadth)

        best = minimize_scalar(cost, bounds=(-2, 5), method="bounded", options={"xatol": 1e-3})
        return Habits(float(np.exp(best.x)), smoothed_draws(counts))
