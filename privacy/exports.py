"""The gate that aggregate tables pass on their way out. Only this module offers CSV downloads.

Give each figure its head count, and the gate withholds those that describe a few people:

    figures = [Figure(("Robotics", "Vision"), 4.2, people=37), ...]
    screened(figures)                                                    # for a page
    aggregate_download("map.csv", figures, above=[("from", "to", "value", "unit", "note")])

Counts that add up to a total go through `privacy.audit.cells` first, and whatever changes over
time through `privacy.release`. Synthetic tables go through `seren.insights.audits.exports`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from privacy.audit.cells import CROWD
from seren.core.formats.safe_csv import write_csv


@dataclass(frozen=True)
class Figure:
    labels: tuple[str, ...]
    value: float | None
    """None while it is withheld."""
    people: int
    """How many people it describes. This is never written out."""
    unit: str = ""
    note: str = ""
    remainders: Sequence[int] = ()
    """How many people are left when it is subtracted from each other figure that a reader has."""
    nest: str = ""
    """Shared by counts of groups that lie inside one another. Their remainders are worked out."""


def screened(figures: Iterable[Figure]) -> list[Figure]:
    """The same figures, less the values that describe a few people, alone or by subtraction."""
    shown: dict[str, list[int]] = defaultdict(list)
    passed = []
    for figure in figures:
        remainders = [*figure.remainders, *(figure.people - n for n in shown[figure.nest])]
        if figure.value is None:
            passed.append(figure)
        elif figure.people < CROWD:
            note = _("Withheld until it covers at least %d people.") % CROWD
            passed.append(replace(figure, value=None, note=note))
        elif any(0 < abs(people) < CROWD for people in remainders):
            note = _("Withheld: beside another figure, it would describe fewer than %d people.")
            passed.append(replace(figure, value=None, note=note % CROWD))
        else:
            passed.append(figure)
            if figure.nest:
                shown[figure.nest].append(figure.people)
    return passed


def aggregate_download(
    filename: str,
    figures: Iterable[Figure],
    above: Iterable[Sequence[str]] = (),
    below: Iterable[Sequence[str]] = (),
) -> HttpResponse:
    """A line for each figure: its labels, value, unit and note. The lines around them are text."""
    lines = [(*each.labels, each.value, each.unit, each.note) for each in screened(figures)]
    return csv_download(filename, write_csv([*above, *lines, *below]))


def csv_download(filename: str, content: bytes) -> HttpResponse:
    """For the two gates alone; a test sees to that."""
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, "text/csv; charset=utf-8", headers=headers)
