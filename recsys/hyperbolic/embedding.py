"""The Poincaré embedding of the topic tree, from which all training starts."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from recsys.hyperbolic.data import Catalogue, Space
from recsys.hyperbolic.layout import TOPIC_RADIUS, at_topics
from recsys.hyperbolic.manifold import all_distances, radius
from recsys.hyperbolic.model import Model
from recsys.hyperbolic.tree import exact_directions

STEPS = 60
BATCH = 256


def embed_tree(start: Space, catalogue: Catalogue, generator: torch.Generator) -> Space:
    """Move the topics until their distances are those of the tree's exact layout.

    Folding that layout into few dimensions leaves some unrelated topics near each other by chance.
    """
    if not catalogue.areas:
        return start
    c, model = start.curvature, Model(start, np.arange(0))
    exact = torch.from_numpy(TOPIC_RADIUS * exact_directions(catalogue.areas)).float()
    distances, radii = all_distances(exact, exact, c), radius(exact, c)

    def loss() -> Tensor:
        batch = torch.randperm(len(exact), generator=generator)[:BATCH]
        stress = all_distances(model.topics[batch], model.topics, c) ** 2 - distances[batch] ** 2
        # The fourth power goes after the few bad collisions rather than the many slight ones.
        return (stress**4).mean() + ((radius(model.topics, c) - radii) ** 2).mean()

    model.minimise(loss, STEPS, None)
    topics = model.to_space().topics
    return replace(start, topics=topics, items=at_topics(catalogue.item_topics, topics, c))
