"""What the click model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[np.float32]]
"""A model's weights, by name."""

NOTHING = -1
HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Field:
    """A categorical input. A `local` one, such as an id, means nothing at another event."""

    name: str
    size: int
    local: bool = False


@dataclass(frozen=True)
class Features:
    """The shape of a model's input: how many numbers, and which fields."""

    numbers: int
    fields: tuple[Field, ...]


@dataclass(frozen=True, eq=False)
class Clicks:
    """One row an impression. It may have no rows at all."""

    features: Features
    numbers: NDArray[np.float32]
    """Rows × numbers, each of about unit size."""
    categories: dict[str, NDArray[np.int64]]
    """For each field, rows × the most categories that a row holds, padded with `NOTHING`."""
    clicked: NDArray[np.bool_]
    attendees: NDArray[np.int64]
    """A lasting key of the person to whom each row belongs. It is no input of the model."""

    def __post_init__(self) -> None:
        rows = len(self)
        if self.numbers.shape != (rows, self.features.numbers) or len(self.attendees) != rows:
            raise ValueError(f"The numbers or the attendees do not fit {rows} impressions.")
        if not np.isfinite(self.numbers).all():
            raise ValueError("An impression holds a number that is not finite.")
        for field in self.features.fields:
            held = self.categories[field.name]
            if len(held) != rows or ((held < NOTHING) | (held >= field.size)).any():
                raise ValueError(f"“{field.name}” needs {rows} rows of values below {field.size}.")

    def __len__(self) -> int:
        return len(self.clicked)

    def __getitem__(self, rows: NDArray[Any] | slice) -> "Clicks":
        categories = {name: held[rows] for name, held in self.categories.items()}
        return Clicks(
            self.features, self.numbers[rows], categories, self.clicked[rows], self.attendees[rows]
        )

    @classmethod
    def join(cls, parts: Sequence["Clicks"]) -> "Clicks":
        """The rows of all the parts, whose fields must be padded alike."""
        names = parts[0].categories
        return cls(
            parts[0].features,
            np.concatenate([part.numbers for part in parts]),
            {name: np.concatenate([part.categories[name] for part in parts]) for name in names},
            np.concatenate([part.clicked for part in parts]),
            np.concatenate([part.attendees for part in parts]),
        )

    def people(self) -> tuple[int, NDArray[np.intp]]:
        """How many attendees there are, and each row's attendee, counted from 0."""
        keys, owners = np.unique(self.attendees, return_inverse=True)
        return len(keys), owners

    def split(self) -> tuple["Clicks", "Clicks"]:
        """The rows to train on, and those of a fifth of the attendees, to judge by.

        An attendee's side depends on their key alone. So nobody changes sides as clicks come in,
        and nobody's presence moves anyone else, which differential privacy relies on.
        """
        keys, owners = np.unique(self.attendees, return_inverse=True)
        draws = np.array([stable_hash(str(key), 1000) for key in keys])
        is_held_out = (draws < 1000 * HELD_OUT_SHARE)[owners]
        return self[~is_held_out], self[is_held_out]


def stable_hash(text: str, size: int) -> int:
    """A number below `size` that is the same in every process and installation."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) % size


def padded(lists: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    """Lists of categories as the rows of a field."""
    table = np.full((len(lists), max([1, *map(len, lists)])), NOTHING)
    for row, held in zip(table, lists, strict=True):
        row[: len(held)] = held
    return table


def mix(these: Arrays, those: Arrays, share: float) -> Arrays:
    """`share` of these, and the rest of those."""
    return {name: those[name] + np.float32(share) * (these[name] - those[name]) for name in these}
