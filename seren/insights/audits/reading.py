"""An audit's JSON, arranged and put into words for its page."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from privacy.audit.findings import JSON, Kind

SHOWN = 8


class Excerpt(NamedTuple):
    title: str
    lines: list[str]
    total: int

    @property
    def more(self) -> int:
        return self.total - len(self.lines)


class Knowledge(NamedTuple):
    """Values reconstructed in the columns to which this knowledge applies."""

    label: str
    columns: int
    formula: float
    simulated: float
    added: float | None
    """By formula, beyond what the domains of the same columns give."""


@dataclass(frozen=True)
class Findings:
    report: JSON

    @property
    def columns(self) -> list[tuple[str, JSON]]:
        # PostgreSQL does not keep the order of an object's keys.
        names = self.report["safe_schema"]["columns"]
        return [(name, self.report["columns"][name]) for name in names]

    @property
    def values(self) -> int:
        return self.report["rows"] * len(self.report["columns"])

    @property
    def keys(self) -> Excerpt:
        keys = [key for key in self.report["keys"] if key]
        return Excerpt(_("These tell every row apart"), [*map(_joined, keys[:SHOWN])], len(keys))

    @property
    def identifiers(self) -> Excerpt:
        rows = self.report["rows"]
        partial = [each for each in self.report["identifiers"] if each["rows"] < rows]
        partial.sort(key=lambda each: -each["rows"])
        line = _("%(columns)s: %(some)s of %(all)s rows")
        lines = [
            line
            % {"columns": _joined(each["columns"]), "some": f"{each['rows']:,}", "all": f"{rows:,}"}
            for each in partial[:SHOWN]
        ]
        return Excerpt(_("These single out some rows"), lines, len(partial))

    @property
    def singling_out(self) -> list[Excerpt]:
        return [excerpt for excerpt in (self.keys, self.identifiers) if excerpt.total]

    @property
    def knowledge(self) -> list[Knowledge]:
        labels = {"names": _("Column names alone"), "domains": _("Names and possible values")}
        labels |= {kind.value: f"+ {_wording(kind)[0]}" for kind in Kind}
        found = []
        for key, label in labels.items():
            columns = [each for _name, each in self.columns if key in each["reconstructed"]]
            formula, simulated = (
                sum(each["reconstructed"][key][method] for each in columns)
                for method in ("formula", "simulated")
            )
            added = formula - sum(each["reconstructed"]["domains"]["formula"] for each in columns)
            if columns:
                beyond = None if key in ("names", "domains") else max(added, 0)
                found.append(Knowledge(label, len(columns), formula, simulated, beyond))
        return found

    @property
    def given_away(self) -> Excerpt:
        """Columns of which a party with the domains and one other column would get most right."""
        line = _("Whoever has %(left)s could work out about %(share)d%% of %(right)s.")
        lines = []
        for name, column in self.columns:
            ways = [way for way in column["reconstructed"].values() if "left" in way]
            best = max(ways, key=lambda way: way["knowing_left"]["formula"], default=None)
            matches = best["knowing_left"]["formula"] if best else 0
            if best and matches > max(self.report["rows"] / 2, column["expected_matches"] + 1):
                share = round(100 * matches / self.report["rows"])
                sides = {"left": _joined(best["left"]), "right": _joined([name])}
                lines.append(line % {**sides, "share": share})
        return Excerpt(
            _("If they have the possible values and a column too"), lines[:SHOWN], len(lines)
        )

    @property
    def dependencies(self) -> list[Excerpt]:
        """Those with the fewest values on the left come first, as they are least likely chance."""
        sizes = {name: column["domain_size"] for name, column in self.columns}
        by_kind = defaultdict(list)
        for each in self.report["dependencies"]:
            by_kind[each["kind"]].append(each)
        for found in by_kind.values():
            found.sort(key=lambda each: (len(each["left"]), sum(sizes[n] for n in each["left"])))
        return [
            Excerpt(_wording(kind)[0], [*map(_sentence, found[:SHOWN])], len(found))
            for kind in Kind
            if (found := by_kind[kind])
        ]


def _wording(kind: Kind) -> tuple[str, str]:
    return {
        Kind.FUNCTIONAL: (_("Exact rules (functional)"), _("%(left)s decides %(right)s.")),
        Kind.APPROXIMATE: (
            _("Rules with exceptions (approximate)"),
            _("%(left)s decides %(right)s, except in %(g3).2g%% of the rows."),
        ),
        Kind.NUMERICAL: (
            _("Short lists (numerical)"),
            _("Each value of %(left)s goes with at most %(at_most)d values of %(right)s."),
        ),
        Kind.ORDER: (_("Shared order (order)"), _("Sorting by %(left)s also sorts %(right)s.")),
        Kind.DIFFERENTIAL: (
            _("Closeness (differential)"),
            _("Rows close in %(left)s differ in %(right)s by at most %(gap).2g%% of its range."),
        ),
        Kind.ORDERED_FUNCTIONAL: (
            _("Lockstep (ordered functional)"),
            _("%(left)s and %(right)s match value for value, in order or in reverse."),
        ),
    }[kind]


def _sentence(dependency: JSON) -> str:
    words: dict[str, Any] = dependency | {"left": _joined(dependency["left"])}
    words |= {share: 100 * dependency.get(share, 0) for share in ("g3", "gap")}
    words["right"] = _joined([dependency["right"]])
    if dependency["left"]:
        return _wording(Kind(dependency["kind"]))[1] % words
    if dependency["kind"] == Kind.FUNCTIONAL:
        return _("%(right)s is the same in every row.") % words
    return _("%(right)s is the same in all but %(g3).2g%% of the rows.") % words


def _joined(names: list[str]) -> str:
    return " + ".join(f"“{name}”" for name in names)
