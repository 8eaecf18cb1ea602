"""HyperML (Vinh Tran et al. 2020): the pull-push loss plus γ times the distortion loss.

It is the baseline of `softmax`. Each person has a point while it trains; those are then thrown
away, since a space may hold nothing about one person.
"""

import numpy as np
import torch
from scipy.sparse import hstack
from torch import Tensor

from recsys.hyperbolic.data import Space
from recsys.hyperbolic.geometry import Scalar
from recsys.hyperbolic.manifold import TINY, distance, logarithmic_map, radius
from recsys.hyperbolic.model import Evidence, Model, Progress, dense, parameter

STEPS = 400
BATCH = 4096
MARGIN = 1.0
GAMMA = 0.5
NUDGE = 0.05
# The hinge's slope is far below the softmax's, so the same prior would drown it.
PRIOR_WEIGHT = 0.1


def pull_push(people: Tensor, liked: Tensor, others: Tensor, c: Scalar) -> Tensor:
    """[m + d²(person, liked) − d²(person, other)]₊"""
    return (MARGIN + distance(people, liked, c) ** 2 - distance(people, others, c) ** 2).relu()


def distortion(x: Tensor, y: Tensor, c: Scalar) -> Tensor:
    """|d − e| / e, where e is the distance in the origin's tangent space. Zero when flat."""
    apart = logarithmic_map(x, c) - logarithmic_map(y, c)
    flat = (apart.square().sum(dim=-1) + 2 * TINY).sqrt()
    return (distance(x, y, c) - flat).abs() / flat.clamp_min(0.01)


def fit_hyperml(
    start: Space, evidence: Evidence, generator: torch.Generator, progress: Progress | None
) -> Space:
    model = Model(start, evidence.item_rows)
    people = parameter(model.place(dense(evidence.topics), dense(evidence.taps)).detach().numpy())
    # Without a nudge, no point could ever leave the subspace that the topics span.
    people.data += NUDGE * torch.randn(people.shape, generator=generator)
    # A known topic is one more thing that its holder likes.
    pairs = torch.from_numpy(np.array(hstack([evidence.topics, evidence.taps]).nonzero())).long()
    topic_count, item_count = len(model.topics), len(model.items)
    size = min(BATCH, pairs.shape[1])

    def loss() -> Tensor:
        who, what = pairs[:, torch.randint(pairs.shape[1], (size,), generator=generator)]
        draw = torch.rand(size, generator=generator)
        rival = torch.where(what < topic_count, draw * topic_count, topic_count + draw * item_count)
        c, things = model.scalars()[0], torch.cat([model.topics, model.items])
        person = people.index_select(0, who)
        liked = things.index_select(0, what)
        other = things.index_select(0, rival.long().clamp_max(len(things) - 1))
        bent = distortion(person, liked, c) + distortion(person, other, c)
        error = (pull_push(person, liked, other, c) + GAMMA * bent).mean()
        return error + PRIOR_WEIGHT * model.prior(evidence.item_topics) / pairs.shape[1]

    model.minimise(loss, STEPS, progress, people)
    # With this bias, the device's score ranks by distance alone, as HyperML does.
    c, sharpness, _, _ = model.scalars()
    model.bias.data[:, 0] = -(sharpness / 2 * radius(model.items, c) ** 2).detach()
    return model.to_space()
