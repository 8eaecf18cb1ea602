"""The Roster tab: upload, preview and import; then invite by mail or on paper."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from seren.core.events.access import members
from seren.core.formats.roster_columns import Columns
from seren.core.formats.rosters import read_roster, read_roster_table
from seren.core.models import Event
from seren.organising.console.work import unfinished_work
from seren.organising.pages import Route, go_to, paginate, refusals_shown
from seren.roster import importing, mailing, slips
from seren.roster.forms import ColumnsForm, SlipsForm, UploadForm
from seren.roster.models import Invitation, Upload

PAGE_SIZE = 50


def roster(request: HttpRequest, event: Event) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown(request, form):
            file = form.cleaned_data["file"]
            upload = importing.hold_upload(event, file.name, file.read())
            return go_to("roster_preview", event, upload.pk)
    context = {
        "form": form,
        "slips_form": SlipsForm(),
        "signed_in": members(event).exclude(user=None).count(),
        "unclaimed": mailing.unclaimed(event).count(),
        "sends_mail": bool(settings.EMAIL_HOST),
        "mail": mailing.mail_counts(event),
        "has_slips": slips.slip_codes(event).exists(),
        "max_slips": slips.MAX_SLIPS,
    }
    return TemplateResponse(request, "roster/roster.html", context)


def preview(request: HttpRequest, event: Event, upload_id: int) -> HttpResponse:
    """The columns ride in the query string, so a POST imports exactly what the page showed."""
    with refusals_shown(request):
        upload = importing.access_upload(event, upload_id)
        table = read_roster_table(bytes(upload.content))
        form = ColumnsForm(table, request.GET)
        context: dict[str, Any] = {"upload": upload, "form": form, "header": table.header}
        if form.is_valid():
            with refusals_shown(request, form):
                listed = read_roster(table, Columns(**form.cleaned_data))
                if request.method == "POST":
                    with transaction.atomic():
                        plan = importing.import_roster(event, listed)
                        upload.delete()
                    messages.success(request, plan.summary)
                    return go_to("roster", event)
                context |= _pages(request, importing.plan_import(event, listed))
        return TemplateResponse(request, "roster/preview.html", context)
    return go_to("roster", event)


def _pages(request: HttpRequest, plan: importing.Plan) -> dict[str, Any]:
    lists = ("new", "present", "skipped", "altered")
    pages = {name: paginate(request, getattr(plan, name), PAGE_SIZE, name) for name in lists}
    return {"plan": plan, **pages}


@require_POST
def discard(request: HttpRequest, event: Event, upload_id: int) -> HttpResponse:
    Upload.objects.filter(event=event, pk=upload_id).delete()
    return go_to("roster", event)


def mail(request: HttpRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        with refusals_shown(request):
            mailing.invite_by_mail(event, again="again" in request.POST)
        return go_to("roster_mail", event)
    work = unfinished_work(mailing.TASK, event.pk)
    refused = mailing.unclaimed(event).filter(invitation__state=Invitation.State.REFUSED)
    context = {
        "work": work,
        "mail": mailing.mail_counts(event),
        "paged": paginate(request, refused.order_by("name", "pk"), PAGE_SIZE),
    }
    return TemplateResponse(request, "roster/mail.html", context)


@require_POST
def print_slips(request: HttpRequest, event: Event) -> HttpResponse:
    form = SlipsForm(request.POST)
    if form.is_valid():
        with refusals_shown(request):
            entries = form.entries(event)
            wanted = entries.count()
            printed = slips.print_slips(event, entries, request.user.get_username())
            context = {
                "slips": printed,
                "left_over": wanted - len(printed),
                "page": mailing.sign_in_page(event),
            }
            return TemplateResponse(request, "roster/slips.html", context)
    return go_to("roster", event)


@require_POST
def cancel_slips(request: HttpRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Slips cancelled: %d.") % slips.cancel_slips(event))
    return go_to("roster", event)


ROUTES: list[Route] = [
    ("roster/", roster, "roster"),
    ("roster/<int:upload_id>/", preview, "roster_preview"),
    ("roster/<int:upload_id>/discard/", discard, "roster_discard"),
    ("roster/mail/", mail, "roster_mail"),
    ("roster/slips/", print_slips, "roster_slips"),
    ("roster/slips/cancel/", cancel_slips, "roster_cancel_slips"),
]
