"""The next round: the form that starts it, the worker's progress, then the draft."""

from collections import Counter
from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from matching.drafts import caveats
from matching.jobs import REPAIR, SEAT
from matching.models import Round
from matching.rounds import unpublished_round
from seren.core.models import Event
from seren.insights.community_map.maps import why_not_bridged
from seren.organising.console.work import Work, unfinished_work
from seren.organising.pages import paginate

_WARNINGS_A_PAGE = 8


class StartForm(forms.ModelForm):
    table_size = forms.IntegerField(label=_("Table size"), min_value=2, max_value=10)
    minutes = forms.IntegerField(label=_("Length (min)"), min_value=1, max_value=240)
    walking_minutes = forms.IntegerField(label=_("Walking (min)"), min_value=0, max_value=30)

    class Meta:
        model = Round
        fields = ("table_size", "minutes", "walking_minutes", "format", "method")


def stamp(event: Event) -> object:
    round_ = unpublished_round(event)
    if round_ is None:
        return event.has_ended, event.rounds.count()
    return round_.pk, round_.state, round_.revision, _work(round_)


def context(request: HttpRequest, event: Event) -> dict[str, Any]:
    round_ = unpublished_round(event)
    if round_ is None:
        last = event.rounds.last() or Round(number=0)
        return {"form": StartForm(instance=last), "number": last.number + 1}
    if round_.state != Round.State.DRAFT:
        return {"round": round_, "work": _work(round_)}
    size = round_.seats.aggregate(people=Count("table"), tables=Count("table", distinct=True))
    draft = {"round": round_, "is_draft": True, "unbridged": why_not_bridged(round_)}
    return {**draft, **size, **_warnings(request, round_)}


def _work(round_: Round) -> Work | None:
    return unfinished_work(SEAT if round_.state == Round.State.SEATING else REPAIR, round_.pk)


def _warnings(request: HttpRequest, round_: Round) -> dict[str, Any]:
    found = sorted(caveats(round_), key=lambda caveat: caveat.table)
    paged = paginate(request, found, _WARNINGS_A_PAGE, "warnings")
    named = round_.event.attendees.filter(pk__in={pk for c in paged.page for pk in c.attendees})
    names = dict(named.values_list("pk", "name"))
    return {
        "warning_counts": Counter(caveat.text for caveat in found).most_common(),
        "warning_pages": paged,
        "warnings": [(c, [(pk, names.get(pk)) for pk in c.attendees]) for c in paged.page],
    }
