"""The arrays that the sampler's kernel works on. Here a is a pair's shared interest."""

from typing import NamedTuple

from matching.engine.learning.evidence import Floats, Integers


class Prior(NamedTuple):
    """The urns of `Circles`, and what each person has told us."""

    areas: Integers
    popularity: Floats
    within_area: Floats
    area_weight: Floats
    breadth: float
    draws: Floats
    likelihood: Floats
    pins: Integers
    circle: Integers


class Feedback(NamedTuple):
    tick_linear: Floats
    tick_quadratic: Floats
    """For each edge, the ticks in both directions score linear × a - quadratic × a²."""
    target: Floats
    precision: Floats
    """For each seat, target ~ N(slope × the mean a, 1 / precision)."""
    slope: float


class State(NamedTuple):
    picks: Integers
    """(people, MAX_PICKS): each person's draws, pins first."""
    drawn: Integers
    """How many of a person's slots are in use."""
    shared: Floats
    """a, for each edge."""
    random: Integers


class Mates(NamedTuple):
    """Working space for one person at a time, with a column for each of their edges."""

    holds: Floats
    """(nodes + 1, columns): the mate's topics and areas. The last row is always empty."""
    height: Floats
    """The size of the entries of the mate's interest vector."""
    linear: Floats
    quadratic: Floats
    """The edge taken alone scores linear × a - quadratic × a²."""
    table_curve: Floats
    """At a table's last column, the weight of (Σa)² in the person's own rating; elsewhere -1."""
    overlap: Floats
    trial: Floats
    """How many nodes are held by both: now, and after the move that is being tried."""
    shared: Floats
