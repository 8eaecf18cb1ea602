"""The click model, federated: it learns from the attendees who were told, and always with noise."""

import secrets
from typing import Any

from privacy.release import release
from recsys.click_history import attendee_key, event_clicks, views_of
from recsys.click_models import offer_model
from recsys.clicks.data import Arrays, Clicks
from recsys.clicks.dlrm import initial_weights, predict
from recsys.clicks.encoding import features
from recsys.clicks.scores import score
from seren.core.models import Event
from seren.federation.membership import tree_of
from seren.federation.models import Run
from seren.federation.strategies.clicks import ROUNDS, ClickLearner, click_plan
from seren.federation.strategies.member import Outcome
from seren.federation.strategies.plan import Plan
from seren.federation.terms import CLICKS, Terms


def usual_rounds(private: bool) -> int:
    return ROUNDS


def plan(terms: Terms) -> Plan:
    return click_plan(features(len(terms.tree)), True, terms.rounds, terms.budget_share)


def start(terms: Terms) -> Arrays:
    return initial_weights(features(len(terms.tree)))


class ClickCourse:
    model = CLICKS
    _held_out: Clicks

    def __init__(self, event: Event) -> None:
        self._event = event

    def learner(self, terms: Terms) -> ClickLearner:
        """Read afresh, so that whoever opts out or is erased is not in the next update."""
        terms.require_tree(tree_of(self._event))
        training, self._held_out = event_clicks(self._event).split()
        return ClickLearner(training, self._held_out, secrets.randbits(32))

    def keep(self, run: Run, outcome: Outcome) -> dict[str, Any]:
        # The worker trains the local model by itself. A few held-out people may have preferred it
        # by luck, so the shared one still gets its chance as more clicks come in.
        offered = "fedavg" if outcome.kept == "local" else outcome.kept
        offer_model(self._event, outcome.models[offered], is_noised=offered == "fedavg")
        judges = set(self._held_out.attendees.tolist())
        views = [
            (view.person, view.updated_at, view)
            for view in views_of(self._event)
            if attendee_key(view.person) in judges
        ]
        shown = release(self._event, "federation", views, lambda _: self._summary(run, outcome))
        if shown.value and shown.value["run"] == run.pk:
            return {**shown.value, "people": shown.people}
        return {"withheld": shown.note}

    def _summary(self, run: Run, outcome: Outcome) -> dict[str, Any]:
        figures = {}
        for name, weights in outcome.models.items():
            scores = score(predict(weights, self._held_out), self._held_out.clicked)
            figures[name] = {
                "loss": round(scores.log_loss, 3),
                "auc": scores.auc and round(scores.auc, 2),
            }
        return {"run": run.pk, "kept": outcome.kept, "figures": figures}
