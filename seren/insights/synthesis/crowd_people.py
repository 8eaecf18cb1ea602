"""People who don't exist, drawn from a fitted crowd."""

import numpy as np

from privacy.device.topic_line import MAX_PICKS
from privacy.inference.crowd import Floats, Integers
from seren.insights.synthesis.crowd import FittedCrowd

_TRADES_A_PICK = 40
_EMPTY = -1


def draw_people(crowd: FittedCrowd, picks: float, rng: np.random.Generator) -> list[list[int]]:
    """As many people as were fitted, with `picks` topics each on average, as topic indices.

    Each topic is dealt to exactly its fitted number of people, so sampling adds no error. People
    then trade topics, which keeps those totals, towards the ones that go together.
    """
    holders = np.median(crowd.holders(picks), axis=0)
    most = min(len(holders), MAX_PICKS) * crowd.people
    wanted = min(max(picks * crowd.people, crowd.pins.sum()), most)
    hands = _deal(_whole_numbers(holders, round(wanted), crowd.people), crowd.people, rng)
    for _ in range(_TRADES_A_PICK * hands.shape[1]):
        _trade(hands, crowd.lifts, rng)
    return [sorted(topic for topic in hand if topic != _EMPTY) for hand in hands.tolist()]


def _whole_numbers(holders: Floats, total: int, most: int) -> Integers:
    """In proportion to `holders`, with this total and none above `most`."""
    exact = holders + 1e-9
    while (exact := exact * total / exact.sum()).max() > most + 1e-3:
        exact = np.minimum(exact, most)
    counts = exact.astype(int)
    counts[np.argsort(counts - exact)[: total - counts.sum()]] += 1
    return counts


def _deal(counts: Integers, people: int, rng: np.random.Generator) -> Integers:
    """Round the table, one topic after another, so that nobody gets the same one twice."""
    order = rng.permutation(len(counts))
    deck = np.repeat(order, counts[order])
    deck = np.pad(deck, (0, -len(deck) % people), constant_values=_EMPTY)
    return rng.permutation(deck.reshape(-1, people).T)


def _trade(hands: Integers, lifts: Floats, rng: np.random.Generator) -> None:
    """Pair everyone off. Each pair may swap one topic, by Metropolis's rule."""
    pairs = rng.permutation(len(hands))[: len(hands) // 2 * 2].reshape(2, -1)
    slots = rng.integers(hands.shape[1], size=pairs.shape)
    held, given = hands[pairs], hands[pairs, slots]
    taken = given[::-1]
    kept = (held != _EMPTY) & (held != given[..., None])

    def fit(topic: Integers) -> Floats:
        return ((lifts[held, topic[..., None]] * kept).sum(axis=-1) + 1e-9).prod(axis=0)

    possible = ((given != _EMPTY) & (held != taken[..., None]).all(axis=-1)).all(axis=0)
    agreed = possible & (rng.random(len(possible)) * fit(given) < fit(taken))
    hands[pairs[:, agreed], slots[:, agreed]] = taken[:, agreed]
