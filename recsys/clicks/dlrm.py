"""The DLRM (Naumov et al. 2019), as a function of named weights.

Each field has an embedding, and the bottom network turns the numbers into one more vector. The
top network reads that vector and the dot products of all pairs. Beside them runs a direct path,
one weight an input, which learns from far fewer clicks. Local fields take only that path.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import linear

from recsys.clicks.data import NOTHING, Arrays, Clicks, Features

WIDTH = 8
HIDDEN = 16
EMBEDDING_SPREAD = 0.1
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Batch:
    """Rows as tensors. A field is its categories and their strengths, whose squares add up to 1."""

    numbers: Tensor
    fields: dict[str, tuple[Tensor, Tensor]]
    clicked: Tensor

    @classmethod
    def of(cls, clicks: Clicks) -> Self:
        fields = {}
        for name, held in clicks.categories.items():
            present = torch.from_numpy(held != NOTHING).float()
            strengths = present / present.sum(1, keepdim=True).clamp(min=1).sqrt()
            fields[name] = torch.tensor(held).clamp(min=0), strengths
        return cls(torch.tensor(clicks.numbers), fields, torch.tensor(clicks.clicked).float())

    def __len__(self) -> int:
        return len(self.clicked)

    def take(self, rows: Tensor) -> "Batch":
        fields = {
            name: (held.index_select(0, rows), strengths.index_select(0, rows))
            for name, (held, strengths) in self.fields.items()
        }
        return Batch(self.numbers.index_select(0, rows), fields, self.clicked[rows])


def initial_weights(features: Features) -> Arrays:
    """The same everywhere, whatever the data. The model starts by giving every row even odds."""
    rng = np.random.default_rng(0)
    embedded = [field for field in features.fields if not field.local]
    pairs = len(embedded) * (len(embedded) + 1) // 2
    weights = {"direct.bias": np.zeros(1), "direct.numbers": np.zeros(features.numbers)}
    for field in features.fields:
        weights[f"{'local' if field.local else 'direct.field'}.{field.name}"] = np.zeros(field.size)
    for field in embedded:
        weights[f"embedding.{field.name}"] = rng.normal(0, EMBEDDING_SPREAD, (field.size, WIDTH))
    for name, inputs, outputs in (
        ("bottom.hidden", features.numbers, HIDDEN),
        ("bottom.out", HIDDEN, WIDTH),
        ("top.hidden", WIDTH + pairs, HIDDEN),
    ):
        weights[f"{name}.weight"] = rng.normal(0, inputs**-0.5, (outputs, inputs))
        weights[f"{name}.bias"] = np.zeros(outputs)
    weights |= {"top.out.weight": np.zeros((1, HIDDEN)), "top.out.bias": np.zeros(1)}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def logits(weights: Mapping[str, Tensor], batch: Batch) -> Tensor:
    def network(name: str, inputs: Tensor) -> Tensor:
        hidden = linear(inputs, weights[f"{name}.hidden.weight"], weights[f"{name}.hidden.bias"])
        return linear(hidden.relu(), weights[f"{name}.out.weight"], weights[f"{name}.out.bias"])

    direct = weights["direct.bias"] + batch.numbers @ weights["direct.numbers"]
    vectors = [network("bottom", batch.numbers)]
    for name, (held, strengths) in batch.fields.items():
        is_local = f"local.{name}" in weights
        table = weights[f"local.{name}" if is_local else f"direct.field.{name}"]
        pool = _pooling(held, strengths, len(table))
        direct = direct + pool(table[:, None])[:, 0]
        if not is_local:
            vectors.append(pool(weights[f"embedding.{name}"]))
    # With the rows last, this is three times as fast as a batch of tiny matrix products.
    stacked = torch.stack([vector.T for vector in vectors])
    first, second = torch.triu_indices(len(vectors), len(vectors), offset=1)
    products = (stacked.index_select(0, first) * stacked.index_select(0, second)).sum(1).T
    return direct + network("top", torch.cat([vectors[0], products], dim=1))[:, 0]


def _pooling(held: Tensor, strengths: Tensor, size: int) -> Callable[[Tensor], Tensor]:
    """Looks each row up in a table. For several categories a row, a matrix product is fastest."""
    if held.shape[1] == 1:
        return lambda table: table.index_select(0, held[:, 0]) * strengths
    return torch.zeros(len(held), size).scatter_add_(1, held, strengths).matmul


@torch.no_grad()
def batch_logits(weights: Arrays, batch: Batch) -> Tensor:
    tensors = {name: torch.tensor(array) for name, array in weights.items()}
    parts = torch.arange(len(batch)).split(_ROWS_AT_ONCE)
    return torch.cat([logits(tensors, batch.take(rows)) for rows in parts])


def predict(weights: Arrays, clicks: Clicks) -> NDArray[np.float64]:
    """Each row's chance of a click."""
    return batch_logits(weights, Batch.of(clicks)).double().sigmoid().numpy()
