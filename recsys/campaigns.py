"""Sponsors' offers, as the organiser keeps them."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from recsys.changes import forecasts_outdated, items_changed
from recsys.models import Item, Picture
from recsys.sponsor_reports import contacts
from seren.core.errors import Conflict, Refusal
from seren.core.events.access import lock_event
from seren.core.models import Event

MAX_CAMPAIGNS = 200
LONGEST_TEXT = 600


def campaigns_of(event: Event) -> QuerySet[Item]:
    return event.items.filter(kind=Item.Kind.CAMPAIGN)


@transaction.atomic
def save_campaign(campaign: Item, webp: bytes | None = None, *, drop_picture: bool = False) -> None:
    """`webp` comes from `pictures.as_small_webp`. Without it, the picture stays as it is."""
    lock_event(campaign.event_id)
    if campaign.starts_at and campaign.ends_at and campaign.ends_at <= campaign.starts_at:
        raise Refusal("ends_before_start", _("The end must be after the start."))
    if campaign.pk:
        _keep_consent_with_its_sponsor(campaign)
    elif campaigns_of(campaign.event).count() >= MAX_CAMPAIGNS:
        message = _("An event has at most %d campaigns.") % MAX_CAMPAIGNS
        raise Refusal("too_many_campaigns", message)
    campaign.kind, campaign.prior = Item.Kind.CAMPAIGN, None
    campaign.save()
    if webp:
        Picture.objects.update_or_create(item=campaign, defaults={"webp": webp})
    elif drop_picture:
        Picture.objects.filter(item=campaign).delete()
    items_changed(campaign.event)
    forecasts_outdated(campaign.event)


def _keep_consent_with_its_sponsor(campaign: Item) -> None:
    before = Item.objects.get(pk=campaign.pk).sponsor
    if before.casefold() != campaign.sponsor.casefold() and contacts(campaign):
        message = _(
            "People have shared their contact with %s. For another sponsor, add a campaign."
        )
        raise Conflict("sponsor_has_contacts", message % before)
