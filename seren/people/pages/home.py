"""The two screens that scripts draw: what is happening now, and the private topics."""

from django.http import HttpRequest, HttpResponse

from privacy.reports import describe_privacy
from seren.core.events.languages import LANGUAGES
from seren.core.events.topics import describe_tree
from seren.core.models import Attendee
from seren.people.pages.page import attendee_page, show
from seren.people.state import current_state


def home(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    return show(
        request,
        attendee,
        "home",
        state=current_state(attendee),
        languages=LANGUAGES,
        needs_topics=not attendee.reports.exists() and attendee.event.topic_lines.exists(),
    )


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
