"""The community map's page."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from privacy.exports import aggregate_download
from seren.core.models import Event, Job
from seren.insights.community_map.figures import map_figures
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
    context: dict[str, object] = {"work": work, "is_drawing": is_drawing, "released": released}
    if released.value and released.value["communities"]:
        context |= lay_out(released.value)
    else:
        context["rounds"] = event.rounds.exclude(published_at=None).count()
    headers = {"Refresh": "2"} if is_drawing else None
    return TemplateResponse(request, "insights/communities.html", context, headers=headers)


def download(request: HttpRequest, event: Event) -> HttpResponse:
    figure = released_map(event).value
    if not (figure and figure["communities"]):
        return go_to("communities", event)
    header = ("community", "with", "value", "unit", "note")
    return aggregate_download(f"{event.slug}-communities.csv", map_figures(figure), [header])


ROUTES: list[Route] = [
    ("insights/communities/", communities, "communities"),
    ("insights/communities/map.csv", download, "communities_csv"),
]
