import json

import numpy as np
import pytest

from seren.federation.strategies.ledger import DELTA, EPSILON, BudgetSpent, Ledger

accountants = pytest.importorskip("opacus.accountants")


def test_a_whole_budget_is_within_epsilon_by_opacus_own_accountant():
    ledger, accountant = Ledger(), accountants.RDPAccountant()
    for share, steps, rate in ((0.03, 1, 1), (0.47, 20, 1), (0.5, 300, 0.05)):
        noise = ledger.spend("something", share, steps, rate)
        accountant.history.append((noise.noise_multiplier, rate, steps))
    assert 0.98 * EPSILON < accountant.get_epsilon(DELTA) <= ledger.epsilon <= EPSILON


def test_spending_survives_a_restart_and_stops_at_the_whole():
    stored = None
    for _ in range(7):
        ledger = Ledger(stored)
        ledger.spend("weights", 1 / 7)
        stored = json.loads(json.dumps(ledger.to_json()))
    ledger = Ledger(stored)
    with pytest.raises(BudgetSpent, match="past ε = 4"):
        ledger.spend("frequencies", 1e-4)
    assert ledger.to_json() == stored
    assert [entry["steps"] for entry in stored["entries"]] == [7]


def test_noise_and_sampling_are_as_large_as_was_paid_for():
    noise = Ledger(rng=np.random.default_rng(0)).spend("weights", 0.5, steps=1, sample_rate=0.2)
    assert len(noise.sample(50_000)) == pytest.approx(10_000, rel=0.03)
    released = noise.release(np.full(50_000, 7), clip=3)
    assert released.std() == pytest.approx(3 * noise.noise_multiplier, rel=0.02)
    assert released.mean() == pytest.approx(7, abs=0.1)
    with pytest.raises(BudgetSpent):
        noise.release(np.zeros(1), clip=3)


def test_unseeded_ledgers_draw_different_noise():
    first, second = (Ledger().spend("count", 1).release(np.zeros(1), 1) for _ in range(2))
    assert first != second


@pytest.mark.parametrize("share", [0, -1, float("nan")])
def test_a_release_cannot_be_free(share):
    with pytest.raises(ValueError, match="above 0"):
        Ledger().spend("weights", share)
