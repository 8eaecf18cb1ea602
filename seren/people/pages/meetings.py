"""An attendee's meetings, and the form that rates one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from matching.meetings import access_meeting, describe_meeting, describe_meetings, meetings_of
from matching.ratings import rate
from seren.core.models import Attendee
from seren.people.pages.forms import RatingForm
from seren.people.pages.page import attendee_page, errors_on, posted, show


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
    return show(request, attendee, "rating", meeting=described, form=form, marks=list(marks))
