"""What a sponsor may learn: figures that cover a crowd, and the contacts given to it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from privacy.exports import Figure, aggregate_download, screened
from privacy.release import release
from recsys.models import Item
from seren.core.events.access import members


class Contact(NamedTuple):
    name: str
    organisation: str
    email: str


class View(NamedTuple):
    id: int
    person: int
    updated_at: datetime
    clicked: bool


@dataclass(frozen=True)
class SponsorReport:
    campaign: Item
    figures: list[Figure]
    contacts: list[Contact]

    def download(self) -> HttpResponse:
        return aggregate_download(
            f"{slugify(self.campaign.sponsor) or 'sponsor'}-report.csv",
            self.figures,
            above=[(_("Sponsor"), self.campaign.sponsor), (_("Campaign"), self.campaign.title)],
            below=[(), (_("Name"), _("Organisation"), _("E-mail address")), *self.contacts],
        )


def sponsor_report(campaign: Item) -> SponsorReport:
    named = contacts(campaign)
    figures = [_interested(campaign, len(named)), *_slot_figures(campaign)]
    return SponsorReport(campaign, screened(figures), named)


def contacts(campaign: Item) -> list[Contact]:
    """Not those whom the organiser has removed, since they could no longer withdraw."""
    shared = campaign.taps.filter(attendee__removed_at=None).exclude(shared_email="")
    rows = shared.order_by("attendee__name", "pk").values_list(
        "attendee__name", "attendee__organisation", "shared_email"
    )
    return [Contact(*row) for row in rows]


def _interested(campaign: Item, named: int) -> Figure:
    """Less the contacts, it counts those who stayed anonymous; taken from the crowd, the rest."""
    event = campaign.event

    def remainders(taps: list[int]) -> list[int]:
        return [len(taps) - named, members(event).count() - len(taps)]

    taps = list(campaign.taps.values_list("attendee", "tapped_at", "pk"))
    tapped = release(event, f"campaign-{campaign.pk}-taps", taps, remainders)
    count = tapped.people
    left = [*(tapped.value or ()), count - named]
    return Figure((_("Interested"),), count or None, count, note=tapped.note, remainders=left)


def _slot_figures(campaign: Item) -> list[Figure]:
    """Clicks have a release of their own: in a crowd of viewers, one click would still show."""
    event, key = campaign.event, f"campaign-{campaign.pk}"
    rows = campaign.impressions.values_list("pk", "attendee", "updated_at", "clicked")
    views = list(map(View._make, rows))
    shown = release(
        event,
        f"{key}-impressions",
        [(view.person, _in_order_shown(view), view.id) for view in views],
        lambda ids: {"count": len(ids), "last": max(ids)},
    )
    impressions = shown.value or {"count": None, "last": 0}
    # Only clicks among the impressions released, so that the rate gives away no newer count.
    counted = [view for view in views if view.id <= impressions["last"]]
    clicked = release(
        event,
        f"{key}-clicks",
        [(view.person, view.updated_at, None) for view in counted if view.clicked],
        lambda own: {
            "count": len(own),
            "rate": round(100 * len(own) / impressions["count"], 1),
            "passed_by": len({view.person for view in counted if not view.clicked}),
        },
    )
    clicks = clicked.value or {"count": None, "rate": None, "passed_by": 0}
    rest = [clicks["passed_by"]]
    return [
        Figure((_("Impressions"),), impressions["count"], shown.people, note=shown.note),
        Figure((_("Clicks"),), clicks["count"], clicked.people, "", clicked.note, rest),
        Figure((_("Click rate"),), clicks["rate"], clicked.people, "%", clicked.note, rest),
    ]


def _in_order_shown(view: View) -> datetime:
    """A time that a click leaves alone, or ten clicks would let the count move by one viewer."""
    return datetime.fromtimestamp(0, UTC) + timedelta(microseconds=view.id)
