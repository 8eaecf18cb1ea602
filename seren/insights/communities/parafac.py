"""Estimates the unknown cells of a tensor by augmented PARAFAC.

`fit` takes a list of cells and never builds the tensor. `fill` takes a whole tensor, and adds what
that allows: a choice of scale, an average of fits and a correction from neighbouring cells.
"""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from seren.insights.communities.parafac_descent import Settings
from seren.insights.communities.parafac_model import Factors, Known
from seren.insights.communities.parafac_residuals import fit_weights, nearby_means
from seren.insights.communities.parafac_scales import Scale, candidate_scales, linear_scale
from seren.insights.communities.parafac_tuning import first_settings, held_share, refit, tune

# In `fill`, errors beyond this many standard deviations count linearly.
CAP = 0.2
AVERAGED_FITS = 3

# The matrices are small: more threads gain little, and lose much on a busy machine.
one_thread = threadpool_limits.wrap(limits=1, user_api="blas")


@one_thread
def fit(
    cells: np.ndarray, values: np.ndarray, shape: tuple[int, ...], seed: int, chaotic: bool = False
) -> Factors:
    """A least-squares model of `values` at `cells`, an (n, modes) array of indices into `shape`.

    `chaotic` adds the paper's decaying chaotic step to the biases, for comparison.
    """
    cells, values = np.asarray(cells), np.asarray(values, dtype=float)
    _check_values(values)
    if values.ndim != 1 or cells.shape != (len(values), len(shape)) or cells.dtype.kind not in "iu":
        raise ValueError(f"each value needs a cell of {len(shape)} whole-number indices")
    if (cells < 0).any() or (cells >= shape).any():
        raise ValueError(f"a cell lies outside the shape {shape}")
    rng = np.random.default_rng(seed)
    scale = linear_scale(values)
    known, rows = _compact(Known(cells.astype(np.intp), scale.forward(values), tuple(shape)))
    held = _draw(np.arange(len(known)), rng)
    first = replace(first_settings(known), chaotic=chaotic)
    settings, _ = tune(known[~held], known[held], first, rng)
    model = refit(known, settings, rng).rescaled(scale.centre, scale.spread)
    return Factors(
        model.mean,
        [bias[row] for bias, row in zip(model.biases, rows, strict=True)],
        [loading[row] for loading, row in zip(model.loadings, rows, strict=True)],
    )


@one_thread
def fill(tensor: np.ndarray, seed: int) -> np.ndarray:
    """A copy of `tensor` with an estimate, within the range of the known cells, for each NaN."""
    filled = np.array(tensor, dtype=float, order="C")
    view = np.atleast_2d(filled.squeeze())
    missing = np.isnan(view)
    if not missing.any():
        return filled
    values = view[~missing]
    _check_values(values)
    rng = np.random.default_rng(seed)
    scales = candidate_scales(values)
    held = _hold_out(missing, rng)
    trials = [_try_scale(view, held, scale, rng) for scale in scales]

    def error(trial: _Trial) -> float:
        # On the last scale, so that amounts are judged by ratio and the rest by difference.
        return np.abs(scales[-1].forward(trial.estimates) - scales[-1].forward(view[held])).sum()

    best = min(trials, key=error)
    scores = best.scale.forward(view)
    known, fits = _known(scores, ~missing), AVERAGED_FITS if best.settings else 1
    model = np.mean([refit(known, best.settings, rng).dense() for _ in range(fits)], axis=0)
    estimates = model[missing] + nearby_means(scores - model, missing) @ best.weights
    view[missing] = _restore(estimates, best.scale, values)
    return filled


def _compact(known: Known) -> tuple[Known, list[np.ndarray]]:
    """Renumbers each mode so that its unused indices share a last row; also returns the rows."""
    used = [count > 0 for count in known.counts()]
    rows = [np.where(is_used, is_used.cumsum() - 1, is_used.sum()) for is_used in used]
    cells = np.column_stack([row[index] for row, index in zip(rows, known.cells.T, strict=True)])
    return Known(cells, known.values, tuple(int(row.max()) + 1 for row in rows)), rows


@dataclass(frozen=True)
class _Trial:
    scale: Scale
    settings: Settings | None
    weights: np.ndarray  # Of the neighbours' residuals.
    estimates: np.ndarray  # Of the held-out cells.


def _try_scale(
    tensor: np.ndarray, held: np.ndarray, scale: Scale, rng: np.random.Generator
) -> _Trial:
    scores, kept = scale.forward(tensor), ~np.isnan(tensor) & ~held
    training = _known(scores, kept)
    settings, factors = tune(training, _known(scores, held), first_settings(training, CAP), rng)
    model = factors.dense()
    means = nearby_means(np.where(kept, scores - model, np.nan), held)
    weights = fit_weights(means, scores[held] - model[held])
    estimates = _restore(model[held] + means @ weights, scale, tensor[kept])
    return _Trial(scale, settings, weights, estimates)


def _hold_out(missing: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Known cells to judge by: single ones and whole fibres, mixed as the missing ones are."""
    groups = np.arange(missing.size).reshape(missing.shape)
    in_fibres = [missing.all(axis=mode).sum() * size for mode, size in enumerate(missing.shape)]
    if missing.ndim > 2:
        firsts = groups.min(axis=int(np.argmax(in_fibres)), keepdims=True)
        is_whole = rng.random(firsts.shape) < max(in_fibres) / missing.sum()
        groups = np.where(is_whole, firsts, groups)
    held = np.zeros_like(missing)
    held[~missing] = _draw(groups[~missing], rng)
    return held


def _draw(groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Marks the cells of a random share of the groups, and never all of them."""
    names, members = np.unique(groups, return_inverse=True)
    return (rng.permutation(len(names)) < int(held_share(len(groups)) * len(names)))[members]


def _known(tensor: np.ndarray, chosen: np.ndarray) -> Known:
    return Known(np.argwhere(chosen), tensor[chosen], tensor.shape)


def _restore(scores: np.ndarray, scale: Scale, values: np.ndarray) -> np.ndarray:
    return np.clip(scale.back(scores), values.min(), values.max())


def _check_values(values: np.ndarray) -> None:
    if not values.size:
        raise ValueError("no cell is known, so there is nothing to estimate from")
    if not np.isfinite(values).all():
        raise ValueError("a known cell is not a finite number")
