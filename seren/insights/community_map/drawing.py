"""The worker's side of the community map: draw it, release it, and lay its bridges."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from matching.bridges import replace_bridges
from matching.models import Round
from matching.training import score_pairs
from privacy.release import CROWD, Released, release
from seren.core.bulk import insert_columns
from seren.core.events.access import members
from seren.core.jobs.running import Claim
from seren.core.models import Event
from seren.insights.communities.bridges import HARDLY_MET, choose_bridges, choose_partners
from seren.insights.communities.mapping import NO_COMMUNITY, carry_keys_over, label_people
from seren.insights.communities.naming import name_communities
from seren.insights.communities.pairings import Pairing, contact, fill_pairings, rate_pairings
from seren.insights.community_map.maps import MAP, released_map
from seren.insights.community_map.models import Membership
from seren.insights.community_map.reading import History, load_history, load_pins

# Never varied, so that asking again gives no second look at the same answers.
SEED = 0


def draw_map(event_id: int, claim: Claim) -> None:
    event = Event.objects.get(pk=event_id)
    claim.progress(0.02, _("Reading the meetings"))
    history = load_history(event)
    claim.progress(0.15, _("Finding communities"))
    labels = label_people(
        history.encounters, CROWD, SEED, lambda done: claim.progress(0.3 + 0.3 * done)
    )
    keys = carry_keys_over(labels, _community_keys(event, history.ids), np.random.default_rng())
    figure: dict[str, Any] = {"communities": [], "pairings": []}
    if keys:
        claim.progress(0.6, _("Filling in the missing ratings"))
        shown = _release_ratings(event, history, labels, keys, claim)
        names = name_communities(labels, load_pins(event, history.ids), CROWD)
        figure["communities"] = _describe_communities(labels, keys, names)
        figure["pairings"] = _describe_pairings(history, labels, shown, names)

    def adopt(_contributions: list[None]) -> dict[str, Any]:
        """Members change only when the released map does, so that the two always agree."""
        not_erased = np.isin(history.ids, list(members(event).values_list("pk", flat=True)))
        placed = not_erased & (labels != NO_COMMUNITY)
        Membership.objects.filter(attendee__event=event).delete()
        community = [keys[label] for label in labels[placed]]
        insert_columns(
            Membership, {"attendee": history.ids[placed].tolist(), "community": community}
        )
        return figure

    contributions = history.contributions(np.flatnonzero(history.encounters.rating))
    with claim.commit():
        release(event, MAP, contributions, adopt)
    claim.progress(0.75, _("Choosing bridges"))
    replace_bridges(event, _bridging_pairs(event, history.ids), claim)


def _community_keys(event: Event, ids: np.ndarray) -> np.ndarray:
    rows = Membership.objects.filter(attendee__event=event).values_list("attendee", "community")
    keys = dict(rows)
    return np.array([keys.get(pk, NO_COMMUNITY) for pk in ids.tolist()], np.int64)


def _describe_communities(
    labels: np.ndarray, keys: list[int], names: list[list[str]]
) -> list[dict[str, Any]]:
    sizes = np.bincount(labels[labels != NO_COMMUNITY]) // CROWD * CROWD
    return [
        {"key": key, "topics": topics, "at_least": size}
        for key, topics, size in zip(keys, names, sizes.tolist(), strict=True)
    ]


def _release_ratings(
    event: Event, history: History, labels: np.ndarray, keys: list[int], claim: Claim
) -> dict[Pairing, Released]:
    """Each pairing is released by itself: of ten new ratings, a single one may fall in it."""
    shown = {}
    for (a, b), verdict in rate_pairings(history.encounters, labels, CROWD, SEED).items():
        name = "{}:{}:{}".format(MAP, *sorted((keys[a], keys[b])))
        rating = round(verdict.rating, 1)
        contributions = [
            (who, when, rating) for who, when, _ in history.contributions(verdict.rows)
        ]
        with claim.commit():
            shown[a, b] = release(event, name, contributions, max)
    return shown


def _describe_pairings(
    history: History, labels: np.ndarray, shown: dict[Pairing, Released], names: list[list[str]]
) -> list[dict[str, Any]]:
    count = len(names)
    ratings = fill_pairings({at: each.value for at, each in shown.items()}, count, SEED).round(1)
    behind_estimates = max((each.people for each in shown.values()), default=0)
    hardly_met = contact(history.encounters, labels) < HARDLY_MET
    bridges = choose_bridges(ratings, hardly_met, names)
    return [
        {
            "between": pairing,
            "rating": float(ratings[pairing]) if shown else None,
            "raters": shown[pairing].people if pairing in shown else behind_estimates,
            "imputed": pairing not in shown,
            "hardly_met": bool(hardly_met[pairing]),
            "bridge": pairing in bridges,
        }
        for pairing in combinations_with_replacement(range(count), 2)
    ]


def _bridging_pairs(event: Event, ids: np.ndarray) -> np.ndarray:
    """Pairs of attendee ids across the released map's bridges."""
    figure = released_map(event).value or {"pairings": []}
    bridges = [pairing["between"] for pairing in figure["pairings"] if pairing["bridge"]]
    if not bridges or not len(ids):
        return np.empty((0, 2), np.int64)
    order = {community["key"]: label for label, community in enumerate(figure["communities"])}
    labels = np.array(
        [order.get(key, NO_COMMUNITY) for key in _community_keys(event, ids).tolist()]
    )
    left, right = score_pairs(Round(event=event, seed=SEED), ids, rounds_left=1)
    return ids[choose_partners(labels, bridges, left, right, SEED)]
