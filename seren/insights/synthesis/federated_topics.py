"""The table that members share: one list of topics a person, laid out by the agreed tree alone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from privacy.device.topic_line import MAX_PICKS
from seren.core.errors import Refusal
from seren.core.formats.topic_trees import Leaf
from seren.insights.synthesis.columns import SEPARATOR, Array, Choices, split_choices
from seren.insights.synthesis.drawing import Row
from seren.insights.synthesis.limits import check_width
from seren.insights.synthesis.schema import Schema

HELD_OUT_SHARE = 0.2


class TopicTable:
    """Every topic is an option and every length is allowed, whether anybody has it or not."""

    def __init__(self, tree: Sequence[Leaf]) -> None:
        if len(tree) < 2:
            raise Refusal("tree_too_small", "Synthetic attendees need at least two topics.")
        self.tree = list(tree)
        # Topics go by number: a name may recur in another area, or hold the separator.
        self._numbers = {leaf: str(number) for number, leaf in enumerate(tree)}
        lengths = tuple(range(1, min(MAX_PICKS, len(tree)) + 1))
        self.schema = Schema([Choices("topics", tuple(map(str, range(len(tree)))), lengths)])
        check_width(self.schema.width)
        self.lengths, self.topics, _ = self.schema.lists[0]
        self.areas = np.unique([area for area, _topic in tree], return_inverse=True)[1]

    def rows(self, people: Iterable[Iterable[Leaf]]) -> list[Row]:
        """Each person's first MAX_PICKS topics. Whoever has none is left out."""
        try:
            lists = [list(dict.fromkeys(self._numbers[leaf] for leaf in own)) for own in people]
        except KeyError as error:
            raise Refusal("unknown_topic", f"{error} is not in the agreed topic tree.") from None
        return [(SEPARATOR.join(own[:MAX_PICKS]),) for own in lists if own]

    def people(self, rows: Iterable[Row]) -> list[list[Leaf]]:
        return [[self.tree[int(number)] for number in split_choices(cell)] for (cell,) in rows]

    def split(self, rows: Sequence[Row], seed: int) -> tuple[Array, Array]:
        """Encoded rows to train on, and to hold out.

        Each person tosses a coin. With a quota, one more person could change another's side.
        """
        encoded = self.schema.encode(rows) if rows else np.zeros((0, self.schema.width), np.float32)
        is_held = np.random.default_rng(seed).random(len(rows)) < HELD_OUT_SHARE
        return encoded[~is_held], encoded[is_held]


@dataclass(frozen=True, eq=False)
class Moments:
    """What a model says of a crowd, as far as a few held-out people can check it."""

    shares: Array
    """Of each flag: the lengths, and then the topics."""
    covariance: Array
    """Between topics. The diagonal means nothing."""

    @classmethod
    def of(cls, table: TopicTable, encoded: Array) -> Self:
        centred = (encoded - encoded.mean(axis=0))[:, table.topics]
        return cls(encoded.mean(axis=0), centred.T @ centred / len(encoded))

    def error(self, table: TopicTable, real: Self) -> float:
        """The squared error of the share that holds each flag, and each pair of topics."""
        pairs = np.triu(self._pairs(table) - real._pairs(table), 1)
        return float(np.square(self.shares - real.shares).sum() + np.square(pairs).sum())

    def _pairs(self, table: TopicTable) -> Array:
        return self.covariance + np.outer(self.shares[table.topics], self.shares[table.topics])
