"""Telling the organisers about a person, or about one message."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from matching.acquaintances import access_acquaintance
from seren.chat.messages import was_sent_to
from seren.chat.models import Complaint, Message
from seren.chat.texts import checked_text
from seren.core.accounts.limits import Limit
from seren.core.errors import NotFound
from seren.core.models import Attendee, Event

COMPLAINTS_BY_ATTENDEE = Limit("complaint", times=20, seconds=3600)


def complain_about_person(author: Attendee, person_id: int, text: str) -> Complaint:
    return _file(author, access_acquaintance(author, person_id), None, text)


def access_message(reader: Attendee, message_id: int) -> Message:
    message = Message.objects.filter(pk=message_id).exclude(author=reader).first()
    if message is None or not was_sent_to(message, reader):
        raise NotFound("unknown_message", _("Nobody has sent you that message."))
    return message


def complain_about_message(author: Attendee, message_id: int, text: str) -> Complaint:
    message = access_message(author, message_id)
    return _file(author, message.author, message, text)


def open_complaints(event: Event) -> QuerySet[Complaint]:
    waiting = event.complaints.filter(handled_at=None)
    return waiting.select_related("author", "about", "message").order_by("pk")


def mark_handled(event: Event, complaint_id: int) -> None:
    open_complaints(event).filter(pk=complaint_id).update(handled_at=timezone.now())


def _file(author: Attendee, about: Attendee, message: Message | None, text: str) -> Complaint:
    text = checked_text(text, required=False)
    COMPLAINTS_BY_ATTENDEE.count(author.pk)
    return author.event.complaints.create(author=author, about=about, message=message, text=text)
