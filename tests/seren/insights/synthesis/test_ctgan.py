import numpy as np
import pytest
import torch

from seren.insights.synthesis import ctgan
from seren.insights.synthesis.columns import Category, Choices, Mode, Number
from seren.insights.synthesis.frequencies import Frequencies
from seren.insights.synthesis.networks import choose_softly
from seren.insights.synthesis.notation import Decimals
from seren.insights.synthesis.schema import Schema

SCHEMA = Schema([Category("Side", ("left", "right")), Choices("Picks", tuple("abcd"), (1, 3))])
ROWS = SCHEMA.encode([("left", "a")] * 90 + [("right", "b|c|d")] * 10)


def test_training_in_instalments_learns_what_goes_together():
    gan, sampler = ctgan.Gan(SCHEMA, 0), ctgan.Sampler(SCHEMA, ROWS)

    def share_like_the_real():
        model = ctgan.as_model(gan.generator, Frequencies.count(SCHEMA, ROWS), gan.rng)
        rows = SCHEMA.decode(SCHEMA.choose(model(1000)))
        return rows.count(("left", "a")) / 1000, rows.count(("right", "b|c|d")) / 1000

    assert sum(share_like_the_real()) < 0.4
    for _ in range(2):
        ctgan.train(gan, sampler, 100, batch=64)
    assert share_like_the_real() == pytest.approx((0.9, 0.1), abs=0.05)


def test_sampling_favours_rare_flags_and_draws_rows_that_have_them():
    conditions, rows = ctgan.Sampler(SCHEMA, ROWS).draw(4000, torch.Generator().manual_seed(0))
    assert rows[torch.arange(4000), conditions].all()
    odds = (conditions == 1).sum() / (conditions == 0).sum()
    assert odds == pytest.approx(np.log(11) / np.log(91), abs=0.1)


def test_owners_frequencies_average_to_those_of_the_whole():
    parts = [Frequencies.count(SCHEMA, half) for half in (ROWS[:50], ROWS[50:])]
    whole = Frequencies.count(SCHEMA, ROWS)
    assert (parts[0].conditions + parts[1].conditions) / 2 == pytest.approx(whole.conditions)
    assert whole.conditions.sum() == pytest.approx(1)


def test_any_scores_become_valid_rows_through_which_gradients_flow():
    schema = Schema([*SCHEMA.columns, Number("Age", Decimals(), 0, 9, (Mode(4, 1),), ("",))])
    scores = torch.randn(200, schema.width, generator=torch.Generator().manual_seed(0))
    rows, margins = choose_softly(scores.requires_grad_(), schema)
    encoded = rows.detach().numpy()
    assert (schema.encode(schema.decode(encoded)) == encoded)[:, schema.flags].all()
    assert ((margins > 0) == (rows > 0))[:, schema.flags].all()
    for position in range(schema.width):
        (slopes,) = torch.autograd.grad(rows[:, position].sum(), scores, retain_graph=True)
        assert (slopes[:, position] > 0).all()
