"""The results as labelled rows, from which both the page's charts and the CSV file are made."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from privacy.release import CROWD
from seren.insights.models import ClosingAnswer
from seren.insights.results import Figure

_BEST_RATING = 5


@dataclass(frozen=True)
class Row:
    label: str
    value: float | None
    """None while it is withheld."""
    people: int
    """How many it describes, for the gate that the file passes. Never shown."""
    note: str = ""


@dataclass(frozen=True)
class Chart:
    title: str
    rows: list[Row]
    caption: str = ""
    full_scale: float | None = None
    """The value of a full bar; by default the largest, and at least 1."""
    unit: str = ""
    kind: str = "bars"
    is_nested: bool = False
    """Each row counts some of the people of the row above."""

    @property
    def bars(self) -> Iterator[tuple[Row, str]]:
        scale = self.full_scale or max([1, *(row.value or 0 for row in self.rows)])
        return ((row, f"{(row.value or 0) / scale:.1%}") for row in self.rows)

    @property
    def is_withheld(self) -> bool:
        return all(row.value is None for row in self.rows)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(row.note for row in self.rows if row.note))

    @property
    def positions(self) -> list[str]:
        """Where each value stands on an axis with zero in the middle."""
        values = [row.value or 0 for row in self.rows]
        reach = 1.25 * max(1, *map(abs, values))
        return [f"{0.5 + value / reach / 2:.1%}" for value in values]


def charts(results: dict[str, Any]) -> list[Chart]:
    rounds = [(_("Round %d") % row["number"], row) for row in results["rounds"]]
    stages = {
        "listed": _("On the list"),
        "joined": _("Joined"),
        "checked_in": _("Checked in"),
        "seated": _("Had a table"),
    }
    groups = {"newcomers": _("Newcomers"), "regulars": _("Regulars")}
    bounds = {"at_least": _("At least"), "at_most": _("At most")}
    attendance = results["attendance"]
    found = [
        Chart(
            _("Attendance"),
            [Row(text, attendance[stage], attendance[stage]) for stage, text in stages.items()],
            is_nested=True,
        ),
        Chart(
            _("Connections made"),
            _rows(results["connections"], bounds),
            _("Pairs who ticked each other, counted in tens."),
            kind="span",
        ),
        Chart(
            _("Meetings held"),
            [Row(label, row["meetings"], row["seated"]) for label, row in rounds],
            _("%d in all. A meeting is one table in one round.")
            % sum(row["meetings"] for row in results["rounds"]),
        ),
        Chart(
            _("Ratings by round"),
            [Row(label, **row["rating"]) for label, row in rounds],
            _("The mean rating, from 1 to 5."),
            _BEST_RATING,
        ),
        Chart(
            _("Newcomers and regulars: rating"),
            _rows(results["groups"], groups, "rating"),
            _("The mean of each person's mean, from 1 to 5."),
            _BEST_RATING,
        ),
        Chart(
            _("Newcomers and regulars: connections"),
            _rows(results["groups"], groups, "connections"),
            _("For each person who rated."),
        ),
        Chart(
            _("The closing question"),
            _closing_rows(results["closing"]),
            _("“Did you make more meaningful connections than you would have otherwise?”"),
            100,
            "%",
        ),
    ]
    return [*found, _lift(results["lift"])] if results["lift"] else found


def _lift(figure: Figure) -> Chart:
    labels = {"lift": _("Lift"), "low": _("95% interval, from"), "high": _("95% interval, to")}
    caption = _("How many points higher Seren's tables were rated than those seated at random.")
    return Chart(_("Lift over random tables"), _rows(figure, labels), caption, kind="interval")


def _closing_rows(figure: Figure) -> list[Row]:
    if figure["value"] is None:
        return _rows(figure, {answer.value: str(answer.label) for answer in ClosingAnswer.Answer})
    rows = []
    for group in figure["value"]:
        label = " / ".join(str(ClosingAnswer.Answer(answer).label) for answer in group["answers"])
        label = _("%s, at least") % label if group["at_least"] else label
        rows.append(Row(label, group["share"], group["people"], figure["note"]))
    return rows


def _rows(figure: Figure, labels: dict[str, str], part: str | None = None) -> list[Row]:
    def row(key: str, label: str) -> Row:
        if figure["value"] is None:
            return Row(label, None, 0, figure["note"])
        value = figure["value"][key][part] if part else figure["value"][key]
        too_few = _("Withheld until at least %d people on that side have some.") % CROWD
        return Row(label, value, figure["people"], too_few if value is None else figure["note"])

    return [row(key, label) for key, label in labels.items()]
