"""Pushing "your table is ready" to the phones that asked for it."""

from concurrent.futures import ThreadPoolExecutor

from django.utils.translation import gettext as _

from matching import push
from matching.hall import current_seats
from matching.models import PushSubscription, Round
from matching.seat_views import meeting_id
from seren.core.jobs.running import Claim

_AT_ONCE = 32
_BATCH = 256


def push_tables(round_id: int, claim: Claim) -> None:
    """Tell each subscriber whose table they have not been told yet. No names leave the server."""
    round_ = Round.objects.select_related("event").filter(pk=round_id).first()
    if round_ is None or not round_.is_running:
        return
    event, tables = round_.event, current_seats(round_)
    meetings = {attendee: meeting_id(round_.number, table) for attendee, table in tables.items()}
    due = [
        subscription
        for subscription in push.subscriptions(event.pk)
        if meetings.get(subscription.attendee_id, subscription.last_sent) != subscription.last_sent
    ]
    title, body = _("Your table is ready"), _("Table %(table)d, at %(event)s")

    def send(subscription: PushSubscription) -> bool:
        subscription.last_sent = meetings[subscription.attendee_id]
        text = body % {"table": tables[subscription.attendee_id], "event": event.name}
        payload = {"title": title, "body": text, "url": event.join_url}
        return push.send(subscription, payload, seconds_to_live=60 * round_.minutes)

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for start in range(0, len(due), _BATCH):
            claim.progress(start / len(due))
            batch = due[start : start + _BATCH]
            gone = [s.pk for s, kept in zip(batch, pool.map(send, batch), strict=True) if not kept]
            with claim.commit():
                PushSubscription.objects.bulk_update(batch, ["last_sent"])
                PushSubscription.objects.filter(pk__in=gone).delete()
