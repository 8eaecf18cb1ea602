"""Training an event's click model, and judging whether to use it. Only the slow worker runs it."""

import secrets
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

import numpy as np
from django.utils.translation import gettext as _
from scipy import optimize, special, stats

from recsys.changes import forecasts_outdated
from recsys.click_history import Cast, Tree, views_of
from recsys.click_models import CLICKS, OFFERED, ClickModel, Verdict, count_offers, latest_verdict
from recsys.click_steps import take_step
from recsys.click_veil import Veil
from recsys.clicks.appeal import FEWEST_CAMPAIGNS, share_appeal
from recsys.clicks.data import Clicks
from recsys.clicks.dlrm import initial_weights, predict
from recsys.clicks.scores import beats_base_rate, score
from recsys.clicks.training import fit
from seren.core.artifacts.versions import load_current, store_version
from seren.core.jobs.running import Claim
from seren.core.models import Event

FOLDS = 4
COVERAGE = 0.8


def retrain(event_id: int, claim: Claim) -> None:
    event = Event.objects.get(pk=event_id)
    views, last, offers = views_of(event), latest_verdict(event), count_offers(event)
    step = take_step(event, views)
    if step is None or (last and (last.step, last.offers) == (step, offers)):
        return
    cast, tree = Cast.of(event, event.attendees.all()), Tree.of(event)
    views = cast.among(step.covered(views))
    clicks = cast.clicks(tree, views)
    training, held_out = clicks.split()
    if not len(training) or not len(held_out):
        return

    def split_for(other: Tree) -> tuple[Clicks, Clicks]:
        return (training, held_out) if other == tree else cast.clicks(other, views).split()

    def judge(model: ClickModel) -> tuple[float, bool]:
        return assess(model, split_for(model.tree)[1])

    candidates = []
    if last is None or last.step != step:
        progress = partial(_progress, claim, _("Learning from clicks"), 0)
        candidates.append(learn_model(tree, training, held_out, progress))
    if offer := load_current(event, OFFERED):
        weights, settings = offer
        its_tree = Tree(**settings["tree"])
        own_rows = split_for(its_tree)[0]
        veil = None if settings["is_noised"] else Veil.over(own_rows)
        candidates.append(levelled(ClickModel(weights, its_tree, veil, True), own_rows))

    best, (error, beats) = min(((m, judge(m)) for m in candidates), key=lambda pair: pair[1][0])
    rival = ClickModel.current(event)
    rival_error, rival_beats = judge(rival) if rival else (None, False)
    margin = None
    if beats or rival_beats:
        campaigns = np.array([view.campaign for view in views])
        margin = _margin(tree, clicks, campaigns, claim)
    with claim.commit():
        version = store_version(
            event,
            CLICKS,
            best.weights,
            best.settings(),
            examples=len(training),
            error=error,
            previous_error=rival_error,
        )
        winner, is_used = (rival, rival_beats) if rival and not version.promoted else (best, beats)
        verdict = Verdict(step, offers, is_used, winner.is_federated, margin)
        version.settings["verdict"] = asdict(verdict)
        version.save(update_fields=["settings"])
        forecasts_outdated(event)


def learn_model(
    tree: Tree, training: Clicks, held_out: Clicks, progress: Callable[[float], None]
) -> ClickModel:
    veil = Veil.over(training)
    visible = veil.applied_to(training)
    weights = fit(
        initial_weights(training.features),
        visible,
        veil.applied_to(held_out),
        # A known seed would let anyone check a guess at the clicks by training again.
        seed=secrets.randbits(32),
        progress=progress,
    )
    return levelled(ClickModel(share_appeal(weights, visible), tree, veil), training)


def assess(model: ClickModel, held_out: Clicks) -> tuple[float, bool]:
    """Its log loss, and whether it beats the base rate."""
    chances = predict(model.weights, model.view_of(held_out))
    return score(chances, held_out.clicked).log_loss, beats_base_rate(chances, held_out)


def levelled(model: ClickModel, training: Clicks) -> ClickModel:
    """Shifted so that it expects as many clicks as there were: events differ in base rate."""
    chances = predict(model.weights, model.view_of(training))
    odds = special.logit(chances.clip(1e-9, 1 - 1e-9))
    rate = _smoothed_rate(training)
    shift = optimize.brentq(lambda by: special.expit(odds + by).mean() - rate, -50, 50)
    bias = model.weights["direct.bias"] + np.float32(shift)
    return replace(model, weights={**model.weights, "direct.bias": bias})


def _margin(tree: Tree, clicks: Clicks, campaigns: np.ndarray, claim: Claim) -> float | None:
    """How far off forecasts are for campaigns that the model has never seen, as a draft is."""
    ids, which, sizes = np.unique(campaigns, return_inverse=True, return_counts=True)
    if len(ids) < FEWEST_CAMPAIGNS:
        return None
    misses = np.zeros(len(ids))
    for fold in range(min(FOLDS, len(ids))):
        progress = partial(_progress, claim, _("Checking its forecasts"), 1 + fold)
        training, held_out = clicks[which % FOLDS != fold].split()
        if not len(training):
            return None
        model = learn_model(tree, training, held_out, progress)
        for campaign in range(fold, len(ids), FOLDS):
            unseen = clicks[which == campaign]
            forecast = predict(model.weights, model.view_of(unseen)).mean()
            misses[campaign] = special.logit(_smoothed_rate(unseen)) - special.logit(forecast)
    spread = np.sqrt(np.average(misses**2, weights=sizes))
    return float(np.ceil(10 * spread * stats.t.ppf((1 + COVERAGE) / 2, len(ids))) / 10)


def _smoothed_rate(clicks: Clicks) -> float:
    return float((clicks.clicked.sum() + 0.5) / (len(clicks) + 1))


def _progress(claim: Claim, stage: str, fits_done: int, share: float) -> None:
    claim.progress((fits_done + share) / (1 + FOLDS), stage)
