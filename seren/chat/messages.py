"""One chat for each table in each round. Nothing passes between two people across a block."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from matching.meetings import meetings_of
from matching.models import Seat
from matching.preferences import blocked_by, blocks, cut_off_from
from matching.seat_views import meeting_id
from seren.chat.models import Message
from seren.chat.texts import checked_text
from seren.core.accounts.limits import Limit
from seren.core.events.access import require_open
from seren.core.live.feed import News, broadcast
from seren.core.models import Attendee

MESSAGES_BY_ATTENDEE = Limit("message", times=40, seconds=60)


@transaction.atomic
def send_message(author: Attendee, seat: Seat, text: str) -> Message:
    """Write to the table of a seat from `access_meeting`."""
    require_open(author.event)
    MESSAGES_BY_ATTENDEE.count(author.pk)
    message = Message.objects.create(
        round=seat.round, table=seat.table or 0, author=author, text=checked_text(text)
    )
    at_table = set(seat.round.seats.filter(table=seat.table).values_list("attendee", flat=True))
    recipients = sorted(at_table - cut_off_from(author))
    broadcast(author.event_id, [News("message", describe_message(message), recipients)])
    return message


def messages_at(seat: Seat, reader: Attendee) -> QuerySet[Message]:
    """Newest first. Someone who was moved to a table does not see what was said before."""
    messages = Message.objects.filter(round=seat.round_id, table=seat.table or 0)
    if seat.moved_at:
        messages = messages.filter(sent_at__gte=seat.moved_at)
    # The blocked keep what they had already read, since its vanishing would tell them.
    against_reader = blocks(reader.event_id).filter(owner=OuterRef("author"), other=reader)
    since_block = Exists(against_reader.filter(created_at__lte=OuterRef("sent_at")))
    visible = messages.filter(~since_block, author__removed_at=None)
    visible = visible.exclude(author__in=blocked_by(reader))
    return visible.select_related("author", "round").order_by("-pk")


def was_sent_to(message: Message, reader: Attendee) -> bool:
    """Blocks aside, so that blocking someone first does not stand in the way of complaining."""
    seat = meetings_of(reader).filter(round=message.round_id, table=message.table).first()
    return seat is not None and (seat.moved_at is None or seat.moved_at <= message.sent_at)


def describe_message(message: Message) -> dict[str, Any]:
    return {
        "id": message.pk,
        "meeting": meeting_id(message.round.number, message.table),
        "author": {"id": message.author_id, "name": message.author.name},
        "text": message.text,
        "sent_at": message.sent_at,
    }
