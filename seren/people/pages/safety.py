"""Blocking someone, moving away from them, and complaining to the organisers."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from matching.acquaintances import access_acquaintance
from matching.meetings import access_meeting
from matching.preferences import blocked_by
from matching.trouble import move_discreetly
from seren.chat.complaints import access_message, complain_about_message, complain_about_person
from seren.core.errors import NotFound
from seren.core.forms import posted
from seren.core.models import Attendee
from seren.people.blocking import block, blocked_people, meeting_shared_now, unblock
from seren.people.pages.forms import ComplaintForm
from seren.people.pages.page import attendee_page, errors_on, show


@attendee_page
def person(request: HttpRequest, attendee: Attendee, person_id: int) -> HttpResponse:
    other = access_acquaintance(attendee, person_id)
    if request.method == "POST":
        block(attendee, person_id)
        return redirect(request.path)
    blocked, shared = sorted(blocked_by(attendee)), meeting_shared_now(attendee, other)
    return show(request, attendee, "person", person=other, blocked=blocked, shared=shared)


@attendee_page
def block_list(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    people = list(blocked_people(attendee))
    return show(request, attendee, "blocked", people=people, blocked=[each.pk for each in people])


@require_POST
@attendee_page
def lift_block(request: HttpRequest, attendee: Attendee, person_id: int) -> HttpResponse:
    unblock(attendee, person_id)
    messages.success(request, _("The block is lifted."))
    return redirect("people:blocked", attendee.event.slug)


@require_POST
@attendee_page
def move(request: HttpRequest, attendee: Attendee, meeting: str) -> HttpResponse:
    move_discreetly(attendee, access_meeting(attendee, meeting))
    return redirect("people:event", attendee.event.slug)


@attendee_page
def report_person(request: HttpRequest, attendee: Attendee, person_id: int) -> HttpResponse:
    about = access_acquaintance(attendee, person_id)
    return _complaint(request, attendee, about, partial(complain_about_person, attendee, person_id))


@attendee_page
def report_message(request: HttpRequest, attendee: Attendee, message_id: int) -> HttpResponse:
    flagged = access_message(attendee, message_id)
    send = partial(complain_about_message, attendee, message_id)
    return _complaint(request, attendee, flagged.author, send, flagged=flagged)


def _complaint(
    request: HttpRequest,
    attendee: Attendee,
    about: Attendee,
    send: Callable[[str], object],
    **context: Any,
) -> HttpResponse:
    form, slug = ComplaintForm(posted(request)), attendee.event.slug
    if form.is_valid():
        with errors_on(form):
            send(form.cleaned_data["text"])
            messages.success(request, _("The organisers have been alerted."))
            with suppress(NotFound):  # A message's author may have left the table since.
                return redirect("people:person", slug, access_acquaintance(attendee, about.pk).pk)
            return redirect("people:event", slug)
    return show(request, attendee, "complaint", form=form, person=about, **context)
