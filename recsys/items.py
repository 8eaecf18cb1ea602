"""Which talks and campaigns attendees may see."""

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from recsys.models import Item
from seren.core.errors import NotFound
from seren.core.models import Event


def shown_items(event: Event) -> QuerySet[Item]:
    """Talks stay once they are over, since agendas name them. Campaigns keep to their dates."""
    now = timezone.now()
    begun = Q(starts_at=None) | Q(starts_at__lte=now)
    not_over = Q(ends_at=None) | Q(ends_at__gt=now)
    return event.items.filter(Q(kind=Item.Kind.TALK) | (begun & not_over), is_draft=False)


def running_campaigns(event: Event) -> QuerySet[Item]:
    return shown_items(event).filter(kind=Item.Kind.CAMPAIGN)


def access_item(event: Event, item_id: int) -> Item:
    item = shown_items(event).filter(pk=item_id).first()
    if item is None:
        raise NotFound("unknown_item", _("This talk or campaign is not on show."))
    return item
