"""The one list of who sits where that may be shown in public."""

from collections import Counter
from typing import NamedTuple

from matching.models import Round
from seren.organising.search import unaccented


class Entry(NamedTuple):
    name: str
    organisation: str
    """Only to tell namesakes apart."""
    table: int


def public_seating(round_: Round) -> list[Entry]:
    """In alphabetical order, less those who have opted out."""
    seats = round_.seats.filter(attendee__on_projector=True, attendee__removed_at=None)
    rows = seats.values_list("attendee__name", "attendee__organisation", "table")
    # Sorted here, because SQLite would put "de Vries" and "Émile" after "Zoe".
    keyed = sorted((unaccented(name), name, firm, table) for name, firm, table in rows if table)
    bearers = Counter(key for key, *_row in keyed)
    return [
        Entry(name, organisation if bearers[key] > 1 else "", table)
        for key, name, organisation, table in keyed
    ]
