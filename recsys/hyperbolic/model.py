"""A space while it is being trained, and the loop that trains it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from recsys.hyperbolic.data import Space
from recsys.hyperbolic.geometry import midpoints
from recsys.hyperbolic.manifold import RiemannianAdam, all_distances, radius

Progress = Callable[[float], None]
SCALAR_RATE = 0.03
WARM_UP = 0.05
# Beyond these, single precision no longer tells near points apart.
CURVATURES = (0.01, 4.0)


class Model:
    """The topics, some of the items, and any extra points that only training needs."""

    def __init__(self, space: Space, item_rows: np.ndarray, extra: int = 0) -> None:
        self.start, self.item_rows = space, item_rows
        dimensions = space.topics.shape[1]
        points = np.vstack([space.topics, space.items[item_rows], np.zeros((extra, dimensions))])
        self.points = _parameter(points)
        self.bias = _parameter(space.bias[item_rows])
        self.logs = _parameter(np.zeros(4))
        self.initial = torch.tensor(
            [space.curvature, space.sharpness, space.pick_weight, space.origin_weight]
        )
        self.sizes = [len(space.topics), len(item_rows), extra]

    def scalars(self) -> Tensor:
        """Curvature, sharpness, pick weight and origin weight. None can change its sign."""
        return self.initial * self.logs.exp()

    def scores(self, topics: Tensor, taps: Tensor) -> Tensor:
        """Each person's score for each item, as `privacy.device.ranking` computes it."""
        c, sharpness, pick_weight, origin_weight = self.scalars()
        weights = torch.cat([pick_weight * topics, taps], dim=1)
        people = midpoints(weights, self.points, c, origin_weight)
        items = self.points[self.sizes[0] :]
        # The person's own radius is left out: it is the same for every item.
        lift = self.bias + sharpness / 2 * radius(items, c) ** 2
        return lift - sharpness / 2 * all_distances(people, items, c) ** 2

    def minimise(
        self, loss: Callable[[], Tensor], steps: int, rate: float, progress: Progress | None
    ) -> None:
        on_manifold = RiemannianAdam(self.points)
        flat = torch.optim.Adam([self.bias, self.logs], SCALAR_RATE)
        for step in range(steps):
            pace = min((step + 1) / (WARM_UP * steps), 1 - step / steps)
            loss().backward()
            on_manifold.step(rate * pace, self.scalars()[0].item())
            flat.param_groups[0]["lr"] = SCALAR_RATE * pace
            flat.step()
            flat.zero_grad()
            if self.start.curvature:
                self.logs.data[0].clamp_(*np.log(np.divide(CURVATURES, self.start.curvature)))
            if progress and (step + 1) % 20 == 0:
                progress((step + 1) / steps)

    def to_space(self) -> Space:
        topics, own, _ = (part.double().numpy() for part in self.points.detach().split(self.sizes))
        items, bias = self.start.items.copy(), self.start.bias.copy()
        items[self.item_rows], bias[self.item_rows] = own, self.bias.detach().numpy()
        learned = np.isin(np.arange(len(items)), self.item_rows)
        scalars = dict(zip(self.start.settings(), self.scalars().tolist(), strict=True))
        return replace(
            self.start, topics=topics, items=items, bias=bias, learned=learned, **scalars
        )


def _parameter(values: np.ndarray) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, requires_grad=True)
