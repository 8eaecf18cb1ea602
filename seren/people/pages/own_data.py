"""Downloading and erasing one's data. Someone whom the organiser has removed can do both too."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from seren.core.events import federating
from seren.core.forms import posted
from seren.core.models import Attendee
from seren.people.erasure import erase, erasure_date
from seren.people.pages import browser
from seren.people.pages.forms import EraseForm
from seren.people.pages.page import attendee_page, find_attendee, page, show
from seren.people.recovery import describe_staff_actions


@page
def my_data(request: HttpRequest, slug: str) -> HttpResponse:
    attendee = find_attendee(browser.account(request), slug, even_removed=True)
    if attendee is None:
        return redirect("people:event", slug)
    form, event = EraseForm(posted(request)), attendee.event
    if form.is_valid():
        context = {"event": event, "ledger": f"{slug}:{attendee.pk}"}
        erase(attendee)
        # No redirect: this page empties the phone's ledger, so no link may lead to it.
        return render(request, "people/erased.html", context)
    return show(
        request,
        attendee,
        "my_data",
        form=form,
        actions=describe_staff_actions(attendee),
        kept_until=erasure_date(event),
        notice=federating.notice_for(event),
    )


@attendee_page
def federation(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    if request.method == "POST":
        federating.choose(attendee, included="included" in request.POST)
    return redirect("people:my_data", attendee.event.slug)
