"""An attendee's meetings: rating them, their chat, and what came of them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from matching.connections import connections_of, describe_connections
from matching.meetings import access_meeting, describe_meeting, describe_meetings, meetings_of
from matching.ratings import rate
from seren.core.forms import posted
from seren.core.models import Attendee
from seren.insights.closing import answer_closing_question, describe_closing_question
from seren.people.pages.forms import ClosingForm, RatingForm
from seren.people.pages.page import attendee_page, errors_on, show
from seren.people.pages.snapshot import has_contact, snapshot


@attendee_page
def meeting_list(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    meetings = describe_meetings(list(meetings_of(attendee)), attendee)
    return show(request, attendee, "meetings", meetings=meetings)


@attendee_page
def rating(request: HttpRequest, attendee: Attendee, meeting: str) -> HttpResponse:
    seat = access_meeting(attendee, meeting)
    described = describe_meeting(seat, attendee)
    mates = [card for card in described["table"]["people"] if card["id"] != attendee.pk]
    form = RatingForm(mates, posted(request), initial=described["rating"])
    if form.is_valid():
        with errors_on(form):
            rate(attendee, seat, **form.cleaned_data)
            messages.success(request, _("Thank you. Your answers are saved."))
            return redirect("people:event", attendee.event.slug)
    marks = zip(mates, form["keep_in_touch"], form["absent"], strict=True)
    context = {"meeting": described, "marks": list(marks), "has_contact": has_contact(attendee)}
    return show(request, attendee, "rating", form=form, **context)


@attendee_page
def chat(request: HttpRequest, attendee: Attendee, meeting: str) -> HttpResponse:
    described = describe_meeting(access_meeting(attendee, meeting), attendee)
    return show(request, attendee, "chat", meeting=described, state=snapshot(attendee, meeting))


@attendee_page
def connections(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    people = describe_connections(list(connections_of(attendee)))
    return show(request, attendee, "connections", people=people, has_contact=has_contact(attendee))


@attendee_page
def closing(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    form = ClosingForm(posted(request), initial=describe_closing_question(attendee))
    if form.is_valid():
        with errors_on(form):
            answer_closing_question(attendee, form.cleaned_data["answer"])
            messages.success(request, _("Thank you. Your answer is saved."))
            return redirect("people:meetings", attendee.event.slug)
    return show(request, attendee, "closing", form=form)
