"""Each campaign's prior, and the forecast that the organiser reads from it.

The prior is the log odds by which the click model expects a campaign to beat the base rate, over
the event's crowd. It is the only thing that leaves the model, and it is rounded.
"""

import math
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from privacy.release import CROWD
from recsys.campaigns import campaigns_of
from recsys.click_history import Cast
from recsys.click_models import ClickModel, count_offers, latest_verdict
from recsys.clicks.encoding import encode
from recsys.models import Item
from seren.core.events.access import members
from seren.core.jobs.running import Claim
from seren.core.models import Event

MOST_PEOPLE = 2000
"""A sample of this many gives the crowd's mean more finely than a prior is rounded."""


@dataclass(frozen=True)
class Forecast:
    """Rates are in per cent."""

    base_rate: float | None = None
    rate: float | None = None
    low: float | None = None
    high: float | None = None
    is_federated: bool = False
    why_none: str = ""


def forecast_of(campaign: Item) -> Forecast:
    event = campaign.event
    if event.erased_at:
        return Forecast(why_none=_("This event's clicks have been erased."))
    if (verdict := latest_verdict(event)) is None:
        return Forecast(why_none=_too_few_clicks(event))
    step = verdict.step
    base = _shifted(step.base_rate, 0)
    if not verdict.is_used:
        why = _(
            "So far no model predicts clicks better than this base rate, for the people whom it "
            "has not learned from. It is checked again each time %d more people have clicked."
        )
        return Forecast(base, why_none=why % CROWD)
    if campaign.prior is None:
        return Forecast(base, why_none=_("The worker has yet to make one. Reload in a moment."))
    rate, low, high = _shifted(step.base_rate, campaign.prior), None, None
    if verdict.margin is not None:
        low = _shifted(step.base_rate, campaign.prior - verdict.margin)
        high = _shifted(step.base_rate, campaign.prior + verdict.margin)
    return Forecast(base, rate, low, high, verdict.is_federated)


def refresh(event_id: int, claim: Claim) -> None:
    """The worker's task. A campaign that is edited meanwhile is left to the job that follows."""
    event = Event.objects.get(pk=event_id)
    edited = dict(campaigns_of(event).values_list("pk", "updated_at"))
    verdict, model = latest_verdict(event), ClickModel.current(event)
    priors = {}
    if model and verdict and verdict.is_used:
        priors = _priors(event, model, verdict.step.base_rate, claim)
    with claim.commit():
        for pk, updated_at in edited.items():
            Item.objects.filter(pk=pk, updated_at=updated_at).update(prior=priors.get(pk))


def _priors(event: Event, model: ClickModel, base_rate: float, claim: Claim) -> dict[int, float]:
    from recsys.clicks.dlrm import predict  # Web processes import this module, and not torch.

    cast = Cast.of(event, members(event))
    people, campaigns = cast.in_tree(model.tree)
    if len(people) < CROWD:
        return {}
    people = people[:: math.ceil(len(people) / MOST_PEOPLE)]
    everyone = np.column_stack([np.arange(len(people)), np.zeros(len(people), int)])
    priors: dict[int, float] = {}
    for pk, campaign in zip(cast.campaigns, campaigns, strict=True):
        claim.progress(len(priors) / len(campaigns), _("Forecasting"))
        rows = model.view_of(encode(model.tree.areas, people, [campaign], everyone))
        rate = float(predict(model.weights, rows).mean().clip(1e-4, 1 - 1e-4))
        priors[pk] = round(_log_odds(rate) - _log_odds(base_rate), 1)
    return priors


def _too_few_clicks(event: Event) -> str:
    why = _("Learning starts a few minutes after %d people have clicked the random slot.") % CROWD
    if count_offers(event):
        return f"{why} {_('The federated model waits for them too: clicks here must confirm it.')}"
    return why


def _log_odds(rate: float) -> float:
    return math.log(rate / (1 - rate))


def _shifted(rate: float, log_odds: float) -> float:
    """In per cent, to two figures."""
    return float(f"{100 / (1 + math.exp(-_log_odds(rate) - log_odds)):.2g}")
