"""A space while it is being trained, and the loop that trains it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.sparse import csr_array
from torch import Tensor

from recsys.hyperbolic.data import Array, Catalogue, Likes, Space
from recsys.hyperbolic.geometry import midpoints
from recsys.hyperbolic.layout import ITEM_ORIGIN_WEIGHT, incidence
from recsys.hyperbolic.manifold import RiemannianAdam, all_distances, radius

Progress = Callable[[float], None]

POINT_RATE = 0.1
SCALAR_RATE = 0.03
WARM_UP = 0.05
STEPS_PER_REPORT = 20
# The prior's weights, in nats per squared unit. They do not grow with the data, so they rule a
# small event and fade in a large one.
TOPIC_TETHER = 2.0
ITEM_TETHER = 20.0
BIAS_TETHER = 0.3
SCALAR_TETHER = 5.0


@dataclass(frozen=True)
class Evidence:
    """Likes as matrices with a row for each person. Untapped items have no column."""

    item_rows: NDArray[np.int64]
    taps: csr_array
    topics: csr_array
    item_topics: Tensor

    @classmethod
    def from_likes(cls, catalogue: Catalogue, likes: Likes) -> Self:
        taps = incidence(likes.items, len(catalogue.item_topics))
        rows, topic_count = np.unique(taps.indices), len(catalogue.areas)
        item_topics = dense(incidence(catalogue.item_topics, topic_count)[rows])
        return cls(rows, taps[:, rows], incidence(likes.topics, topic_count), item_topics)


class Model:
    """A space's topics and some of its items as tensors. Scalars learn a log of their change."""

    def __init__(self, start: Space, item_rows: NDArray[np.int64]) -> None:
        self.start, self.item_rows = start, item_rows
        self.topics = parameter(start.topics)
        self.items = parameter(start.items[item_rows])
        self.bias = parameter(start.bias[item_rows, None])
        self.initial = torch.tensor(list(start.settings().values()))
        self.changes = parameter(np.zeros((len(self.initial), 1)))

    def scalars(self) -> Tensor:
        """Curvature, sharpness, pick weight and origin weight. A flat space stays flat."""
        return self.initial * self.changes[:, 0].exp()

    def place(self, topics: Tensor, taps: Tensor) -> Tensor:
        c, _, pick_weight, origin_weight = self.scalars()
        weights = torch.cat([pick_weight * topics, taps], dim=1)
        return midpoints(weights, torch.cat([self.topics, self.items]), c, origin_weight)

    def scores(self, people: Tensor, *, moves_items: bool = True) -> Tensor:
        """The device's score for each person and item, up to a constant for each person."""
        c, sharpness, _, _ = self.scalars()
        items, bias = (x if moves_items else x.detach() for x in (self.items, self.bias))
        lift = bias[:, 0] + sharpness / 2 * radius(items, c) ** 2
        return lift - sharpness / 2 * all_distances(people, items, c) ** 2

    def prior(self, item_topics: Tensor) -> Tensor:
        """Ties topics to the tree, items to their topics, and scalars to their defaults."""
        homes = midpoints(item_topics, self.topics, self.scalars()[0].detach(), ITEM_ORIGIN_WEIGHT)
        return (
            TOPIC_TETHER * (self.topics - torch.tensor(self.start.topics).float()).square().sum()
            + ITEM_TETHER * (self.items - homes).square().sum()
            + BIAS_TETHER * (self.bias - self.bias.mean()).square().sum()
            + SCALAR_TETHER * self.changes.square().sum()
        )

    def minimise(
        self, loss: Callable[[], Tensor], steps: int, progress: Progress | None, *extra: Tensor
    ) -> None:
        """Descend on all that the loss uses, with `extra` points that only training needs."""
        # These tensors are too small to gain from threads, and a round may need the other cores.
        torch.set_num_threads(1)
        curved = [RiemannianAdam(points) for points in (self.topics, self.items, *extra)]
        flat = [RiemannianAdam(self.bias), RiemannianAdam(self.changes)]
        for step in range(1, steps + 1):
            pace = min(step / (WARM_UP * steps), 1 - (step - 1) / steps)
            loss().backward()
            c = self.scalars()[0].item()
            for optimiser in curved:
                optimiser.step(POINT_RATE * pace, c)
            for optimiser in flat:
                optimiser.step(SCALAR_RATE * pace, 0)
            if progress and step % STEPS_PER_REPORT == 0:
                progress(step / steps)

    def to_space(self) -> Space:
        items, bias = self.start.items.copy(), self.start.bias.copy()
        items[self.item_rows] = self.items.detach().numpy()
        bias[self.item_rows] = self.bias.detach().numpy()[:, 0]
        curvature, sharpness, pick_weight, origin_weight = self.scalars().tolist()
        return replace(
            self.start,
            topics=self.topics.detach().double().numpy(),
            items=items,
            bias=bias,
            learned=np.isin(np.arange(len(items)), self.item_rows),
            curvature=curvature,
            sharpness=sharpness,
            pick_weight=pick_weight,
            origin_weight=origin_weight,
        )


def parameter(values: Array) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, requires_grad=True)


def dense(matrix: csr_array) -> Tensor:
    return torch.from_numpy(matrix.toarray())
