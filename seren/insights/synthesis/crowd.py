"""The crowd as a whole, fitted from noisy reports and pins. It holds nothing about one person."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from privacy.inference.crowd import Crowd, Flags, Floats, Habits, Integers, fit_crowd
from seren.insights.synthesis.crowd_posterior import Progress, draw_shares

USUAL_PICKS = 3.0
# Private picks a person, where the stated number of picks leaves none beside the pins.
_FEWEST_PRIVATE = 0.05
_BREADTH_WITHOUT_PINS = 2.5
_PINS_AS_A_GUESS = 0.8
_IMAGINED_PINS = 1.5
_IMAGINED_REPORTS = 40
_EM_STEPS = 12


@dataclass(frozen=True, eq=False)
class FittedCrowd:
    people: int
    areas: Integers
    pins: Floats
    """How many people pinned each topic."""
    private: Floats
    """(draws, topics): each topic's share of the private picks, as draws from the posterior."""
    cells: Integers
    """Topics that are too small to tell apart have one number here, and share their figures."""
    breadth: float
    """As in `Habits`: the lower it is, the more people keep to one area."""
    anchors: Integers
    """The topics that enough people pinned to show what goes with them."""
    anchor_lifts: Floats
    """(anchors, topics): how much likelier each topic is for those people than areas explain."""

    def holders(self, picks: Floats | float) -> Floats:
        """(draws, topics): how many people hold each topic, if they pick so many on average."""
        return _holders(self.people, self.pins, self.private, picks)

    @cached_property
    def lifts(self) -> Floats:
        """(topics, topics): how much likelier one topic is for someone who holds another."""
        share = np.bincount(self.areas, self.holders(USUAL_PICKS).mean(axis=0))
        share = (share / share.sum())[self.areas]
        by_area = 1 + (self.areas[:, None] == self.areas) / (self.breadth * share)
        learned, witnesses = np.zeros_like(by_area), np.zeros_like(by_area)
        learned[self.anchors], witnesses[self.anchors] = np.log(self.anchor_lifts), 1
        lifts = by_area * np.exp((learned + learned.T) / np.maximum(witnesses + witnesses.T, 1))
        np.fill_diagonal(lifts, 0)
        return lifts

    def to_json(self) -> dict[str, Any]:
        return {f.name: np.round(getattr(self, f.name), 7).tolist() for f in fields(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(
            data["people"],
            np.array(data["areas"]),
            np.array(data["pins"]),
            np.array(data["private"]),
            np.array(data["cells"]),
            data["breadth"],
            np.array(data["anchors"], int),
            np.reshape(data["anchor_lifts"], (-1, len(data["areas"]))),
        )


def fit_reports(
    areas: Integers,
    likelihood: Floats,
    pinned: Flags,
    min_people: int,
    rng: np.random.Generator,
    progress: Progress = lambda done: None,
) -> FittedCrowd:
    """`likelihood` and `pinned` are (people, topics), and `areas` numbers each topic's area."""
    people, pins = len(pinned), pinned.sum(axis=0).astype(np.float64)
    urn = fit_crowd(areas, likelihood, pinned, Habits(_BREADTH_WITHOUT_PINS))
    likelihood = _of_private_picks(urn, likelihood, pinned)
    guess = _PINS_AS_A_GUESS * np.log(pins + _IMAGINED_PINS)
    private = draw_shares(likelihood, areas, guess, rng, progress)

    usual = Crowd(areas, private.mean(axis=0), urn.habits)
    anchors = np.flatnonzero(pins >= min_people)
    lifts = _anchor_lifts(usual, likelihood, pinned, anchors, min_people)

    sizes = np.median(_holders(people, pins, private, USUAL_PICKS), axis=0)
    cells = _cells(sizes, areas, min_people)
    for pool in (cells == cell for cell in range(cells.max() + 1)):
        if sizes[pool].sum() >= min_people or pool.all():
            pins[pool] = pins[pool].mean()
            private[:, pool] = private[:, pool].mean(axis=1, keepdims=True)
        else:
            # Too few even together. A fixed number stands in, so no subtraction finds the real one.
            pins[pool], private[:, pool] = min_people / 2 / pool.sum(), 0
    private /= private.sum(axis=1, keepdims=True)
    return FittedCrowd(people, areas, pins, private, cells, urn.habits.breadth, anchors, lifts)


def _holders(people: int, pins: Floats, private: Floats, picks: Floats | float) -> Floats:
    unpinned = np.maximum(picks * people - pins.sum(), _FEWEST_PRIVATE * people)
    return np.minimum(pins + unpinned * private, people)


def _of_private_picks(urn: Crowd, likelihood: Floats, pinned: Flags) -> Floats:
    """Allow for reports that are about a pin, for want of a private pick, by lifting their rows."""
    private, public = urn.explain(likelihood, pinned)
    odds = public / np.maximum(private.sum(axis=1), 1e-9)
    lift = odds * (likelihood @ urn.popularity.astype(likelihood.dtype))
    # In powers of two, so that the rows stay few.
    lift = np.where(odds > 0.02, np.exp2(np.log2(lift + 1e-30).round()), 0)
    return likelihood + lift[:, None].astype(likelihood.dtype)


def _anchor_lifts(
    usual: Crowd, likelihood: Floats, pinned: Flags, anchors: Integers, min_people: int
) -> Floats:
    """What else those who pinned a topic hold, by their reports and by common pairs of pins."""
    matrix = csr_array(pinned, dtype=np.int32)
    pairs = (matrix.T @ matrix).toarray()
    np.fill_diagonal(pairs, 0)
    lifts = np.ones((len(anchors), len(usual.areas)))
    for row, anchor in enumerate(anchors):
        [expected] = usual.next_draw(usual.membership[[anchor]])
        expected[anchor] *= 0.01
        expected /= expected.sum()
        # Pairs that few people pinned are spread as expected, so that none of them leaves a mark.
        common = pairs[anchor] >= min_people
        rest = np.where(common, 0, expected)
        seen = common * pairs[anchor] + pairs[anchor, ~common].sum() * rest / rest.sum()
        reports, shares = likelihood[pinned[:, anchor]], expected
        for _ in range(_EM_STEPS):
            counts = seen + shares * ((1 / (reports @ shares)) @ reports)
            shares = (counts + _IMAGINED_REPORTS * expected) / (counts.sum() + _IMAGINED_REPORTS)
        lifts[row] = shares / expected
    return lifts


def _cells(sizes: Floats, areas: Integers, min_people: int) -> Integers:
    """Pool each area's small topics, and then all the pools that are still small."""
    cells = np.where(sizes < min_people, len(sizes) + areas, np.arange(len(sizes)))
    cells[np.bincount(cells, sizes)[cells] < min_people] = -1
    return np.unique(cells, return_inverse=True)[1]
