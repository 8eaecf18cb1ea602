"""An event's click model as it is stored, and the verdict on it. This loads no torch."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from django.db import transaction
from django.utils.translation import gettext as _

from recsys.changes import click_model_offered
from recsys.click_history import Tree
from recsys.click_steps import Step
from recsys.click_veil import Veil
from recsys.clicks.data import Arrays, Clicks
from recsys.clicks.encoding import features
from seren.core.artifacts.versions import load_current, store_version
from seren.core.errors import Refusal
from seren.core.events.access import lock_event
from seren.core.models import Event

CLICKS = "clicks"
OFFERED = "offered clicks"


@dataclass(frozen=True)
class ClickModel:
    weights: Arrays
    tree: Tree
    """As it was in training. The model outlives edits to the tree, and ignores newer topics."""
    veil: Veil | None
    is_federated: bool = False

    @classmethod
    def current(cls, event: Event) -> Self | None:
        if (stored := load_current(event, CLICKS)) is None:
            return None
        weights, settings = stored
        veil = Veil(**settings["veil"]) if settings["veil"] else None
        return cls(weights, Tree(**settings["tree"]), veil, settings["is_federated"])

    def settings(self) -> dict[str, Any]:
        veil = self.veil and asdict(self.veil)
        return {"tree": asdict(self.tree), "veil": veil, "is_federated": self.is_federated}

    def view_of(self, clicks: Clicks) -> Clicks:
        return self.veil.applied_to(clicks) if self.veil else clicks


@dataclass(frozen=True)
class Verdict:
    """On the model that is current once a version has been stored, promoted or not."""

    step: Step
    offers: int
    """How many federated models had been offered by then."""
    is_used: bool
    is_federated: bool
    margin: float | None
    """In log odds: how far off a forecast may be. None if too few campaigns have run to say."""


def latest_verdict(event: Event) -> Verdict | None:
    versions = event.artifacts.filter(kind=CLICKS).order_by("version")
    stored = versions.values_list("settings__verdict", flat=True).last()
    return Verdict(**{**stored, "step": Step(**stored["step"])}) if stored else None


@transaction.atomic
def offer_model(event: Event, weights: Arrays, *, is_noised: bool = False) -> None:
    """Have a federated model compete with the event's own, now and as more clicks come in.

    The weights are for the features of `event_clicks`. `is_noised` says that they have seen this
    event's rows only through differential privacy, so that no rare input needs hiding from them.
    """
    from recsys.clicks.dlrm import initial_weights  # Loads torch, which the caller has already.

    lock_event(event.pk)
    tree = Tree.of(event)
    if _shapes(weights) != _shapes(initial_weights(features(len(tree.ids)))):
        raise Refusal("other_tree", _("This click model was made for another topic tree."))
    settings = {"tree": asdict(tree), "is_noised": is_noised}
    store_version(event, OFFERED, weights, settings, examples=0, error=None, previous_error=None)
    click_model_offered(event)


def count_offers(event: Event) -> int:
    return event.artifacts.filter(kind=OFFERED).count()


def _shapes(weights: Arrays) -> dict[str, tuple[int, ...]]:
    return {name: array.shape for name, array in weights.items()}
