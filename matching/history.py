"""Who sat with whom in published rounds, as arrays."""

import numpy as np
from django.db.models import QuerySet

from matching.models import Seat
from seren.core.models import Event


def taken_seats(event: Event) -> QuerySet[Seat]:
    """The seats at which someone really sat."""
    return Seat.objects.filter(
        round__event=event, round__published_at__isnull=False, table__isnull=False, absent=False
    )


def integer_columns(rows: QuerySet, *columns: str) -> np.ndarray:
    """One array for each column, to unpack."""
    return np.array(list(rows.values_list(*columns)), np.int64).reshape(-1, len(columns)).T


def positions(ids: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each wanted id stands in the sorted `ids`, or -1."""
    found = np.searchsorted(ids, wanted)
    return np.where(np.append(ids, -1)[found] == wanted, found, -1)


def meeting_labels(round_numbers: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """Labels from 0, equal for seats at one table in one round."""
    return np.unique(round_numbers << 32 | tables, return_inverse=True)[1]
