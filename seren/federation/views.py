"""The organiser's page: the switch, the runs, the budget, and every message that was sent."""

import json
from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from seren.core.events.access import members
from seren.core.events.federating import included_attendees, notice_for
from seren.core.formats.topic_trees import write_outline
from seren.core.models import Event
from seren.federation import extra, membership
from seren.federation.models import Run, Sent
from seren.insights.synthetic.populations import population_zip
from seren.organising.pages import Route, go_to, paginate

STRATEGIES = {
    "local": (_("Local"), _("This event's data alone")),
    "fedavg": ("FedAvg", _("The shared model as it is")),
    "apfl": ("APFL", _("A mix of the shared model and this event's own")),
    "fedper": ("FedPer", _("The shared model, with a last part of this event's own")),
}
RUNS_SHOWN = 5
MESSAGES_A_PAGE = 12
NUMBERS_SHOWN = 500


def federation(request: HttpRequest, event: Event) -> HttpResponse:
    from seren.federation.strategies.ledger import DELTA, EPSILON  # It loads SciPy's optimisers.

    if request.method == "POST":
        if "switch" in request.POST:
            membership.switch(event, on=request.POST["switch"] == "on")
        elif "no_noise" in request.POST:
            membership.allow_no_noise(event, allowed=request.POST["no_noise"] == "allow")
        elif "delete_record" in request.POST:
            membership.delete_record(event)
        return go_to("federation", event)
    runs = event.federation_runs.order_by("-pk")
    sent = membership.sent_by(event).select_related("run").defer("arrays").order_by("-pk")
    latest = list(runs[:RUNS_SHOWN])
    context = {
        "is_installed": extra.is_installed(),
        "how_to_install": extra.HOW_TO_INSTALL,
        "notice": notice_for(event),
        "included": included_attendees(event).count(),
        "attendees": members(event).count(),
        "budget": membership.budget_of(event),
        "epsilon": EPSILON,
        "one_in": round(1 / DELTA),
        "runs": [(run, _figures(run)) for run in latest],
        "is_running": any(run.is_running for run in latest),
        "made": _last_with_people(event),
        "paged": paginate(request, sent, MESSAGES_A_PAGE),
        "stored": membership.stored_bytes(event),
        "most_stored": membership.RECORD_BYTES,
    }
    return TemplateResponse(request, "federation/federation.html", context)


def message(request: HttpRequest, event: Event) -> HttpResponse:
    if "id" not in request.GET:
        return go_to("federation", event)
    sent = _chosen(request, event).get()
    arrays = [
        {
            "name": name,
            "shape": " × ".join(map(str, array.shape)),
            "numbers": " ".join(map(str, array.ravel()[:NUMBERS_SHOWN])),
            "more": max(array.size - NUMBERS_SHOWN, 0),
        }
        for name, array in membership.arrays_of(sent).items()
    ]
    context = {"sent": sent, "facts": json.dumps(sent.facts), "arrays": arrays}
    return TemplateResponse(request, "federation/message.html", context)


def download_sent(request: HttpRequest, event: Event) -> Any:
    """One message or all, a line of JSON each."""
    return StreamingHttpResponse(
        _lines(_chosen(request, event)),
        content_type="application/jsonl",
        headers={"Content-Disposition": content_disposition_header(True, "sent.jsonl")},
    )


def download_tree(request: HttpRequest, event: Event) -> HttpResponse:
    return HttpResponse(
        write_outline(membership.tree_of(event)),
        content_type="text/plain; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, "topics.txt")},
    )


def download_people(request: HttpRequest, event: Event) -> Any:
    run = _last_with_people(event)
    if run is None or run.export is None:
        return go_to("federation", event)
    archive = population_zip(bytes(run.export.content), run.tree)
    return FileResponse(archive, as_attachment=True, filename="synthetic-people.zip")


def _last_with_people(event: Event) -> Run | None:
    return event.federation_runs.exclude(export=None).select_related("export").last()


def _chosen(request: HttpRequest, event: Event) -> QuerySet[Sent]:
    sent = membership.sent_by(event).select_related("run").order_by("pk")
    if (wanted := request.GET.get("id")) is None:
        return sent
    if not (wanted.isdecimal() and len(wanted) < 19 and sent.filter(pk=int(wanted)).exists()):
        raise Http404
    return sent.filter(pk=int(wanted))


def _lines(messages: QuerySet[Sent]) -> Iterator[str]:
    for sent in messages.iterator(chunk_size=4):
        arrays = {name: array.tolist() for name, array in membership.arrays_of(sent).items()}
        heading = {"to": sent.run.coordinator, "at": sent.sent_at.isoformat(), "round": sent.round}
        content = {"kind": sent.kind, "facts": sent.facts, "arrays": arrays}
        yield json.dumps({**heading, "message": content}) + "\n"


def _figures(run: Run) -> list[dict[str, Any]]:
    results = run.results or {}
    return [
        {"name": name, "meaning": meaning, "is_kept": key == results["kept"], **figures}
        for key, (name, meaning) in STRATEGIES.items()
        if (figures := results.get("figures", {}).get(key))
    ]


ROUTES: list[Route] = [
    ("insights/federation/", federation, "federation"),
    ("insights/federation/message/", message, "federation_message"),
    ("insights/federation/sent.jsonl", download_sent, "federation_sent"),
    ("insights/federation/topics.txt", download_tree, "federation_tree"),
    ("insights/federation/people.zip", download_people, "federation_people"),
]
