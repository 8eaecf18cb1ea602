"""A member's side: one run trains FedAvg, APFL and FedPer, and the member keeps the best."""

from copy import copy
from dataclasses import dataclass
from functools import partial

from recsys.clicks.data import Arrays, mix
from seren.federation.strategies.coordinator import misfit
from seren.federation.strategies.ledger import Ledger
from seren.federation.strategies.personal import Apfl
from seren.federation.strategies.plan import FEDPER, Learner, Plan, Update, distance

COUNT_SHARE = 0.03
FEWEST_PEOPLE = 15
"""Below this noisy count a member would add only noise, so it listens and keeps its budget."""


@dataclass(frozen=True, eq=False)
class Outcome:
    """Whole models and their held-out losses, under "local", "fedavg", "apfl" and "fedper"."""

    models: dict[str, Arrays]
    losses: dict[str, float | None]
    kept: str
    alpha: float
    """The personal model's share in APFL's mixture."""

    @property
    def weights(self) -> Arrays:
        return self.models[self.kept]


@dataclass(frozen=True, eq=False)
class _Round:
    loss: float
    shared: Arrays
    apfl: Apfl
    fedper: Arrays


class Member:
    """Call `respond` in each round that the member is asked, and `finish` once at the end."""

    def __init__(self, learner: Learner, plan: Plan, ledger: Ledger | None) -> None:
        """`ledger` is None only if this member has chosen to send without noise."""
        if plan.private != (ledger is not None):
            raise ValueError("The member and the federation disagree on whether to add noise.")
        self.learner, self.plan, self.ledger = learner, plan, ledger
        self._opening = plan.opening(learner.start)
        self._apfl = Apfl(learner)
        self._fedper = learner.start
        self._best: _Round | None = None
        self._noisy_people: int | None = None
        self._paid_rounds = 0

    def respond(self, shared: Arrays) -> Update | None:
        """None if it has too few attendees, or no budget left. Store the ledger either way."""
        model = self._whole(shared)
        loss = self.learner.loss(model)
        self._remember(shared, loss)
        self._apfl.step(model)
        if self.ledger is None:
            return self._exact_update(shared, model, loss)
        return self._noisy_update(shared, model, self.ledger)

    def finish(self, shared: Arrays) -> Outcome:
        """Nothing of this is sent. With no held-out attendees to judge by, FedAvg is kept."""
        self._remember(shared, self.learner.loss(self._whole(shared)))
        if self._best:
            shared, self._apfl, self._fedper = self._best.shared, self._best.apfl, self._best.fedper
        model = self._whole(shared)
        mixture = self._apfl.finish(model)
        models = {
            "local": self.learner.fit(self.learner.start, ()),
            "fedavg": model,
            "apfl": self.learner.fit(mixture, ()) if self.plan.fits_apfl else mixture,
            "fedper": self.learner.fit(self._with_own_head(shared), self.plan.base),
        }
        losses = {name: self.learner.loss(weights) for name, weights in models.items()}
        judged = {name: loss for name, loss in losses.items() if loss is not None}
        kept = min(judged, key=judged.__getitem__, default="fedavg")
        return Outcome(models, losses, kept, self._apfl.alpha)

    def _remember(self, shared: Arrays, loss: float | None) -> None:
        if (
            self.plan.stops_early
            and loss is not None
            and not (self._best and self._best.loss < loss)
        ):
            self._best = _Round(loss, shared, copy(self._apfl), self._fedper)

    def _exact_update(self, shared: Arrays, model: Arrays, loss: float | None) -> Update | None:
        if not self.learner.rows:
            return None
        trained = self.learner.train(model)
        self._fedper = self.learner.train(self._with_own_head(shared))
        arrays = {name: trained[name] for name in self.plan.shared}
        arrays |= {FEDPER + name: self._fedper[name] for name in self.plan.base}
        metrics = {} if loss is None else {"loss": loss}
        return Update(self._shortened(arrays, shared), self.learner.rows, metrics)

    def _noisy_update(self, shared: Arrays, model: Arrays, ledger: Ledger) -> Update | None:
        """One release serves all three strategies.

        It is computed from the shared model alone. FedPer's head and APFL's personal model depend
        on every attendee, so a gradient taken through them would have no bounded sensitivity.
        """
        count_price = self.plan.budget_share * COUNT_SHARE
        price = (self.plan.budget_share - count_price) / self.plan.rounds
        if self._noisy_people is None:
            if not ledger.can_afford(count_price + price):
                return None
            count = ledger.release("the number of attendees", count_price, self.learner.people, 1)
            self._noisy_people = round(float(count))
        people = self._noisy_people
        is_done = self._paid_rounds == self.plan.rounds or not ledger.can_afford(price)
        if people < FEWEST_PEOPLE or is_done:
            return None
        self._paid_rounds += 1
        release = partial(ledger.release, "weights", price)
        trained = self.learner.train_privately(model, people, release)
        return Update(self._shortened({name: trained[name] for name in shared}, shared), people)

    def _whole(self, shared: Arrays) -> Arrays:
        if why := misfit(shared, self._opening):
            raise ValueError(f"The coordinator's model does not fit this member's. {why}")
        return self.learner.start | {name: shared[name] for name in self.plan.shared}

    def _with_own_head(self, shared: Arrays) -> Arrays:
        if self.plan.private:
            return self._whole(shared)
        return self._fedper | {name: shared[FEDPER + name] for name in self.plan.base}

    def _shortened(self, arrays: Arrays, shared: Arrays) -> Arrays:
        limit = self.plan.longest_step
        return mix(arrays, shared, limit / max(distance(arrays, shared), limit))
