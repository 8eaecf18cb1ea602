"""The product's objective: from the midpoint of some of a person's likes, predict the others."""

from dataclasses import replace

import torch
from torch import Tensor

from recsys.hyperbolic.data import Space
from recsys.hyperbolic.model import Evidence, Model, Progress, dense

FEWEST_STEPS, MOST_STEPS = 400, 800
BATCH = 256
SHOWN_TAPS = (0.3, 0.9)
# Some people are shown by their topics alone, as a newcomer is. The others show few of them.
NEWCOMERS = 0.25
SHOWN_TOPICS = 0.15
# The server never sees picks, so most newcomers get stand-ins, made from taps that are set aside.
STAND_INS = 0.9
STAND_IN_PICKS = 5
# A person is shaken by this share of their radius. Without it the model learns people by heart.
SHAKE = 0.45
# Training meets the same people again and again, and so trusts picks more than strangers bear out.
TRUST_IN_PICKS = 0.6
# Takes an item out of the softmax; an infinity would make 0 × ∞ where every item is shown.
OUT_OF_REACH = 1e4


def stand_in_picks(counts: Tensor, usual: Tensor) -> Tensor:
    """For each row of taps counted by topic, the few topics that stand out from the usual."""
    strength = counts / usual.clamp_min(1).sqrt()
    strongest = strength.topk(min(STAND_IN_PICKS, strength.shape[1]))
    return torch.zeros_like(strength).scatter(1, strongest.indices, strongest.values.sign())


def fit_softmax(
    start: Space, evidence: Evidence, generator: torch.Generator, progress: Progress | None
) -> Space:
    model = Model(start, evidence.item_rows)
    popularity = torch.from_numpy(evidence.taps.sum(axis=0)).float()
    model.bias.data[:, 0] = popularity.log() / 2
    people, usual = evidence.taps.shape[0], popularity @ evidence.item_topics

    def chance(*shape: int) -> Tensor:
        return torch.rand(shape, generator=generator)

    def loss() -> Tensor:
        batch = torch.randperm(people, generator=generator)[:BATCH].numpy()
        taps, topics = dense(evidence.taps[batch]), dense(evidence.topics[batch])
        newcomers = round(NEWCOMERS * len(batch))
        newcomer = torch.arange(len(batch))[:, None] < newcomers
        stand_in = newcomer & (chance(len(batch), 1) < STAND_INS)
        least, most = SHOWN_TAPS
        share = (~newcomer | stand_in) * (least + (most - least) * chance(len(batch), 1))
        hidden = taps * (chance(*taps.shape) >= share)
        shown = ~newcomer * (taps - hidden)
        picks = torch.where(
            stand_in,
            stand_in_picks((taps - hidden) @ evidence.item_topics, usual),
            topics * (newcomer | (chance(*topics.shape) < SHOWN_TOPICS)),
        )
        places = model.place(picks, shown)
        shake = torch.randn(places.shape, generator=generator) / places.shape[1] ** 0.5
        places = places + SHAKE * shake * places.detach().norm(dim=1, keepdim=True)
        # Newcomers teach only the topics: items that bent to them would fit people's taps worse.
        by_topics = model.scores(places[:newcomers], moves_items=False)
        scores = torch.cat([by_topics, model.scores(places[newcomers:])])
        log_chances = (scores - OUT_OF_REACH * shown).log_softmax(dim=1)
        # A person counts for all their taps, however many happen to be hidden.
        weights = taps.sum(dim=1) / hidden.sum(dim=1).clamp_min(1)
        error = -(weights * (log_chances * hidden).sum(dim=1)).mean()
        return error + model.prior(evidence.item_topics) / people

    model.minimise(loss, min(max(people, FEWEST_STEPS), MOST_STEPS), progress)
    space = model.to_space()
    return replace(space, pick_weight=TRUST_IN_PICKS * space.pick_weight)
