"""A released map, laid out for its page."""

import math
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

SIDE, RING = 320, 116
SMALLEST, LARGEST = 15, 40
SHADES = 5
# The shades span at least this much, so that a tenth of a point does not look like a gulf.
LEAST_SPAN = 1.0


@dataclass(frozen=True)
class Circle:
    letter: str
    topics: list[str]
    at_least: int
    x: int
    y: int
    radius: int

    def __str__(self) -> str:
        return f"{self.letter} ({self.topics[0]})" if self.topics else self.letter


@dataclass(frozen=True)
class Cell:
    first: Circle
    second: Circle
    rating: float | None
    shade: int
    raters: int
    imputed: bool
    hardly_met: bool
    bridge: bool


def lay_out(figure: dict[str, Any]) -> dict[str, Any]:
    circles = _circles(figure["communities"])
    ratings = [pairing["rating"] for pairing in figure["pairings"] if pairing["rating"]] or [0]
    lowest, span = min(ratings), max(max(ratings) - min(ratings), LEAST_SPAN)
    cells = {}
    for pairing in figure["pairings"]:
        (a, b), rating = pairing["between"], pairing["rating"]
        shade = round((SHADES - 1) * (rating - lowest) / span) if rating else 0
        marks = (pairing[name] for name in ("raters", "imputed", "hardly_met", "bridge"))
        cells[a, b] = cells[b, a] = Cell(circles[a], circles[b], rating, shade, *marks)
    between = [cell for (a, b), cell in cells.items() if a < b]
    return {
        "side": SIDE,
        "circles": circles,
        "rows": [(c, [cells[a, b] for b in range(len(circles))]) for a, c in enumerate(circles)],
        "lines": [cell for cell in between if cell.bridge or not cell.hardly_met],
        "bridges": [cell for cell in between if cell.bridge],
    }


def _circles(communities: list[dict[str, Any]]) -> list[Circle]:
    """On a ring, so that where a circle lies says nothing more about its members."""
    most = max(community["at_least"] for community in communities)
    return [
        Circle(
            ascii_uppercase[place],
            community["topics"],
            community["at_least"],
            round(SIDE / 2 - RING * math.cos(angle := math.tau * place / len(communities))),
            round(SIDE / 2 - RING * math.sin(angle)),
            max(SMALLEST, round(LARGEST * math.sqrt(community["at_least"] / most))),
        )
        for place, community in enumerate(communities)
    ]
