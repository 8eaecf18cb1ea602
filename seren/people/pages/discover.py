"""The page on which the phone ranks people, talks and campaigns."""

from django.http import HttpRequest, HttpResponse

from matching.preferences import blocked_by
from seren.core.formats.topic_trees import LEVEL_SEPARATOR
from seren.core.models import Attendee
from seren.people.pages.page import attendee_page, show


@attendee_page
def discover(request: HttpRequest, attendee: Attendee) -> HttpResponse:
    return show(
        request,
        attendee,
        "discover/page",
        setup={"pins": attendee.pins, "separator": LEVEL_SEPARATOR},
        blocked=sorted(blocked_by(attendee)),
        languages={},  # A card's script looks names up here, but listed cards give no languages.
    )
