"""The Results tab."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from privacy.exports import Figure, aggregate_download
from seren.core.models import Event
from seren.insights.charts import charts
from seren.insights.results import event_results
from seren.organising.pages import Route


def results(request: HttpRequest, event: Event) -> HttpResponse:
    figures = event_results(event)
    context = {"charts": charts(figures), "has_lift": figures["lift"] is not None}
    return TemplateResponse(request, "insights/results.html", context)


def results_csv(request: HttpRequest, event: Event) -> HttpResponse:
    figures = [
        Figure(
            (event.name, chart.title, row.label),
            row.value,
            row.people,
            chart.unit,
            row.note,
            nest=chart.title if chart.is_nested else "",
        )
        for chart in charts(event_results(event))
        for row in chart.rows
    ]
    header = ("event", "figure", "row", "value", "unit", "note")
    return aggregate_download(f"{event.slug}-results.csv", figures, above=[header])


ROUTES: list[Route] = [
    ("results/", results, "results"),
    ("results.csv", results_csv, "results_csv"),
]
