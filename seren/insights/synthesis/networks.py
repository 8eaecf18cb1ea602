"""CTGAN's two networks. Neither mixes the rows of a batch, beyond the critic's packs."""

import torch
from torch import Tensor, nn

from seren.insights.synthesis.schema import Schema

NOISE = 32
HIDDEN = 128
PACK = 2
TEMPERATURE = 1.0
_NEVER = -1e9


class Generator(nn.Module):
    """From noise and a condition (the number of one flag) to a row's logits and scalars."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.schema = schema
        self.noise = nn.Linear(NOISE, HIDDEN)
        self.condition = nn.Embedding(len(schema.flags), HIDDEN)
        nn.init.normal_(self.condition.weight, std=0.5)
        self.body = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN))
            for _ in range(2)
        )
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(HIDDEN, schema.width))
        self._flags = torch.from_numpy(schema.flags)
        self._is_flag = torch.zeros(schema.width, dtype=torch.bool).index_fill(0, self._flags, True)

    def forward(self, conditions: Tensor, rng: torch.Generator) -> Tensor:
        """Scores for `Schema.choose`. Gumbel noise makes the best of them a draw from a softmax."""
        noise = torch.randn(len(conditions), NOISE, generator=rng)
        hidden = self.noise(noise) + self.condition(conditions)
        for layer in self.body:
            hidden = hidden + layer(hidden)
        output = self.head(hidden)
        gumbel = -(-torch.rand(output.shape, generator=rng).clamp(min=1e-20).log()).log()
        return torch.where(self._is_flag, output + gumbel, output.tanh())


class Critic(nn.Module):
    """Scores PACK rows at once, so that it can see a generator that lacks variety."""

    def __init__(self, schema: Schema) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Linear(PACK * (schema.width + len(schema.flags)), HIDDEN),
            nn.LeakyReLU(0.2),
            nn.Linear(HIDDEN, HIDDEN),
            nn.LeakyReLU(0.2),
        )
        self.head = nn.Linear(HIDDEN, 1, bias=False)

    def forward(self, packs: Tensor) -> Tensor:
        return self.head(self.body(packs))[:, 0]


def pack(rows: Tensor, conditions: Tensor, schema: Schema) -> Tensor:
    """The critic's input: each row beside its condition, PACK to a line."""
    one_hot = torch.zeros(len(rows), len(schema.flags)).scatter_(1, conditions[:, None], 1)
    return torch.cat([rows, one_hot], dim=1).reshape(len(rows) // PACK, -1)


def choose_softly(scores: Tensor, schema: Schema) -> tuple[Tensor, Tensor]:
    """The values of `Schema.choose` with a smooth choice's gradient, and each flag's margin.

    A chosen flag's margin is its lead over the best rival that lost. Any other flag's is negative:
    what it lacks to displace the worst that won.
    """
    hard = torch.from_numpy(schema.choose(scores.detach().numpy()))
    group = torch.zeros(schema.width, dtype=torch.long)
    for number, span in enumerate([*schema.one_hots, *(p.options for p in schema.lists)], 1):
        group[span] = number
    groups = group.expand_as(scores)

    def best(among: Tensor) -> Tensor:
        start = scores.new_full((len(scores), int(group.max()) + 1), _NEVER)
        return start.scatter_reduce(1, groups, among, "amax").gather(1, groups)

    chosen = hard > 0
    best_loser = best(scores.masked_fill(chosen, _NEVER))
    worst_winner = -best((-scores).masked_fill(~chosen, _NEVER))
    margins = (scores - torch.where(chosen, best_loser, worst_winner)).clamp(-30, 30)
    soft = torch.where(group > 0, torch.sigmoid(margins / TEMPERATURE), scores)
    return hard + (soft - soft.detach()), margins
