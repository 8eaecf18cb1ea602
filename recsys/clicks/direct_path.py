"""The DLRM's direct path alone, with each attendee's gradient apart, for private training."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from recsys.clicks.data import NOTHING, Arrays, Clicks


class DirectPath:
    """A logistic regression, whose weights lie end to end in one vector. No local field is in it."""

    def __init__(self, clicks: Clicks) -> None:
        blocks = {"direct.bias": np.ones((len(clicks), 1)), "direct.numbers": clicks.numbers}
        for field in clicks.features.fields:
            if not field.local:
                held = clicks.categories[field.name]
                blocks[f"direct.field.{field.name}"] = _multi_hot(held, field.size)
        self._sizes = {name: block.shape[1] for name, block in blocks.items()}
        self._inputs = sparse.hstack([sparse.csr_array(b) for b in blocks.values()], format="csr")
        self._clicked = clicks.clicked
        self._people, self._owners = clicks.people()

    def clipped_gradient(self, weights: Arrays, clip: float) -> NDArray[np.float64]:
        """The sum of the attendees' gradients, each shortened to a norm of at most `clip`."""
        vector = np.concatenate([weights[name] for name in self._sizes])
        errors = special.expit(self._inputs @ vector) - self._clicked
        errors /= np.bincount(self._owners)[self._owners]
        rows = np.arange(len(errors))
        by_owner = sparse.csr_array((errors, (self._owners, rows)), (self._people, len(rows)))
        gradients = by_owner @ self._inputs
        norms = np.sqrt(gradients.power(2).sum(axis=1))
        return (clip / np.maximum(norms, clip)) @ gradients

    def moved(self, weights: Arrays, step: NDArray[np.float64]) -> Arrays:
        parts = np.split(step.astype(np.float32), np.cumsum(list(self._sizes.values()))[:-1])
        return {name: weights[name] + part for name, part in zip(self._sizes, parts, strict=True)}


def _multi_hot(held: NDArray[np.int64], size: int) -> sparse.csr_array:
    rows, places = np.nonzero(held != NOTHING)
    strengths = np.bincount(rows)[rows] ** -0.5
    return sparse.csr_array((strengths, (rows, held[rows, places])), (len(held), size))
