"""What an audit finds. It holds names and counts, and never the value of a cell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

JSON = dict[str, Any]
Progress = Callable[[float], None]

MOST_G3 = 0.05
"""An approximate dependency holds once at most this share of the rows is removed."""
NEAR = 0.05
"""Two numbers are near if they differ by at most this share of their column's range."""
WIDEST_GAP = 0.25
"""A differential dependency keeps the right side of near rows within this share of its range."""


class Kind(StrEnum):
    FUNCTIONAL = "functional"
    APPROXIMATE = "approximate"
    NUMERICAL = "numerical"
    ORDER = "order"
    DIFFERENTIAL = "differential"
    ORDERED_FUNCTIONAL = "ordered_functional"


_PARAMETERS = {
    Kind.APPROXIMATE: "g3",
    Kind.NUMERICAL: "at_most",
    Kind.ORDER: "direction",
    Kind.DIFFERENTIAL: "gap",
    Kind.ORDERED_FUNCTIONAL: "direction",
}


class Dependency(NamedTuple):
    kind: Kind
    left: tuple[int, ...]
    right: int
    parameter: float = 0

    def named(self, names: Sequence[str]) -> JSON:
        left = [names[column] for column in self.left]
        return {"kind": self.kind.value, "left": left, "right": names[self.right]}


class Identifier(NamedTuple):
    columns: tuple[int, ...]
    rows: int
    """How many rows it singles out."""


@dataclass(frozen=True)
class Audit:
    names: list[str]
    rows: int
    unique_rows: int
    longest_left: int
    columns: list[JSON]
    dependencies: list[Dependency]
    keys: list[tuple[int, ...]]
    """The minimal sets of columns that single out every row."""
    identifiers: list[Identifier]
    """The minimal sets that single out at least one."""

    def to_json(self) -> JSON:
        names = self.names
        return {
            "rows": self.rows,
            "unique_rows": self.unique_rows,
            "limits": {
                "left_hand_side": self.longest_left,
                "g3": MOST_G3,
                "near": NEAR,
                "gap": WIDEST_GAP,
            },
            "columns": dict(zip(names, self.columns, strict=True)),
            "keys": [[names[column] for column in key] for key in self.keys],
            "identifiers": [
                {"columns": [names[column] for column in columns], "rows": rows}
                for columns, rows in self.identifiers
            ],
            "dependencies": [
                each.named(names)
                | ({_PARAMETERS[each.kind]: each.parameter} if each.kind in _PARAMETERS else {})
                for each in self.dependencies
            ],
            "safe_schema": safe_schema(self),
        }


def safe_schema(audit: Audit) -> JSON:
    """Names and dependencies, to share: {"columns": [...], "dependencies": [{kind, left, right}]}.

    Parameters are left out, as they bound a domain or the number of rows. So are dependencies on
    nothing, which say that a column has one value, and differential ones, which say it is numeric.
    """
    return {
        "columns": list(audit.names),
        "dependencies": [
            each.named(audit.names)
            for each in audit.dependencies
            if each.left and each.kind != Kind.DIFFERENTIAL
        ],
    }
