"""The Results tab."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from seren.core.formats.safe_csv import write_csv
from seren.core.models import Event
from seren.insights.charts import charts
from seren.insights.results import event_results
from seren.organising.pages import Route


def results(request: HttpRequest, event: Event) -> HttpResponse:
    figures = event_results(event)
    context = {"charts": charts(figures), "has_lift": figures["lift"] is not None}
    return TemplateResponse(request, "insights/results.html", context)


def results_csv(request: HttpRequest, event: Event) -> HttpResponse:
    rows = [
        (event.name, chart.title, row.label, row.value, chart.unit, row.note)
        for chart in charts(event_results(event))
        for row in chart.rows
    ]
    header = ("event", "figure", "row", "value", "unit", "note")
    response = HttpResponse(write_csv([header, *rows]), content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = f'attachment; filename="{event.slug}-results.csv"'
    return response


ROUTES: list[Route] = [
    ("results/", results, "results"),
    ("results.csv", results_csv, "results_csv"),
]
