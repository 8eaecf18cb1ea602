"""Training a space, and judging one."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch

from privacy.audit.cells import CROWD
from recsys.hyperbolic.data import Catalogue, Likes, Space
from recsys.hyperbolic.embedding import embed_tree
from recsys.hyperbolic.layout import CURVATURE, DIMENSIONS, at_topics, untrained_space
from recsys.hyperbolic.model import Evidence, Model, Progress
from recsys.hyperbolic.pretraining import HeadStart
from recsys.hyperbolic.softmax import fit_softmax

Objective = Callable[[Space, Evidence, torch.Generator, Progress | None], Space]


def train(
    catalogue: Catalogue,
    likes: Likes,
    seed: int,
    progress: Progress | None = None,
    min_people: int = CROWD,
    *,
    start: HeadStart | None = None,
    objective: Objective = fit_softmax,
    dimensions: int = DIMENSIONS,
    curvature: float = CURVATURE,
) -> Space:
    """Embed the tree, then learn from what at least `min_people` people have in common.

    Other taps are dropped first, so the result is the same, bit for bit, without them. `progress`
    is told the share that is done, up to 1. `curvature` is where learning starts; 0 stays flat.
    """
    likes.check_against(catalogue)
    shared, generator = likes.shared_by(min_people), torch.Generator().manual_seed(seed)
    space = embed_tree(untrained_space(catalogue, dimensions, curvature), catalogue, generator)
    if start:
        space = start.applied_to(space, catalogue)
    if not shared.items:
        return space
    space = objective(space, Evidence.from_likes(catalogue, shared), generator, progress)
    unlearned = at_topics(catalogue.item_topics, space.topics, space.curvature)
    return replace(
        space,
        items=np.where(space.learned[:, None], space.items, unlearned),
        # An item with too few taps counts as being as popular as the least popular learned one.
        bias=np.where(space.learned, space.bias - space.bias[space.learned].min(), 0),
    )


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
        scores = model.scores(model.place(topics, taps)).masked_fill(taps > 0, -torch.inf)
        errors += (-scores.log_softmax(1)[range(len(hidden)), hidden]).tolist()
    return float(np.mean(errors)) if errors else None
