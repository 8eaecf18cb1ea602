"""Training the DLRM on one event's clicks, with no noise."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from recsys.clicks.data import Arrays, Clicks, mix
from recsys.clicks.dlrm import Batch, batch_logits, logits

# For each part of the model: Adam's rate, and the precision of a Gaussian prior on its weights.
PARTS = {
    "local": (0.1, 1),
    "direct": (0.04, 0.7),
    "embedding": (0.1, 10),
    "bottom": (0.008, 5),
    "top": (0.008, 5),
}
FIRMNESSES = (30, 5, 1)
"""Multiples of those precisions. A local field's stays as it is."""
STEPS_AN_EPOCH = 12
LARGEST_BATCH = 2048
MOST_EPOCHS = 30
UNJUDGED_EPOCHS = 5
PATIENCE = 4
LEAST_GAIN = 2e-4
# Large, so that Adam moves a category that is in few rows less than a common one.
ADAM_EPSILON = 3e-4
AVERAGING = 0.5


def epochs(
    start: Arrays,
    rows: Batch,
    rng: torch.Generator,
    centre: Arrays,
    firmness: float,
    frozen: Collection[str] = (),
) -> Iterator[Arrays]:
    """The weights after each pass over the rows. The prior, times `firmness`, pulls to `centre`."""
    # These tensors are too small to gain from threads, and a round may need the other cores.
    torch.set_num_threads(1)
    weights = {n: torch.tensor(array, requires_grad=n not in frozen) for n, array in start.items()}
    free = {name: PARTS[name.split(".")[0]] for name in weights if name not in frozen}
    pulls = [
        (weights[name], torch.tensor(centre[name]), precision * _firmness_of(name, firmness))
        for name, (_, precision) in free.items()
    ]
    groups = [
        {"params": [weights[name] for name in free if free[name][0] == rate], "lr": rate}
        for rate in {rate for rate, _ in free.values()}
    ]
    optimiser = torch.optim.Adam(groups, eps=ADAM_EPSILON, fused=True)
    steps = max(STEPS_AN_EPOCH, len(rows) // LARGEST_BATCH)
    while True:
        for chosen in torch.randperm(len(rows), generator=rng).chunk(steps):
            batch = rows.take(chosen)
            for weight, goal, precision in pulls:
                weight.grad = (weight.detach() - goal).mul_(precision / len(rows))
            binary_cross_entropy_with_logits(logits(weights, batch), batch.clicked).backward()
            optimiser.step()
        yield {name: tensor.detach().numpy().copy() for name, tensor in weights.items()}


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
    """The best weights near `start`, by the held-out loss.

    It loosens the prior in stages, each until that loss stops falling. With no held-out rows it
    trains briefly under the firmest.
    """
    if not len(training):
        return start
    rows, judges, rng = Batch.of(training), Batch.of(held_out), torch.Generator().manual_seed(seed)
    first = start if "direct.bias" in frozen else _at_base_rate(start, rows)
    if not len(held_out):
        *_, last = islice(epochs(first, rows, rng, start, FIRMNESSES[0], frozen), UNJUDGED_EPOCHS)
        return last
    best = min(start, first, key=lambda weights: mean_loss(weights, judges))
    for done, firmness in enumerate(FIRMNESSES, 1):
        best = _stop_early(best, epochs(best, rows, rng, start, firmness, frozen), judges)
        progress(done / len(FIRMNESSES))
    return best


def _firmness_of(name: str, firmness: float) -> float:
    if name == "direct.bias":
        return 0
    return 1 if name.startswith("local.") else firmness


def _stop_early(mean: Arrays, trained: Iterator[Arrays], judges: Batch) -> Arrays:
    """Judges a moving average of the weights, which is steadier than they are."""
    best, best_loss, best_epoch = mean, mean_loss(mean, judges), 0
    for epoch, weights in enumerate(islice(trained, MOST_EPOCHS), 1):
        mean = mix(weights, mean, AVERAGING)
        if (loss := mean_loss(mean, judges)) < best_loss - LEAST_GAIN:
            best, best_loss, best_epoch = mean, loss, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    return best


def _at_base_rate(weights: Arrays, rows: Batch) -> Arrays:
    """Clicks are rare, and the other weights would bend to say so before the bias got there."""
    seen = (rows.clicked.sum() + 0.5) / (len(rows) + 1)
    shift = seen.logit() - batch_logits(weights, rows).sigmoid().mean().logit(eps=1e-6)
    return weights | {"direct.bias": weights["direct.bias"] + np.float32(shift.item())}
