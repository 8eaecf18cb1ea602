"""Training a space, and judging one."""

from dataclasses import replace

import numpy as np
import torch

from recsys.hyperbolic.data import Catalogue, Likes, Space
from recsys.hyperbolic.layout import at_topics, incidence, untrained_space
from recsys.hyperbolic.model import Model, Progress


def train(
    catalogue: Catalogue,
    likes: Likes,
    seed: int,
    progress: Progress | None = None,
    min_people: int = 10,
) -> Space:
    """Fit a space. `progress` is called now and then with the share that is done, up to 1."""
    likes.check_against(catalogue)
    space, shared = untrained_space(catalogue), likes.shared_by(min_people)
    if not shared.items:
        return space
    rng = np.random.default_rng(seed)
    taps = incidence(shared.items, len(space.items))
    rows = np.unique(taps.indices)
    taps, topics = taps[:, rows], incidence(shared.topics, len(space.topics))
    model = Model(space, rows)
    start = model.points.detach().clone()

    def loss() -> torch.Tensor:
        people = rng.integers(taps.shape[0], size=256)
        liked = torch.tensor(taps[people].toarray())
        shown = liked * torch.tensor(rng.random(liked.shape) < rng.random((256, 1)))
        scores = model.scores(torch.tensor(topics[people].toarray()), shown) - 1e4 * shown
        error = -(scores.log_softmax(1) * (liked - shown)).sum() / 256
        return error + 5 * ((model.points - start) ** 2).sum() / taps.shape[0]

    model.minimise(loss, 300, 0.1, progress)
    space = model.to_space()
    placed = at_topics(catalogue.item_topics, space.topics, space.curvature)
    return replace(space, items=np.where(space.learned[:, None], space.items, placed))


@torch.no_grad()
def held_out_error(space: Space, catalogue: Catalogue, likes: Likes) -> float | None:
    """How badly the space predicts these people's taps (mean −log p), or None without any.

    Each tap is hidden in turn. Pass people that the space was not trained on, and the catalogue
    whose rows it has.
    """
    likes.check_against(catalogue)
    model, errors = Model(space, np.arange(len(space.items))), []
    for tapped, known in zip(likes.items, likes.topics, strict=True):
        hidden = sorted(set(tapped))
        taps = torch.zeros(len(hidden), len(space.items))
        taps[:, hidden] = 1 - torch.eye(len(hidden))
        topics = torch.zeros(len(hidden), len(space.topics))
        topics[:, known] = 1
        scores = model.scores(topics, taps).masked_fill(taps > 0, -torch.inf)
        errors += (-scores.log_softmax(1)[range(len(hidden)), hidden]).tolist()
    return float(np.mean(errors)) if errors else None
