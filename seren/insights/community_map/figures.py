"""A released map, as the lines of its download."""

from typing import Any

from django.utils.translation import gettext as _

from privacy.exports import Figure
from seren.insights.community_map.pictures import Cell, Circle, lay_out


def map_figures(figure: dict[str, Any]) -> list[Figure]:
    """Each community's size, and then each pairing's rating."""
    rows = lay_out(figure)["rows"]
    pairings = (cell for place, (_circle, cells) in enumerate(rows) for cell in cells[place:])
    return [*(_size(circle) for circle, _cells in rows), *map(_rating, pairings)]


def _size(circle: Circle) -> Figure:
    unit, topics = _("people, at least"), " · ".join(circle.topics)
    return Figure((circle.letter, ""), circle.at_least, circle.at_least, unit, topics)


def _rating(cell: Cell) -> Figure:
    marks = {
        _("estimated"): cell.imputed,
        _("hardly met"): cell.hardly_met,
        _("a bridge"): cell.bridge,
    }
    note = ", ".join(mark for mark, applies in marks.items() if applies)
    labels = (cell.first.letter, cell.second.letter)
    return Figure(labels, cell.rating, cell.raters, _("mean rating, 1 to 5"), note)
