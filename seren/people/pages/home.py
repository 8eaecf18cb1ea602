"""What is happening now, and the private topics."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from privacy.reports import describe_privacy
from seren.chat.announcements import announcements_of
from seren.core.events.languages import LANGUAGES
from seren.core.events.topics import describe_tree
from seren.core.models import Attendee
from seren.people.pages.forms import RatingForm
from seren.people.pages.page import attendee_page, show
from seren.people.pages.snapshot import snapshot


def home(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    return _home(request, attendee, state=snapshot(attendee))


@attendee_page
def offline_home(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    """The copy that the service worker keeps. It draws the state that the phone last saved."""
    return _home(request, attendee, state=None, messages=())


def _home(request: HttpRequest, attendee: Attendee, **context: Any) -> HttpResponse:
    return show(request, attendee, "home", languages=LANGUAGES, form=RatingForm([]), **context)


@attendee_page
def announcements(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    return show(request, attendee, "announcements", announcements=announcements_of(attendee.event))


@attendee_page
def topics(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    tree, privacy = describe_tree(attendee.event), describe_privacy(attendee)
    return show(
        request,
        attendee,
        "topics",
        areas=tree["areas"],
        sliders=privacy["sliders"],
        setup={"line": tree["line"], "pins": attendee.pins, "privacy": privacy},
    )
