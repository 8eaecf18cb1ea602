"""Trains CTGAN (Xu et al. 2019): a conditional generator against a Wasserstein critic."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from seren.insights.synthesis.columns import Array
from seren.insights.synthesis.drawing import Model
from seren.insights.synthesis.frequencies import Frequencies, condition_weights
from seren.insights.synthesis.networks import Critic, Generator, choose_softly, pack
from seren.insights.synthesis.quantiles import with_real_quantiles
from seren.insights.synthesis.schema import Schema

STEPS = 2000
BATCH = 256
GENERATOR_RATE = 3e-4
CRITIC_RATE = 2e-3
PENALTY = 10
OBEDIENCE = 0.3
AVERAGING = 0.01
_STEPS_A_REPORT = 50


class Gan:
    """The networks and the state of their training. It holds no rows."""

    def __init__(self, schema: Schema, seed: int, generator_rate: float = GENERATOR_RATE) -> None:
        self.schema = schema
        self.rng = torch.Generator().manual_seed(seed)
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            self.generator, self.critic = Generator(schema), Critic(schema)
        self.average = deepcopy(self.generator).requires_grad_(False)
        """A moving average of the generator, which circles its goal instead of settling on it."""
        self.generator_optimiser = _adam(self.generator, generator_rate)
        self.critic_optimiser = _adam(self.critic, CRITIC_RATE)


class Sampler:
    """Training by sampling: draws a flag by the log of its count, then a row that has it."""

    def __init__(self, schema: Schema, encoded: Array) -> None:
        self.rows = torch.from_numpy(encoded)
        weights = condition_weights(schema, encoded).T
        self.chances = torch.from_numpy(np.log1p(np.count_nonzero(weights, axis=1)))
        flags, holders = weights.nonzero()
        self.holders = torch.from_numpy(holders.copy())
        # Flag f's holders share the stretch from f to f + 1, each in proportion to their weight.
        running = weights.cumsum(axis=1, dtype=float)
        self.ends = torch.from_numpy(flags + running[flags, holders] / running[flags, -1])

    def draw(self, count: int, rng: torch.Generator) -> tuple[Tensor, Tensor]:
        conditions = torch.multinomial(self.chances, count, replacement=True, generator=rng)
        points = conditions + torch.rand(count, generator=rng).double()
        return conditions, self.rows[
            self.holders[torch.searchsorted(self.ends, points, right=True)]
        ]


def critic_losses(critic: Critic, real: Tensor, fake: Tensor, rng: torch.Generator) -> Tensor:
    """One loss for each pack: the Wasserstein estimate, and the gradient penalty."""
    between = torch.lerp(real, fake, torch.rand(len(real), 1, generator=rng)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(between).sum(), between, create_graph=True)
    return critic(fake) - critic(real) + PENALTY * (slope.norm(dim=1) - 1) ** 2


def step_generator(gan: Gan, conditions: Tensor, margins: Tensor, verdicts: Tensor) -> None:
    """Learn from a critic's verdicts on drawn rows, and to obey their conditions. Reads no row."""
    flags = torch.from_numpy(gan.schema.flags)[conditions, None]
    loss = -verdicts.mean() - OBEDIENCE * logsigmoid(margins.gather(1, flags)).mean()
    gan.generator_optimiser.zero_grad()
    loss.backward(inputs=list(gan.generator.parameters()))
    gan.generator_optimiser.step()
    for average, new in zip(gan.average.parameters(), gan.generator.parameters(), strict=True):
        average.lerp_(new.detach(), AVERAGING)


def train(gan: Gan, sampler: Sampler, steps: int, batch: int = BATCH) -> None:
    """Take so many steps on the sampler's rows. Later calls carry on where this one stops."""
    # These tensors are too small to gain from threads, and a round may need the other cores.
    torch.set_num_threads(1)
    for _ in range(steps):
        conditions, rows = sampler.draw(batch, gan.rng)
        chosen, margins = choose_softly(gan.generator(conditions, gan.rng), gan.schema)
        real, fake = pack(rows, conditions, gan.schema), pack(chosen, conditions, gan.schema)
        gan.critic_optimiser.zero_grad()
        critic_losses(gan.critic, real, fake.detach(), gan.rng).mean().backward()
        gan.critic_optimiser.step()
        step_generator(gan, conditions, margins, gan.critic(fake))


def as_model(generator: Generator, frequencies: Frequencies, rng: torch.Generator) -> Model:
    """Conditions are now drawn at their true frequencies, which undoes training by sampling."""
    chances = torch.from_numpy(frequencies.conditions)

    @torch.no_grad()
    def draw(count: int) -> Array:
        conditions = torch.multinomial(chances, count, replacement=True, generator=rng)
        return generator(conditions, rng).numpy()

    return draw


def fit_ctgan(
    schema: Schema, encoded: Array, seed: int, progress: Callable[[float], None]
) -> Model:
    gan, sampler = Gan(schema, seed), Sampler(schema, encoded)
    for done in range(_STEPS_A_REPORT, STEPS + 1, _STEPS_A_REPORT):
        train(gan, sampler, _STEPS_A_REPORT)
        progress(done / STEPS)
    model = as_model(gan.average, Frequencies.count(schema, encoded), gan.rng)
    return with_real_quantiles(schema, model, encoded)


def _adam(network: torch.nn.Module, rate: float) -> torch.optim.Adam:
    return torch.optim.Adam(network.parameters(), rate, betas=(0.5, 0.9), fused=True)
