"""The DLRM's direct path alone, with each attendee's gradient apart, for private training."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from recsys.clicks.data import NOTHING, Arrays, Clicks

CLIP = 0.1
# The bias and the numbers are in every row, and at full size would use up most of the clip.
NUMBERS_SCALE = 0.4
NUMBERS_RATE = 2.0
# A category is in few rows, so its gradient is small, and much of it is noise.
CATEGORIES_RATE = 16.0
CATEGORIES_SHRINKAGE = 5.0


class DirectPath:
    """A logistic regression without the local fields, its weights end to end in one vector."""

    def __init__(self, clicks: Clicks) -> None:
        blocks = {
            "direct.bias": sparse.csr_array(np.ones((len(clicks), 1))),
            "direct.numbers": sparse.csr_array(clicks.numbers),
        }
        for field in clicks.features.fields:
            if not field.local:
                held = clicks.categories[field.name]
                blocks[f"direct.field.{field.name}"] = _multi_hot(held, field.size)
        self._sizes = {name: block.shape[1] for name, block in blocks.items()}
        self._inputs = sparse.hstack(list(blocks.values()), format="csr")
        self._is_category = np.arange(self._inputs.shape[1]) > clicks.features.numbers
        self._clicked = clicks.clicked
        self._people, self._owners = clicks.people()

    def clipped_gradient(self, weights: Arrays) -> NDArray[np.float64]:
        """The sum of the attendees' mean gradients, each shortened to a norm of at most `CLIP`."""
        errors = special.expit(self._inputs @ self._vector(weights)) - self._clicked
        errors /= np.bincount(self._owners)[self._owners]
        rows = np.arange(len(errors))
        by_owner = sparse.csr_array((errors, (self._owners, rows)), (self._people, len(rows)))
        scales = sparse.diags_array(np.where(self._is_category, 1, NUMBERS_SCALE))
        gradients = by_owner @ self._inputs @ scales
        norms = np.sqrt(gradients.power(2).sum(axis=1))
        return (CLIP / np.maximum(norms, CLIP)) @ gradients

    def descend(self, weights: Arrays, gradient: NDArray[np.float64], people: int) -> Arrays:
        """The direct weights after one step down such a sum. It reads no row."""
        vector = self._vector(weights)
        step = np.where(
            self._is_category,
            CATEGORIES_RATE * gradient + CATEGORIES_SHRINKAGE * vector,
            NUMBERS_RATE / NUMBERS_SCALE * gradient,
        )
        ends = np.cumsum(list(self._sizes.values()))
        parts = np.split((vector - step / people).astype(np.float32), ends[:-1])
        return dict(zip(self._sizes, parts, strict=True))

    def _vector(self, weights: Arrays) -> NDArray[np.float64]:
        return np.concatenate([weights[name] for name in self._sizes], dtype=np.float64)


def _multi_hot(held: NDArray[np.int64], size: int) -> sparse.csr_array:
    rows, places = np.nonzero(held != NOTHING)
    strengths = np.bincount(rows)[rows] ** -0.5
    return sparse.csr_array((strengths, (rows, held[rows, places])), (len(held), size))
