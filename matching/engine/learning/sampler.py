"""The compiled kernel: one Metropolis-within-Gibbs sweep over everyone's topics.

Feedback depends on a pair only through its shared interest a, and its log-likelihood is a
quadratic in a. Trying another set of topics therefore costs a few operations for each edge.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from matching.engine.learning.evidence import Floats, Integers
from matching.engine.learning.history import History

PROPOSALS = 40
_ADD_OR_DROP = 0.15
_NONE = -1

_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_inline = njit(inline="always")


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
    count: Integers
    shared: Floats
    """a, for each edge."""
    random: Integers


@_kernel
def sweep(prior: Prior, past: History, feedback: Feedback, state: State, moments: Floats) -> None:
    """Add each person's interest vector and its squares to `moments`: (people, nodes, 2)."""
    people, topics = prior.likelihood.shape
    nodes = moments.shape[1]
    widest = np.diff(past.first_edge[past.first_seat]).max()
    mate_holds = np.zeros((nodes + 1, widest), np.float32)
    edges = np.zeros((7, widest), np.float32)
    proposal = np.zeros((2, topics))
    held = np.zeros(nodes, np.int64)
    for person in range(people):
        _load_mates(person, prior, past, feedback, state, mate_holds, edges)
        _load_proposal(person, prior, past, state, proposal)
        _resample(person, prior, past, feedback, state, moments, mate_holds, edges, proposal, held)
        _store_edges(person, prior, past, state, mate_holds, edges[4])


@_inline
def _uniform(random: Integers) -> float:
    """Xorshift: several times quicker here than NumPy's generator."""
    bits = random[0]
    bits ^= bits << np.uint64(13)
    bits ^= bits >> np.uint64(7)
    bits ^= bits << np.uint64(17)
    random[0] = bits
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@_inline
def _search(cumulative: Floats, ticket: float) -> int:
    """A binary search without branches, which the processor could not predict."""
    low, span = 0, len(cumulative)
    while span > 1:
        half = span >> 1
        low += half * (cumulative[np.uint64(low + half - 1)] <= ticket)
        span -= half
    return low


@_inline
def _edge_range(person: int, past: History) -> tuple[int, int]:
    return past.first_edge[past.first_seat[person]], past.first_edge[past.first_seat[person + 1]]


@_inline
def _rating_terms(seat: int, past: History, feedback: Feedback) -> tuple[float, float]:
    """A rating scores linear × s - quadratic × s², where s sums a over the seat's edges."""
    slope = feedback.slope / (past.first_edge[seat + 1] - past.first_edge[seat])
    weight = feedback.precision[seat] * slope
    return weight * feedback.target[seat], weight * slope / 2


@_inline
def _rest_of_table(edge: int, past: History, state: State) -> float:
    seat, total = past.seat[edge], -state.shared[edge]
    for other in range(past.first_edge[seat], past.first_edge[seat + 1]):
        total += state.shared[other]
    return total


@_kernel
def _load_mates(
    person: int,
    prior: Prior,
    past: History,
    feedback: Feedback,
    state: State,
    mate_holds: Floats,
    edges: Floats,
) -> None:
    """Note what each mate holds, and all that is quadratic in each edge taken alone."""
    height, linear, quadratic = edges[0], edges[1], edges[2]
    first, stop = _edge_range(person, past)
    for edge in range(first, stop):
        column, mate, size = edge - first, past.mate[edge], 0.0
        for slot in range(state.count[mate]):
            topic = state.picks[mate, slot]
            for node in (topic, len(prior.areas) + prior.areas[topic]):
                size += 1 - mate_holds[node, column]
                mate_holds[node, column] = 1
        height[column] = 1 / np.sqrt(size)
        back = past.back[edge]
        own, own_curve = _rating_terms(past.seat[edge], past, feedback)
        edges[6, column] = own_curve if edge + 1 == past.first_edge[past.seat[edge] + 1] else -1
        theirs, curve = _rating_terms(past.seat[back], past, feedback)
        theirs -= 2 * curve * _rest_of_table(back, past, state)
        linear[column] = feedback.tick_linear[edge] + own + theirs
        quadratic[column] = feedback.tick_quadratic[edge] + curve


@_kernel
def _load_proposal(
    person: int, prior: Prior, past: History, state: State, proposal: Floats
) -> None:
    """Propose topics that are popular, that fit the report, or that a ticked mate holds."""
    chance, cumulative = proposal[0], proposal[1]
    popularity, likelihood = prior.popularity, prior.likelihood[person]
    chance[:] = 0
    liked, evidence, total = 1e-9, 0.0, 0.0
    first, stop = _edge_range(person, past)
    for edge in range(first, stop):
        if past.ticked[edge] or past.ticked[past.back[edge]]:
            for slot in range(state.count[past.mate[edge]]):
                chance[state.picks[past.mate[edge], slot]] += 1
                liked += 1
    for topic in range(len(chance)):
        evidence += popularity[topic] * likelihood[topic]
    for topic in range(len(chance)):
        chance[topic] = chance[topic] / liked + popularity[topic] * (
            1.5 + likelihood[topic] / evidence
        )
    for topic in range(len(chance)):
        total += chance[topic]
        cumulative[topic] = total


@_kernel
def _resample(
    person: int,
    prior: Prior,
    past: History,
    feedback: Feedback,
    state: State,
    moments: Floats,
    mate_holds: Floats,
    edges: Floats,
    proposal: Floats,
    held: Integers,
) -> None:
    """Try to add, drop or replace one draw, PROPOSALS times, and leave each edge's a in `edges`."""
    areas, topics, nothing = prior.areas, len(prior.areas), len(held)
    height, linear, quadratic, overlap, trial = edges[0], edges[1], edges[2], edges[3], edges[4]
    shared, own_curve = edges[5], edges[6]
    chance, cumulative = proposal[0], proposal[1]
    picks, count, pins = state.picks[person], state.count[person], prior.pins[person]
    likelihood, random = prior.likelihood[person], state.random
    area_weight = prior.area_weight[prior.circle[person]]
    within_area = prior.within_area[prior.circle[person]]
    first, stop = _edge_range(person, past)

    lanes = stop - first
    overlap[:] = 0
    size, private, private_sum, pinned_mean = 0, 0, 0.0, 0.0
    for slot in range(count):
        topic = picks[slot]
        if slot < pins:
            pinned_mean += likelihood[topic] / pins
        elif held[topic] == 0:
            private, private_sum = private + 1, private_sum + likelihood[topic]
        for node in (topic, topics + areas[topic]):
            held[node] += 1
            if held[node] == 1:
                size += 1
                for column in range(stop - first):
                    overlap[column] += mate_holds[node, column]

    fit, report, since = 0.0, 1.0, 0
    for step in range(PROPOSALS + 1):
        old, new, slot, odds = _NONE, _NONE, count, 1.0
        # Step 0 changes nothing: it scores the current draws.
        if step > 0:
            move = _uniform(random)
            drops, adds = move >= _ADD_OR_DROP, move < 1 - _ADD_OR_DROP
            after = count + adds - drops
            if (drops and count == pins) or not 0 < after <= len(picks):
                continue
            odds = prior.draws[after] / prior.draws[count]
            if drops:
                slot = pins + int(_uniform(random) * (count - pins))
                old = picks[slot]
                urn = area_weight[areas[old]] + held[topics + areas[old]] - 1
                odds *= chance[old] / cumulative[-1] * (prior.breadth + count - 1)
                odds /= within_area[old] * urn
            if adds:
                new = _search(cumulative, _uniform(random) * cumulative[-1])
                urn = area_weight[areas[new]] + held[topics + areas[new]]
                urn -= drops and areas[old] == areas[new]
                odds *= within_area[new] * urn * cumulative[-1]
                odds /= chance[new] * (prior.breadth + after - 1)
            if old == new:
                continue

        lost = lost_area = won = won_area = nothing
        new_private, new_sum, new_size = private, private_sum, size
        same_area = old != _NONE and new != _NONE and areas[old] == areas[new]
        if old != _NONE and held[old] == 1:
            lost, new_size = old, new_size - 1
            new_private, new_sum = new_private - 1, new_sum - likelihood[old]
            if held[topics + areas[old]] == 1 and not same_area:
                lost_area, new_size = topics + areas[old], new_size - 1
        if new != _NONE and held[new] == 0:
            won, new_size = new, new_size + 1
            new_private, new_sum = new_private + 1, new_sum + likelihood[new]
            if held[topics + areas[new]] == 0:
                won_area, new_size = topics + areas[new], new_size + 1
        new_report = new_sum / new_private if new_private else pinned_mean

        new_fit, own_height = np.float32(0), np.float32(1 / np.sqrt(new_size))
        for column in range(lanes):
            trial[column] = overlap[column] + (
                mate_holds[won, column]
                + mate_holds[won_area, column]
                - mate_holds[lost, column]
                - mate_holds[lost_area, column]
            )
            shared[column] = trial[column] * height[column] * own_height
            new_fit += shared[column] * (linear[column] - quadratic[column] * shared[column])
        table = np.float32(0)
        for column in range(stop - first):
            table += shared[column]
            if own_curve[column] >= 0:
                new_fit -= own_curve[column] * table * table
                table = np.float32(0)

        if step > 0 and _uniform(random) * report >= odds * new_report * np.exp(new_fit - fit):
            continue
        _credit(moments[person], picks, count, areas, held, size, step - since)
        fit, report, since = new_fit, new_report, step
        private, private_sum, size = new_private, new_sum, new_size
        for column in range(stop - first):
            overlap[column] = trial[column]
        if old != _NONE:
            held[old] -= 1
            held[topics + areas[old]] -= 1
            count -= 1
            picks[slot] = picks[count]
        if new != _NONE:
            held[new] += 1
            held[topics + areas[new]] += 1
            picks[count] = new
            count += 1

    _credit(moments[person], picks, count, areas, held, size, PROPOSALS - since)
    state.count[person] = count
    for column in range(stop - first):
        trial[column] = overlap[column] * height[column] / np.sqrt(size)
    for topic in picks[:count]:
        held[topic] = held[topics + areas[topic]] = 0


@_inline
def _credit(
    moments: Floats,
    picks: Integers,
    count: int,
    areas: Integers,
    held: Integers,
    size: int,
    steps: int,
) -> None:
    """Tally the draws for as many steps as they lasted."""
    height = 1 / np.sqrt(size)
    for slot in range(count):
        topic = picks[slot]
        for node in (topic, len(areas) + areas[topic]):
            share = height * steps / (PROPOSALS * held[node])
            moments[node, 0] += share
            moments[node, 1] += share * height


@_kernel
def _store_edges(
    person: int, prior: Prior, past: History, state: State, mate_holds: Floats, shared: Floats
) -> None:
    """Keep each edge's a, and leave `mate_holds` empty for the next person."""
    first, stop = _edge_range(person, past)
    for edge in range(first, stop):
        column, mate = edge - first, past.mate[edge]
        state.shared[edge] = state.shared[past.back[edge]] = shared[column]
        for slot in range(state.count[mate]):
            topic = state.picks[mate, slot]
            mate_holds[topic, column] = 0
            mate_holds[len(prior.areas) + prior.areas[topic], column] = 0
