"""The Insights tab: one page that leads to what a meetup never needs."""

from django.http import HttpRequest, HttpResponse

from seren.core.models import Event
from seren.federation import views as federation
from seren.insights.audits import views as audits
from seren.insights.community_map import views as community_map
from seren.insights.synthetic import views as synthetic
from seren.organising.pages import Route, show


def insights(request: HttpRequest, event: Event) -> HttpResponse:
    return show(request, "insights")


ROUTES: list[Route] = [
    ("insights/", insights, "insights"),
    *community_map.ROUTES,
    *synthetic.ROUTES,
    *audits.ROUTES,
    *federation.ROUTES,
]
