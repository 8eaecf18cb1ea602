"""One seed of one comparison: who trains what, and how each model then scores."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from benchmarks.federation.owners import Owner
from recsys.clicks.data import Arrays, Clicks
from recsys.clicks.dlrm import predict
from recsys.clicks.scores import rela_impr, score
from recsys.clicks.training import fit
from seren.federation.strategies.clicks import ClickLearner, click_plan
from seren.federation.strategies.simulation import federate

STRATEGIES = ("fedavg", "apfl", "fedper")

Figures = dict[str, dict[str, float]]
"""For each row of a table, its figures by name."""


class _Learner(ClickLearner):
    """Trains its local model only once, for the runs with and without noise."""

    @cached_property
    def local(self) -> Arrays:
        return super().fit(self.start, ())

    def fit(self, weights: Arrays, frozen: Collection[str]) -> Arrays:
        return self.local if weights is self.start else super().fit(weights, frozen)


def compare(owners: Sequence[Owner], seed: int) -> Figures:
    """Means over the owners. The central model sees all their rows, and never has noise."""
    learners = [_Learner(*owner.clicks.split(), seed) for owner in owners]
    pooled = Clicks.join([owner.clicks for owner in owners])
    models = {
        "local": [learner.local for learner in learners],
        "central": [fit(learners[0].start, *pooled.split(), seed=seed)] * len(owners),
    }
    for private, suffix in ((False, ""), (True, " with noise")):
        outcomes = federate(learners, click_plan(pooled.features, private), seed)
        models |= {name + suffix: [o.models[name] for o in outcomes] for name in STRATEGIES}
        models["kept" + suffix] = [outcome.weights for outcome in outcomes]
    figures = {name: _mean_scores(weights, owners) for name, weights in models.items()}
    baseline = figures["local"]["auc"]
    return {n: row | {"rela_impr": rela_impr(row["auc"], baseline)} for n, row in figures.items()}


def by_size(owners: Sequence[Owner], seed: int) -> Figures:
    """What each event keeps after a run with noise, beside what it would have had alone."""
    learners = [ClickLearner(*owner.clicks.split(), seed) for owner in owners]
    outcomes = federate(learners, click_plan(owners[0].clicks.features), seed)
    rows: dict[str, list[dict[str, float]]] = {}
    for owner, outcome in zip(owners, outcomes, strict=True):
        alone, kept = (
            _mean_scores([w], [owner]) for w in (outcome.models["local"], outcome.weights)
        )
        overlap = score(owner.test.numbers[:, 0].astype(float), owner.test.clicked).auc
        rows.setdefault(f"{owner.clicks.people()[0]} attendees", []).append(
            {
                "topics_only_auc": overlap or 0.5,
                "local_auc": alone["auc"],
                "kept_auc": kept["auc"],
                "auc_gain": kept["auc"] - alone["auc"],
                "log_loss_change": kept["log_loss"] - alone["log_loss"],
            }
        )
    return {size: _means(figures) for size, figures in rows.items()}


def _mean_scores(models: Sequence[Arrays], owners: Sequence[Owner]) -> dict[str, float]:
    """An owner whose test rows all have one answer has no AUC, and is left out of its mean."""
    scores = [
        score(predict(weights, owner.test), owner.test.clicked)
        for weights, owner in zip(models, owners, strict=True)
    ]
    return {
        "accuracy": float(np.mean([s.accuracy for s in scores])),
        "auc": float(np.mean([s.auc for s in scores if s.auc is not None])),
        "log_loss": float(np.mean([s.log_loss for s in scores])),
    }


def _means(rows: Sequence[dict[str, float]]) -> dict[str, float]:
    return {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
