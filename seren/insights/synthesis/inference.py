"""Works out from a table's cells what each column is, and what of it may be imitated."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import BayesianGaussianMixture

from privacy.audit.cells import CROWD
from seren.insights.synthesis.columns import (
    OTHER,
    SEPARATOR,
    Category,
    Choices,
    Column,
    Mode,
    Number,
    fold,
    split_choices,
)
from seren.insights.synthesis.identifiers import are_serial_numbers, heading_identifies, is_contact
from seren.insights.synthesis.limits import check_width
from seren.insights.synthesis.notation import Notation, likely_notations

_MOST_STEPS_OF_A_SCALE = 20
_VALUES_FOR_A_MIXTURE = 2000

IDENTIFIER = "It holds names, contact details or ids."
TOO_VARIED = (
    f"Most of its answers are shared by fewer than {CROWD} people, like names or free text."
)
SERIAL = "Its whole numbers hardly ever repeat, like ids. If they are amounts, round them."
TOO_EMPTY = f"Fewer than {CROWD} people answered it."
AMBIGUOUS_DATES = "Its dates could start with the day or the month. Write them as 2030-12-31."


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: str


def infer_column(name: str, cells: Sequence[str], most_modes: int) -> Column | LeftOut:
    filled = [cell for cell in cells if cell]
    if len(filled) < CROWD:
        return LeftOut(name, TOO_EMPTY)
    if heading_identifies(name, filled):
        return LeftOut(name, IDENTIFIER)
    if are_serial_numbers(filled):
        return LeftOut(name, SERIAL)
    notations = likely_notations(filled)
    if len(notations) > 1:
        return LeftOut(name, AMBIGUOUS_DATES)
    if notations and not _is_scale(filled):
        return _number(name, cells, notations[0], most_modes)
    if 2 * sum(map(is_contact, filled)) > len(filled):
        return LeftOut(name, IDENTIFIER)
    if any(SEPARATOR in cell for cell in filled):
        return _choices(name, cells)
    categories = _common([[cell] for cell in cells])
    if _share_listed(filled, categories) < 0.5:
        return LeftOut(name, TOO_VARIED)
    return Category(name, categories)


def _common(people: list[list[str]]) -> tuple[str, ...]:
    """The answers that a crowd gave, commonest first, and OTHER if a crowd gave the rest."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for answers in people:
        for key, spelling in {fold(answer): answer for answer in answers}.items():
            spellings[key][spelling] += 1
    common = {
        key: spellings[key].most_common(1)[0][0]
        for key in sorted(spellings, key=lambda key: (-spellings[key].total(), key))
        if spellings[key].total() >= CROWD and not is_contact(key)
    }
    if sum(any(fold(answer) not in common for answer in answers) for answers in people) >= CROWD:
        common[OTHER] = OTHER
    return tuple(common.values())


def _share_listed(answers: list[str], listed: tuple[str, ...]) -> float:
    keys = set(map(fold, listed))
    return sum(fold(answer) in keys for answer in answers) / max(len(answers), 1)


def _is_scale(cells: list[str]) -> bool:
    """Whether these numbers take so few values that they do better as categories."""
    counts = Counter(cells).values()
    return len(counts) <= _MOST_STEPS_OF_A_SCALE and sum(n for n in counts if n < CROWD) < CROWD


def _choices(name: str, cells: Sequence[str]) -> Choices | LeftOut:
    lists = list(map(split_choices, cells))
    options = _common(lists)
    # Lists draw on long menus, so a larger share of rare answers is normal.
    if _share_listed([choice for choices in lists for choice in choices], options) < 0.1:
        return LeftOut(name, TOO_VARIED)
    listed = set(map(fold, options))
    unlisted = sorted(len(set(map(fold, choices)) - listed) for choices in lists)
    options += tuple(f"(other {number})" for number in range(2, unlisted[-CROWD] + 1))
    check_width(len(options))
    column = Choices(name, options, lengths=(0,))
    lengths = column.encode(cells)[:, 1:].sum(axis=1).astype(int)
    common = np.flatnonzero(np.bincount(lengths) >= CROWD).tolist()
    return replace(column, lengths=tuple(common or [int(np.median(lengths))]))


def _number(name: str, cells: Sequence[str], notation: Notation, modes: int) -> Number | LeftOut:
    read = {cell: notation.read(cell) for cell in set(cells)}
    values = np.sort(np.array([read[cell] for cell in cells if read[cell] is not None], float))
    if len(values) < 2 * CROWD:
        return LeftOut(name, f"Fewer than {2 * CROWD} people gave a number or a date.")
    # The highest salary is somebody's: the range ends where a crowd lies at or beyond it.
    low, high = float(values[CROWD - 1]), float(values[-CROWD])
    labels = _common([[cell] for cell in cells if read[cell] is None])
    return Number(name, notation, low, high, _modes(values.clip(low, high), modes), labels)


def _modes(ordered: NDArray[np.float64], most: int) -> tuple[Mode, ...]:
    """The components of a variational Gaussian mixture that hold a crowd each."""
    whole = Mode(float(ordered.mean()), float(ordered.std()) or 1e-9)
    sample = ordered[:: 1 + len(ordered) // _VALUES_FOR_A_MIXTURE, None]
    most = min(most, len(np.unique(sample)), len(sample) // CROWD)
    if most == 1:
        return (whole,)
    # The narrow prior lets a spike, such as many zeros, be a mode of its own.
    mixture = BayesianGaussianMixture(
        n_components=most,
        covariance_type="spherical",
        covariance_prior=1e-4,
        mean_precision_prior=1e-4,
        weight_concentration_prior=1e-3,
        max_iter=30,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit((sample - whole.mean) / whole.deviation)
    means = whole.mean + whole.deviation * mixture.means_[:, 0]
    deviations = whole.deviation * np.sqrt(mixture.covariances_)
    modes = (Mode(*row) for row in np.column_stack([means, deviations, mixture.weights_]).tolist())
    return tuple(mode for mode in modes if mode.weight * len(ordered) >= CROWD) or (whole,)
