"""The leak audit's page."""

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from privacy.audit.auditing import MOST_COLUMNS
from seren.core.formats.files import MAX_BYTES
from seren.core.forms import posted
from seren.core.models import Event
from seren.insights.audits.files import TASK, forget_audit, latest_audit, start_audit
from seren.organising.console.work import unfinished_work
from seren.organising.pages import Route, go_to, refusals_shown


class TableForm(forms.Form):
    file = forms.FileField(
        label=_("Table"),
        max_length=255,
        help_text=_(
            "CSV, TSV or XLSX, with a header and one person a row. "
            "Up to %(columns)d columns and %(size)d MB; "
            "the command seren audit_table takes larger files."
        )
        % {"columns": MOST_COLUMNS, "size": MAX_BYTES // 2**20},
    )


def audit(request: HttpRequest, event: Event) -> HttpResponse:
    if "forget" in request.POST:
        forget_audit(event)
        return go_to("audit", event)
    form = TableForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_shown(request, form):
            file = form.cleaned_data["file"]
            start_audit(event, file.name, file.read())
            return go_to("audit", event)
    latest = latest_audit(event)
    is_waiting = latest is not None and not (latest.report or latest.problem)
    context = {
        "form": form,
        "audit": latest,
        "is_waiting": is_waiting,
        "work": unfinished_work(TASK, latest.pk) if latest and is_waiting else None,
    }
    return TemplateResponse(request, "insights/audit.html", context)


def download(request: HttpRequest, event: Event, part: str = "") -> HttpResponse:
    latest = latest_audit(event)
    if latest is None or latest.report is None:
        return go_to("audit", event)
    name = f"{part or 'audit'}.json"
    return JsonResponse(
        latest.report[part] if part else latest.report,
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def schema(request: HttpRequest, event: Event) -> HttpResponse:
    return download(request, event, "safe_schema")


ROUTES: list[Route] = [
    ("insights/audit/", audit, "audit"),
    ("insights/audit/audit.json", download, "audit_json"),
    ("insights/audit/schema.json", schema, "audit_schema"),
]
