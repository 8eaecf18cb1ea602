"""Open complaints. Of a table's chat, only the flagged message is ever shown."""

from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from matching.preferences import kept_apart
from seren.chat.complaints import mark_handled, open_complaints
from seren.chat.models import Complaint
from seren.core.errors import NotFound
from seren.core.models import Attendee, Event
from seren.organising.console.actions import button
from seren.organising.keep_apart import part
from seren.organising.pages import Route, paginate
from seren.organising.person_actions import shut_out

_COMPLAINTS_A_PAGE = 3


def stamp(event: Event) -> object:
    waiting = list(open_complaints(event).values_list("pk", "about", "about__removed_at"))
    return waiting and (waiting, kept_apart(event.pk).count())


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    paged = paginate(request, open_complaints(event), _COMPLAINTS_A_PAGE, "complaints")
    return {"paged": paged, "complaints": [(c, _are_kept_apart(c)) for c in paged.page]}


def _are_kept_apart(complaint: Complaint) -> bool:
    both = [complaint.author_id, complaint.about_id]
    return kept_apart(complaint.event_id).filter(owner__in=both, other__in=both).exists()


def _subject(complaint: Complaint) -> Attendee:
    if complaint.about is None:
        raise NotFound("erased", _("Their data has been erased, so they are no longer here."))
    return complaint.about


@button
def remove(request: HttpRequest, event: Event, complaint_id: int) -> None:
    shut_out(request, _subject(get_object_or_404(event.complaints, pk=complaint_id)))


@button
def keep_apart(request: HttpRequest, event: Event, complaint_id: int) -> None:
    complaint = get_object_or_404(event.complaints, pk=complaint_id)
    part(request, complaint.author, _subject(complaint))


@button
def handled(request: HttpRequest, event: Event, complaint_id: int) -> None:
    mark_handled(event, get_object_or_404(event.complaints, pk=complaint_id).pk)


ROUTES: list[Route] = [
    ("complaints/<int:complaint_id>/remove/", remove, "complaint_remove"),
    ("complaints/<int:complaint_id>/keep-apart/", keep_apart, "complaint_keep_apart"),
    ("complaints/<int:complaint_id>/handled/", handled, "complaint_handled"),
]
