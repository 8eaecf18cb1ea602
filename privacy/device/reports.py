"""Reports: the only form in which private picks and answers leave a device."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random, SystemRandom
from typing import Any

from .errors import ReportError
from .mechanism import Mechanism, default_k, noise_vector, sample_slots, vector_mechanism
from .topic_line import MAX_PICKS, TopicId, TopicLine, fill_slots, topic_mechanism

MECHANISM_VERSION = 1
TOPICS, SLIDERS, POSTER = KINDS = ("topics", "sliders", "poster")
MIN_EPSILON = 0.1
MAX_EPSILON = 1000  # Only rehearsals come near it: the ledger stops real devices at 8.
_MAX_INTEGER = 2**31 - 1
_FIELDS = ("kind", "mechanism", "line", "epsilon", "k", "slots", "bins")
_SECURE_RANDOM = SystemRandom()


@dataclass(frozen=True)
class Report:
    """A noised vector. `line` is the version of the topic line or slider list that it describes."""

    kind: str
    mechanism: int
    line: int
    epsilon: float
    k: int
    slots: tuple[int, ...]
    bins: tuple[int, ...]

    @property
    def hundredths(self) -> int:
        return to_hundredths(self.epsilon)

    def to_json(self) -> dict[str, Any]:
        fields = {name: getattr(self, name) for name in _FIELDS}
        return fields | {"slots": list(self.slots), "bins": list(self.bins)}

    @classmethod
    def from_json(cls, data: object) -> "Report":
        """Read parsed JSON, checking its types. `validate` then checks it against the event."""
        if not isinstance(data, dict) or data.keys() != set(_FIELDS):
            raise ReportError(f"A report is an object with exactly: {', '.join(_FIELDS)}.")
        if data["kind"] not in KINDS:
            raise ReportError(f"A report's kind must be one of: {', '.join(KINDS)}.")
        for name in ("mechanism", "line", "k"):
            if not _is_whole(data[name]):
                raise ReportError(f"A report's {name} must be an integer from 0 to {_MAX_INTEGER}.")
        for name in ("slots", "bins"):
            if not isinstance(data[name], list) or not all(map(_is_whole, data[name])):
                raise ReportError(
                    f"A report's {name} must be a list of integers from 0 to {_MAX_INTEGER}."
                )
        epsilon = to_hundredths(data["epsilon"]) / 100
        slots, bins = tuple(data["slots"]), tuple(data["bins"])
        return cls(data["kind"], data["mechanism"], data["line"], epsilon, data["k"], slots, bins)


def to_hundredths(epsilon: float) -> int:
    """One report's ε as the integer in which tables are built and budgets are summed."""
    if not _is_number_within(epsilon, MIN_EPSILON, MAX_EPSILON):
        raise ReportError(f"Epsilon must be a number from {MIN_EPSILON} to {MAX_EPSILON}.")
    hundredths = round(epsilon * 100)
    if abs(epsilon * 100 - hundredths) > 1e-6:
        raise ReportError("Epsilon must be a multiple of 0.01.")
    return hundredths


def draw_topics(
    picks: Iterable[TopicId],
    pinned: Iterable[TopicId],
    line: TopicLine,
    epsilon: float,
    rng: Random | None = None,
) -> Report:
    """Noise one unpinned pick; failing that a pinned one; failing that a random topic."""
    rng = rng or _SECURE_RANDOM
    hundredths = to_hundredths(epsilon)
    vector = fill_slots(picks, pinned, line, rng)
    slots = sample_slots(1, MAX_PICKS, rng)
    output = topic_mechanism(hundredths, len(line.topics)).draw(vector[slots[0]], rng)
    return _report(TOPICS, line.version, hundredths, slots, [output])


def draw_sliders(
    values: Sequence[float], version: int, epsilon: float, rng: Random | None = None
) -> Report:
    """Noise any vector in [-1, 1]^d, such as slider answers scaled to that range."""
    if len(values) == 0 or not all(_is_number_within(value, -1, 1) for value in values):
        raise ReportError("Slider values must be one or more numbers from -1 to 1.")
    hundredths = to_hundredths(epsilon)
    slots, bins = noise_vector(values, hundredths, rng or _SECURE_RANDOM)
    return _report(SLIDERS, version, hundredths, slots, bins)


def draw_poster(
    picks: Iterable[TopicId], line: TopicLine, epsilon: float, rng: Random | None = None
) -> Report:
    """The SEREN poster's encoding, for rehearsals: +1 for each picked topic, -1 for the rest."""
    values = [-1] * len(line.topics)
    for position in line.positions(picks):
        values[position] = 1
    hundredths = to_hundredths(epsilon)
    slots, bins = noise_vector(values, hundredths, rng or _SECURE_RANDOM)
    return _report(POSTER, line.version, hundredths, slots, bins)


def mechanism_of(report: Report, size: int) -> Mechanism:
    """The table that a report was drawn from; `size` counts its line's leaves, or its sliders."""
    if report.mechanism != MECHANISM_VERSION:
        raise ReportError(
            f"Mechanism version {report.mechanism} is unknown; use version {MECHANISM_VERSION}."
        )
    if report.kind == TOPICS:
        return topic_mechanism(report.hundredths, size)
    return vector_mechanism(report.hundredths, report.k)


def validate(report: Report, size: int) -> None:
    """Raise ReportError unless an honest device could have drawn this report."""
    if report.kind == TOPICS:
        dimensions, k = MAX_PICKS, 1
    else:
        dimensions, k = size, default_k(report.hundredths, size)
    if report.k != k:
        raise ReportError(f"This {report.kind} report must have k = {k}, not {report.k}.")
    if len(report.slots) != k or len(report.bins) != k:
        raise ReportError(f"A report's slots and bins must each hold k = {k} integers.")
    if list(report.slots) != sorted(set(report.slots)):
        raise ReportError("A report's slots must be distinct and in ascending order.")
    bins = mechanism_of(report, size).bins
    for name, values, limit in (("slots", report.slots, dimensions), ("bins", report.bins, bins)):
        if not all(0 <= value < limit for value in values):
            raise ReportError(f"This report's {name} must be from 0 to {limit - 1}.")


def decode(report: Report, size: int) -> list[float]:
    """The unbiased estimate of the vector behind a valid sliders or poster report."""
    if report.kind == TOPICS:
        raise ReportError("A topics report has no vector to decode; use topic_likelihood.")
    mechanism = mechanism_of(report, size)
    vector = [0.0] * size
    for slot, output in zip(report.slots, report.bins, strict=True):
        vector[slot] = mechanism.estimate(output) * size / report.k
    return vector


def topic_likelihood(report: Report, leaves: int) -> list[int]:
    """For each leaf, the exact chance of this report's bin had that leaf been the one noised.

    The chances are integers over the common denominator `mechanism_of(report, leaves).total`.
    """
    if report.kind != TOPICS:
        raise ReportError(f"A {report.kind} report has no likelihood over topics; use decode.")
    mechanism = mechanism_of(report, leaves)
    return [mechanism.weight(leaf, report.bins[0]) for leaf in range(leaves)]


def _report(kind: str, line: int, hundredths: int, slots: list[int], bins: list[int]) -> Report:
    epsilon = hundredths / 100
    return Report(kind, MECHANISM_VERSION, line, epsilon, len(slots), tuple(slots), tuple(bins))


def _is_whole(value: object) -> bool:
    return type(value) is int and 0 <= value <= _MAX_INTEGER


def _is_number_within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high
