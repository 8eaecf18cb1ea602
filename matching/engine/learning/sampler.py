"""The compiled kernel: one Metropolis-within-Gibbs sweep over everyone's topics.

Feedback depends on a pair only through its shared interest a, and its log-likelihood is a
quadratic in a. Trying another set of topics therefore costs a few operations for each edge.
"""

import numpy as np
from numba import njit

from matching.engine.learning.evidence import Floats, Integers
from matching.engine.learning.history import History
from matching.engine.learning.sampler_inputs import Feedback, Mates, Prior, State

PROPOSALS = 40
_ADD_OR_DROP = 0.15
_NONE = -1

_kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
_inline = njit(inline="always")


@_kernel
def sweep(prior: Prior, past: History, feedback: Feedback, state: State, moments: Floats) -> None:
    """Add each person's interest vector and its squares to `moments`: (people, nodes, 2)."""
    people, topics = prior.likelihood.shape
    nodes = moments.shape[1]
    widest = np.diff(past.first_edge[past.first_seat]).max()
    holds, row = np.zeros((nodes + 1, widest), np.float32), np.zeros((7, widest), np.float32)
    mates = Mates(holds, row[0], row[1], row[2], row[3], row[4], row[5], row[6])
    proposal = np.zeros((2, topics))
    held = np.zeros(nodes, np.int64)
    for person in range(people):
        _load_mates(person, prior, past, feedback, state, mates)
        _load_proposal(person, prior, past, state, proposal)
        _resample(person, prior, past, feedback, state, moments, mates, proposal, held)
        _store_edges(person, prior, past, state, mates)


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
    person: int, prior: Prior, past: History, feedback: Feedback, state: State, mates: Mates
) -> None:
    """Note what each mate holds, and all that is quadratic in each edge taken alone."""
    first, stop = _edge_range(person, past)
    for edge in range(first, stop):
        column, mate, size = edge - first, past.mate[edge], 0.0
        for slot in range(state.drawn[mate]):
            topic = state.picks[mate, slot]
            for node in (topic, len(prior.areas) + prior.areas[topic]):
                size += 1 - mates.holds[node, column]
                mates.holds[node, column] = 1
        mates.height[column] = 1 / np.sqrt(size)
        back = past.back[edge]
        own, own_curve = _rating_terms(past.seat[edge], past, feedback)
        is_last = edge + 1 == past.first_edge[past.seat[edge] + 1]
        mates.table_curve[column] = own_curve if is_last else -1
        theirs, curve = _rating_terms(past.seat[back], past, feedback)
        theirs -= 2 * curve * _rest_of_table(back, past, state)
        mates.linear[column] = feedback.tick_linear[edge] + own + theirs
        mates.quadratic[column] = feedback.tick_quadratic[edge] + curve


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
            for slot in range(state.drawn[past.mate[edge]]):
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
    mates: Mates,
    proposal: Floats,
    held: Integers,
) -> None:
    """Try to add, drop or replace one draw, PROPOSALS times, and leave each edge's a in `mates`."""
    areas, topics, nothing = prior.areas, len(prior.areas), len(held)
    chance, cumulative = proposal[0], proposal[1]
    picks, count, pins = state.picks[person], state.drawn[person], prior.pins[person]
    likelihood, random = prior.likelihood[person], state.random
    area_weight = prior.area_weight[prior.circle[person]]
    within_area = prior.within_area[prior.circle[person]]
    first, stop = _edge_range(person, past)

    overlap, columns = mates.overlap, stop - first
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
                for column in range(columns):
                    overlap[column] += mates.holds[node, column]

    fit, report, since = np.float32(0), 1.0, 0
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

        new_fit = _fit(mates, columns, (won, won_area), (lost, lost_area), new_size)
        if step > 0 and _uniform(random) * report >= odds * new_report * np.exp(new_fit - fit):
            continue
        _credit(moments[person], picks, count, areas, held, size, step - since)
        fit, report, since = new_fit, new_report, step
        private, private_sum, size = new_private, new_sum, new_size
        for column in range(columns):
            overlap[column] = mates.trial[column]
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
    state.drawn[person] = count
    for column in range(columns):
        mates.shared[column] = overlap[column] * mates.height[column] / np.sqrt(size)
    for topic in picks[:count]:
        held[topic] = held[topics + areas[topic]] = 0


@_inline
def _fit(
    mates: Mates, columns: int, won: tuple[int, int], lost: tuple[int, int], size: int
) -> np.float32:
    """The log-likelihood of the feedback, if the person won and lost these nodes."""
    holds, shared = mates.holds, mates.shared
    fit, table, height = np.float32(0), np.float32(0), np.float32(1 / np.sqrt(size))
    for column in range(columns):
        gained = holds[won[0], column] + holds[won[1], column]
        mates.trial[column] = (
            mates.overlap[column] + gained - holds[lost[0], column] - holds[lost[1], column]
        )
        shared[column] = mates.trial[column] * mates.height[column] * height
        fit += shared[column] * (mates.linear[column] - mates.quadratic[column] * shared[column])
    for column in range(columns):
        table += shared[column]
        if mates.table_curve[column] >= 0:
            fit -= mates.table_curve[column] * table * table
            table = np.float32(0)
    return fit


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
def _store_edges(person: int, prior: Prior, past: History, state: State, mates: Mates) -> None:
    """Keep each edge's a, and leave `mates.holds` empty for the next person."""
    first, stop = _edge_range(person, past)
    for edge in range(first, stop):
        column, mate = edge - first, past.mate[edge]
        state.shared[edge] = state.shared[past.back[edge]] = mates.shared[column]
        for slot in range(state.drawn[mate]):
            topic = state.picks[mate, slot]
            mates.holds[topic, column] = 0
            mates.holds[len(prior.areas) + prior.areas[topic], column] = 0
