"""The three pages of Synthetic attendees, and their downloads."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.response import TemplateResponse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from privacy.exports import Figure, aggregate_download
from recsys.head_starts import HEAD_START
from seren.core.formats.files import MAX_BYTES
from seren.core.forms import posted
from seren.core.models import Event
from seren.insights.audits.exports import synthetic_download
from seren.insights.synthesis import limits
from seren.insights.synthetic.audiences import audience_of
from seren.insights.synthetic.forms import AudienceForm, CrowdForm, HeadStartForm, TableForm
from seren.insights.synthetic.from_event import MAKE_CROWD, request_crowd
from seren.insights.synthetic.models import Synthesis, SyntheticCrowd, SyntheticTable
from seren.insights.synthetic.populations import population_tree, population_zip
from seren.insights.synthetic.pretraining import pretrain_from_file
from seren.insights.synthetic.released_crowd import last_release, released_crowd
from seren.insights.synthetic.uploads import MAKE_TABLE, cancel_table, delete_table, request_table
from seren.organising.console.work import unfinished_work
from seren.organising.pages import Route, go_to, refusals_shown

PAGES = {
    "synthetic": _("From this event"),
    "synthetic_table": _("From a table of yours"),
    "synthetic_head_start": _("Start the recommender"),
}
QUESTIONS = {
    "TV complement": _("Does each column have the right mix of answers?"),
    "contingency similarity": _("Does each pair of columns have the right mix?"),
    "category coverage": _("Does every answer turn up?"),
    "new-row synthesis": _(
        "Are the rows new? Numbers in the same tenth of a column count as equal."
    ),
    "categorical CAP": _("Is it hard to guess someone's answers from their other answers?"),
    "correlation of correlations": _("Do the same answers go together?"),
}


def crowd(request: HttpRequest, event: Event) -> HttpResponse:
    made = _finished(SyntheticCrowd, event).defer("export__content").first()
    picks = made.summary["picks"] if made else None
    form = CrowdForm(posted(request), initial={"picks": picks})
    if form.is_valid():
        request_crowd(event, form.cleaned_data["picks"])
        return go_to("synthetic", event)
    question = AudienceForm(population_tree(event), request.GET if "ask" in request.GET else None)
    answer = None
    if made and question.is_valid():
        released = released_crowd(last_release(event))
        answer = audience_of(released, question.cleaned_data["topics"], picks)
    work = unfinished_work(MAKE_CROWD, event.pk)
    return _show(
        request, "synthetic", form=form, made=made, work=work, question=question, answer=answer
    )


def audiences_csv(request: HttpRequest, event: Event) -> HttpResponse:
    made = get_object_or_404(_finished(SyntheticCrowd, event))
    figures = [Figure(**figure) for figure in made.summary["audiences"]]
    header = ("area", "topics", "estimate", "unit", "note")
    return aggregate_download(f"{event.slug}-estimated-audiences.csv", figures, [header])


def crowd_download(request: HttpRequest, event: Event) -> HttpResponse:
    return _download(SyntheticCrowd, event, "synthetic-attendees")


def table(request: HttpRequest, event: Event) -> HttpResponse:
    for button, action in (("cancel", cancel_table), ("delete", delete_table)):
        if button in request.POST:
            action(event)
            return go_to("synthetic_table", event)
    form = TableForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_shown(request, form):
            given = form.cleaned_data
            request_table(event, given["file"].read(), given["method"], given["count"])
            return go_to("synthetic_table", event)
    made = _finished(SyntheticTable, event).defer("upload", "export__content").first()
    return _show(
        request,
        "synthetic_table",
        form=form,
        made=made,
        work=unfinished_work(MAKE_TABLE, event.pk),
        scores=[(QUESTIONS[row[0]], *row) for row in made.summary["scores"]] if made else [],
        limits=limits,
        megabytes=MAX_BYTES // 2**20,
    )


def table_download(request: HttpRequest, event: Event) -> HttpResponse:
    return _download(SyntheticTable, event, "synthetic-not-differentially-private")


def head_start(request: HttpRequest, event: Event) -> HttpResponse:
    form = HeadStartForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_shown(request, form):
            if unknown := pretrain_from_file(event, form.cleaned_data["file"].read()):
                text = _("Topics skipped, as this event lacks them (%(count)d): %(names)s")
                names = Truncator(", ".join(unknown)).chars(200)
                messages.warning(request, text % {"count": len(unknown), "names": names})
            return go_to("synthetic_head_start", event)
    starts = event.artifacts.filter(kind=HEAD_START).order_by("version")
    start = starts.values("examples", "created_at").last()
    return _show(request, "synthetic_head_start", form=form, start=start)


def _finished(model: Any, event: Event) -> Any:
    return model.objects.filter(event=event).exclude(export=None).select_related("export")


def _download(model: type[Synthesis], event: Event, label: str) -> Any:
    made = get_object_or_404(_finished(model, event))
    if not made.tree:
        return synthetic_download(f"{event.slug}-{label}.csv", made.export)
    archive = population_zip(bytes(made.export.content), made.tree)
    return FileResponse(archive, as_attachment=True, filename=f"{event.slug}-{label}.zip")


def _show(request: HttpRequest, page: str, **context: Any) -> HttpResponse:
    links = [(f"admin:event_{name}", label, name == page) for name, label in PAGES.items()]
    return TemplateResponse(request, f"insights/{page}.html", {"links": links, **context})


ROUTES: list[Route] = [
    ("insights/synthetic/", crowd, "synthetic"),
    ("insights/synthetic/audiences.csv", audiences_csv, "synthetic_audiences"),
    ("insights/synthetic/download/", crowd_download, "synthetic_download"),
    ("insights/synthetic/table/", table, "synthetic_table"),
    ("insights/synthetic/table/download/", table_download, "synthetic_table_download"),
    ("insights/synthetic/head-start/", head_start, "synthetic_head_start"),
]
