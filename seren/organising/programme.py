"""The Talks tab: import the programme, correct it, and make topics of its tracks."""

from typing import Any

from django.contrib import messages
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from recsys.models import Item
from recsys.talks import editing, importing
from recsys.talks.track_tree import tree_from_tracks
from seren.core.errors import NotFound
from seren.core.formats.programmes import read_programme
from seren.core.formats.topic_trees import write_outline
from seren.core.forms import posted
from seren.core.models import Event
from seren.organising.pages import Route, go_to, paginate, refusals_shown, show
from seren.organising.programme_forms import ConfirmForm, TalkForm, UploadForm
from seren.organising.search import people_matching
from seren.organising.topics import TreeForm

PAGE_SIZE = 50
PREVIEW_SIZE = 500
_FILTERS = {
    "proposed": Q(topics_confirmed=False) & ~Q(topics=[]),
    "no_topics": Q(topics=[]),
    "unscheduled": Q(starts_at=None),
}


def talks(request: HttpRequest, event: Event) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with refusals_shown(request, form):
            file = form.cleaned_data["file"]
            return _preview(request, event, file.name, file.read())
    query, only = request.GET.get("q", ""), request.GET.get("only", "")
    found = _search(event, query).filter(_FILTERS.get(only, Q()))
    in_order = found.defer("text").order_by(F("starts_at").asc(nulls_last=True), "room", "pk")
    paged = paginate(request, in_order, PAGE_SIZE)
    context = {"form": form, "paged": paged, "query": query, "only": only}
    has_talks = editing.talks_of(event).exists()
    return show(request, "talks", rows=_rows(event, paged.page), has_talks=has_talks, **context)


def _search(event: Event, query: str) -> QuerySet[Item]:
    """As forgiving as the search for people, whose two fields these stand in for."""
    details = Concat("speakers", Value(" "), "track", Value(" "), "room")
    named = editing.talks_of(event).alias(name=F("title"), organisation=details)
    return named.filter(people_matching(query))


def _preview(request: HttpRequest, event: Event, name: str, data: bytes) -> HttpResponse:
    programme = read_programme(data, event.zone)
    plan = importing.plan_import(event, programme)
    lists = [
        (_("Cancelled, and so deleted"), plan.cancelled),
        (_("No longer in the file"), plan.gone),
        (_("To update"), plan.updated),
        (_("To add"), plan.new),
    ]
    return show(
        request,
        "talks_preview",
        name=name,
        plan=plan,
        form=ConfirmForm.holding(data),
        remarks=programme.remarks[:PREVIEW_SIZE],
        more_remarks=len(programme.remarks[PREVIEW_SIZE:]),
        sections=[
            (heading, _rows(event, found[:PREVIEW_SIZE]), len(found[PREVIEW_SIZE:]))
            for heading, found in lists
            if found
        ],
    )


def _rows(event: Event, found: Any) -> list[tuple[Item, list[str]]]:
    names = dict(event.topics.exclude(position=None).values_list("pk", "name"))
    return [(talk, [names[pk] for pk in talk.topics if pk in names]) for talk in found]


@require_POST
def confirm_import(request: HttpRequest, event: Event) -> HttpResponse:
    form = ConfirmForm(request.POST)
    if not form.is_valid():
        messages.error(request, _("The preview is no longer valid. Choose the file again."))
        return go_to("talks", event)
    with refusals_shown(request):
        programme = read_programme(form.cleaned_data["held"], event.zone)
        delete_gone = form.cleaned_data["delete_gone"]
        plan = importing.import_programme(event, programme, delete_gone=delete_gone)
        messages.success(request, plan.summary)
    return go_to("talks", event)


def edit(request: HttpRequest, event: Event, talk_id: int | None = None) -> HttpResponse:
    try:
        talk = editing.new_talk(event) if talk_id is None else editing.access_talk(event, talk_id)
    except NotFound:
        raise Http404 from None
    form = TalkForm(posted(request), instance=talk)
    if form.is_valid():
        with refusals_shown(request, form):
            saved = editing.save_talk(event, talk_id, form.cleaned_data)
            messages.success(request, _("“%s” is saved.") % saved.title)
            return _back_to_list(request, event)
    [(_talk, chosen)] = _rows(event, [talk])
    return show(request, "talk", form=form, talk=talk, chosen=chosen)


@require_POST
def delete(request: HttpRequest, event: Event, talk_id: int) -> HttpResponse:
    with refusals_shown(request):
        talk = editing.access_talk(event, talk_id)
        editing.delete_talks(event, [talk_id])
        messages.success(request, _("“%s” is deleted.") % talk.title)
    return _back_to_list(request, event)


def _back_to_list(request: HttpRequest, event: Event) -> HttpResponse:
    """With the search and the page that the organiser came from."""
    response = go_to("talks", event)
    if request.GET:
        response["Location"] += f"?{request.GET.urlencode()}"
    return response


@require_POST
def propose(request: HttpRequest, event: Event) -> HttpResponse:
    messages.success(request, _("Talks with new proposals: %d.") % editing.propose_again(event))
    return go_to("talks", event)


def tree(request: HttpRequest, event: Event) -> HttpResponse:
    leaves = tree_from_tracks(
        editing.talks_of(event).order_by("pk").values_list("track", flat=True)
    )
    form = TreeForm(posted(request), initial={"outline": write_outline(leaves)})
    del form.fields["upload"]
    if form.is_valid():
        form.read_tree()
        if not form.errors:
            editing.adopt_tree(event, form.leaves)
            messages.success(request, _("The tree is saved, and topics are proposed from it."))
            return go_to("talks", event)
    count = event.topics.exclude(position=None).count()
    return show(request, "talks_tree", form=form, has_tracks=bool(leaves), count=count)


ROUTES: list[Route] = [
    ("talks/", talks, "talks"),
    ("talks/import/", confirm_import, "talks_import"),
    ("talks/propose/", propose, "talks_propose"),
    ("talks/tree/", tree, "talks_tree"),
    ("talks/add/", edit, "talk_add"),
    ("talks/<int:talk_id>/", edit, "talk"),
    ("talks/<int:talk_id>/delete/", delete, "talk_delete"),
]
