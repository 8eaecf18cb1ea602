"""What a sponsor may learn: figures that cover a crowd, and the contacts given to it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from privacy.release import release
from recsys.models import Item
from seren.core.formats.safe_csv import write_csv


class Figure(NamedTuple):
    label: str
    value: float | None
    """None while it is withheld."""
    note: str
    unit: str = ""


class Contact(NamedTuple):
    name: str
    organisation: str
    email: str


@dataclass(frozen=True)
class SponsorReport:
    campaign: Item
    figures: list[Figure]
    contacts: list[Contact]

    def as_csv(self) -> bytes:
        return write_csv(
            [
                (_("Sponsor"), self.campaign.sponsor),
                (_("Campaign"), self.campaign.title),
                *((f"{f.label} {f.unit}".strip(), f.value, f.note) for f in self.figures),
                (),
                (_("Name"), _("Organisation"), _("E-mail address")),
                *self.contacts,
            ]
        )


def sponsor_report(campaign: Item) -> SponsorReport:
    taps = campaign.taps.values_list("attendee", "tapped_at", "pk")
    interested = release(campaign.event, f"campaign-{campaign.pk}-taps", list(taps), len)
    figures = [Figure(_("Interested"), interested.value, interested.note), *_slot_figures(campaign)]
    return SponsorReport(campaign, figures, contacts(campaign))


def contacts(campaign: Item) -> list[Contact]:
    """Not those whom the organiser has removed, since they could no longer withdraw."""
    shared = campaign.taps.filter(attendee__removed_at=None).exclude(shared_email="")
    rows = shared.order_by("attendee__name", "pk").values_list(
        "attendee__name", "attendee__organisation", "shared_email"
    )
    return [Contact(*row) for row in rows]


def _slot_figures(campaign: Item) -> list[Figure]:
    """Clicks have a release of their own: in a crowd of viewers, one click would still show."""
    event, key = campaign.event, f"campaign-{campaign.pk}"
    rows = list(campaign.impressions.values_list("attendee", "updated_at", "clicked"))
    shown = release(
        event,
        f"{key}-impressions",
        [(who, when, when) for who, when, _clicked in rows],
        lambda times: {"count": len(times), "until": max(times).isoformat()},
    )
    impressions: dict[str, Any] = shown.value or {}
    # Only clicks among the impressions released, so that the rate gives away no newer count.
    until = impressions and datetime.fromisoformat(impressions["until"])
    clicked = release(
        event,
        f"{key}-clicks",
        [(who, when, None) for who, when, click in rows if click and until and when <= until],
        lambda own: {"count": len(own), "rate": round(100 * len(own) / impressions["count"], 1)},
    )
    clicks = clicked.value or {}
    return [
        Figure(_("Impressions"), impressions.get("count"), shown.note),
        Figure(_("Clicks"), clicks.get("count"), clicked.note),
        Figure(_("Click rate"), clicks.get("rate"), clicked.note, "%"),
    ]
