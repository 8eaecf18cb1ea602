"""One round's seating problem. People are 0..n-1 and tables 0..t-1."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Plan: TypeAlias = NDArray[np.int64]
"""The table of each person, or NO_SEAT."""

NO_SEAT = -1
NO_ORGANISATION = -1
ANY_LANGUAGE = np.uint64(2**64 - 1)
LANGUAGE_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)

_OPTIONAL: Any = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Problem:
    """Who is to be seated, where, and under which rules.

    Any array may be given as a list. One that is left out is filled with the value that asks for
    nothing, so readers never meet None.
    """

    people: int
    table_size: int
    """The wish. A table may be one over or under, and smaller only where the rules force it."""
    capacities: Array
    """The chairs at each table; see `tables.open_floor` when chairs are not limited."""

    left: Array = _OPTIONAL
    right: Array = _OPTIONAL
    """(n, f) factors: a pair at one table scores left[i]·right[j] + left[j]·right[i]."""
    bonus_pairs: Array = _OPTIONAL
    bonuses: Array = _OPTIONAL
    """Signed additions to the scores of `bonus_pairs`."""

    # Hard rules, never broken.
    forbidden: Array = _OPTIONAL
    languages: Array = _OPTIONAL
    """Bit masks; everyone at a table shares a bit. An empty mask fits any table."""
    needs_step_free: Array = _OPTIONAL
    step_free: Array = _OPTIONAL
    """For each table. Left out, every table is step-free."""
    fixed: Array = _OPTIONAL
    """The only table at which each person may sit, or NO_SEAT for any."""

    # Soft rules, in order of importance; each outranks any score.
    met: Array = _OPTIONAL
    """Pairs, listed once for each earlier meeting."""
    organisations: Array = _OPTIONAL
    newcomers: Array = _OPTIONAL

    priority: Array = _OPTIONAL
    """When not everyone can sit, higher values sit first."""
    start: Array = _OPTIONAL
    """The plan that `repair` mends, or that `solve` sets out from."""
    movable: Array = _OPTIONAL
    """A flag for each person: whom `repair` should move when it has the choice."""

    seed: int = 0
    effort: int | None = None
    """Moves to try; None picks a number to suit the head count."""
    rounds_left: int | None = None
    """Rounds still to seat, this one included, if the organiser stated their number."""
    future: Array = _OPTIONAL
    """(rounds, n) plans that the last `plan_ahead` made for this round and those after it.

    Anyone who has arrived since then has NO_SEAT in them.
    """

    def __post_init__(self) -> None:
        if self.people < 0 or self.table_size < 2:
            raise ValueError("people must be 0 or more, and table_size 2 or more")
        n, tables = self.people, len(self.capacities)
        self._normalise("capacities", np.int64, (tables,), 0)
        self._normalise("step_free", np.bool_, (tables,), True)
        self._normalise("left", np.float32, (n, None), 0)
        self._normalise("right", np.float32, self.left.shape, 0)
        for name in ("bonus_pairs", "forbidden", "met"):
            self._normalise(name, np.int64, (None, 2), 0)
            self._check_range(name, 0, n)
        self._normalise("bonuses", np.float64, (len(self.bonus_pairs),), 0)
        for name in ("needs_step_free", "newcomers", "movable"):
            self._normalise(name, np.bool_, (n,), False)
        for name in ("fixed", "start"):
            self._normalise(name, np.int64, (n,), NO_SEAT)
            self._check_range(name, NO_SEAT, tables)
        self._normalise("future", np.int64, (None, n), NO_SEAT)
        self._normalise("organisations", np.int64, (n,), NO_ORGANISATION)
        self._normalise("priority", np.float64, (n,), 0)
        self._normalise("languages", np.uint64, (n,), 0)
        spoken = np.where(self.languages == 0, ANY_LANGUAGE, self.languages)
        object.__setattr__(self, "languages", spoken)

    @classmethod
    def from_scores(cls, scores: Array, **fields: Any) -> "Problem":
        """The problem in which a pair scores its entry in a symmetric matrix."""
        n = len(scores)
        return cls(people=n, left=scores / 2, right=np.eye(n, dtype=np.float32), **fields)

    @property
    def limits(self) -> Array:
        """The most people that the solver puts at each table."""
        return np.minimum(self.capacities, self.table_size + 1)

    def _normalise(self, name: str, dtype: type, shape: tuple[int | None, ...], fill: int) -> None:
        """Store a field as a contiguous array of this shape, in which None means any length."""
        given = getattr(self, name)
        blank: Array = np.full([length or 0 for length in shape], fill, dtype)
        array = blank if given is None else np.ascontiguousarray(given, dtype)
        if array.size == blank.size == 0:
            array = blank
        if array.ndim != len(shape) or any(
            wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
        ):
            raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise ValueError(f"{name} holds a value that is not a finite number")
        object.__setattr__(self, name, array)

    def _check_range(self, name: str, low: int, stop: int) -> None:
        array = getattr(self, name)
        if array.size and not (low <= array.min() and array.max() < stop):
            raise ValueError(f"{name} holds a value outside {low}..{stop - 1}")
