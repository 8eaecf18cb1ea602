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
    "direct": (0.1, 0.7),
    "embedding": (0.03, 7),
    "bottom": (0.02, 5),
    "top": (0.02, 5),
}
FIRMNESSES = (20, 1)
STEPS_AN_EPOCH = 10
LARGEST_BATCH = 2048
MOST_EPOCHS = 30
UNJUDGED_EPOCHS = 5
PATIENCE = 3
EPS = 1e-3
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
        (
            weights[name],
            torch.tensor(centre[name]),
            precision * (1 if name.startswith("local.") else firmness) / len(rows),
        )
        for name, (_, precision) in free.items()
        if name != "direct.bias"
    ]
    groups = [
        {"params": [weights[name] for name in free if free[name][0] == rate], "lr": rate}
        for rate in {rate for rate, _ in free.values()}
    ]
    optimiser = torch.optim.Adam(groups, eps=EPS, fused=True)
    steps = max(STEPS_AN_EPOCH, len(rows) // LARGEST_BATCH)
    while True:
        for chosen in torch.randperm(len(rows), generator=rng).chunk(steps):
            batch = rows.take(chosen)
            for weight, goal, strength in pulls:
                weight.grad = strength * (weight.detach() - goal)
            weights["direct.bias"].grad = None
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

    It tries a firm and a loose prior, each until that loss stops falling. With no held-out rows
    it trains briefly under the firm one.
    """
    if not len(training):
        return start
    rows, judges, rng = Batch.of(training), Batch.of(held_out), torch.Generator().manual_seed(seed)
    first = start if "direct.bias" in frozen else _at_base_rate(start, rows)
    if not len(held_out):
        *_, last = islice(epochs(first, rows, rng, start, FIRMNESSES[0], frozen), UNJUDGED_EPOCHS)
        return last
    found = [(mean_loss(start, judges), start)]
    for firmness in FIRMNESSES:
        found.append(_stop_early(first, epochs(first, rows, rng, start, firmness, frozen), judges))
        progress((len(found) - 1) / len(FIRMNESSES))
    return min(found, key=lambda pair: pair[0])[1]


def _stop_early(mean: Arrays, trained: Iterator[Arrays], judges: Batch) -> tuple[float, Arrays]:
    """Judges a moving average of the weights, which is steadier than they are."""
    best, best_loss, best_epoch = mean, mean_loss(mean, judges), 0
    for epoch, weights in enumerate(islice(trained, MOST_EPOCHS), 1):
        mean = mix(weights, mean, AVERAGING)
        if (loss := mean_loss(mean, judges)) < best_loss:
            best, best_loss, best_epoch = mean, loss, epoch
        elif epoch - best_epoch >= PATIENCE:
            break
    return best_loss, best


def _at_base_rate(weights: Arrays, rows: Batch) -> Arrays:
    """Clicks are rare, and the other weights would bend to say so before the bias got there."""
    seen = (rows.clicked.sum() + 0.5) / (len(rows) + 1)
    shift = seen.logit() - batch_logits(weights, rows).sigmoid().mean().logit(eps=1e-6)
    return weights | {"direct.bias": weights["direct.bias"] + np.float32(shift.item())}
