"""The community map's page."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from seren.core.models import Event, Job
from seren.insights.community_map.maps import DRAW, released_map, request_map
from seren.insights.community_map.pictures import lay_out
from seren.organising.console.work import unfinished_work
from seren.organising.pages import Route, go_to, refusals_shown


def communities(request: HttpRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        with refusals_shown(request):
            request_map(event)
        return go_to("communities", event)
    work, released = unfinished_work(DRAW, event.pk), released_map(event)
    is_drawing = work is not None and work.state != Job.State.FAILED
    context = {"work": work, "is_drawing": is_drawing, "released": released}
    if released.value and released.value["communities"]:
        context |= lay_out(released.value)
    headers = {"Refresh": "2"} if is_drawing else None
    return TemplateResponse(request, "insights/communities.html", context, headers=headers)


ROUTES: list[Route] = [("insights/communities/", communities, "communities")]
