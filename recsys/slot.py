"""The one campaign that the server draws at random, and so the only one whose views are logged."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recsys.changes import clicks_changed
from recsys.items import running_campaigns
from recsys.models import Impression
from seren.core.errors import NotFound
from seren.core.models import Attendee

PERIOD = timedelta(minutes=15)


def current_period() -> int:
    return int(timezone.now().timestamp() // PERIOD.total_seconds())


def fill_slot(attendee: Attendee) -> Impression | None:
    """Asking again within a period gives the same answer, so reloading inflates no count."""
    running = list(running_campaigns(attendee.event).values_list("pk", flat=True))
    if not running:
        return None
    impression, _is_new = Impression.objects.get_or_create(
        attendee=attendee,
        period=current_period(),
        defaults={"item_id": secrets.choice(running)},
    )
    return impression if impression.item_id in running else None


@transaction.atomic
def click(attendee: Attendee, impression_id: int) -> None:
    impression = Impression.objects.filter(attendee=attendee, pk=impression_id).first()
    if impression is None:
        raise NotFound("unknown_impression", _("You were not shown this campaign."))
    if not impression.clicked:
        impression.clicked = True
        impression.save(update_fields=["clicked", "updated_at"])
        clicks_changed(attendee.event)
