"""Training the DLRM on one event's clicks, with no noise."""

from collections.abc import Callable, Collection

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from recsys.clicks.data import Arrays, Clicks
from recsys.clicks.dlrm import Batch, batch_logits, logits

RATE = 0.02
DECAY = 0.1
STEPS_AN_EPOCH = 16
LARGEST_BATCH = 2048
MOST_EPOCHS = 40
PATIENCE = 3


def train_epoch(
    weights: Arrays, rows: Batch, rng: torch.Generator, frozen: Collection[str] = ()
) -> Arrays:
    """One pass over the rows."""
    torch.set_num_threads(1)
    tensors = {n: torch.tensor(a, requires_grad=n not in frozen) for n, a in weights.items()}
    optimiser = torch.optim.AdamW(tensors.values(), RATE, weight_decay=DECAY, fused=True)
    steps = max(STEPS_AN_EPOCH, len(rows) // LARGEST_BATCH)
    for chosen in torch.randperm(len(rows), generator=rng).chunk(steps) if len(rows) else ():
        batch = rows.take(chosen)
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(logits(tensors, batch), batch.clicked).backward()
        optimiser.step()
    return {name: tensor.detach().numpy() for name, tensor in tensors.items()}


def mean_loss(weights: Arrays, rows: Batch) -> float:
    return binary_cross_entropy_with_logits(batch_logits(weights, rows), rows.clicked).item()


def fit(
    start: Arrays,
    training: Clicks,
    held_out: Clicks,
    frozen: Collection[str] = (),
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> Arrays:
    """Trains until the held-out loss stops falling, and returns the best weights seen."""
    if not len(training) or not len(held_out):
        return start
    rows, judges, rng = Batch.of(training), Batch.of(held_out), torch.Generator().manual_seed(seed)
    tried, losses = [start], [mean_loss(start, judges)]
    while len(tried) <= MOST_EPOCHS and len(tried) - np.argmin(losses) <= PATIENCE:
        tried.append(train_epoch(tried[-1], rows, rng, frozen))
        losses.append(mean_loss(tried[-1], judges))
        progress((len(tried) - 1) / MOST_EPOCHS)
    return tried[np.argmin(losses)]
