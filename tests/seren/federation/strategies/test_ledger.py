import json

import numpy as np
import pytest

from seren.federation.strategies.ledger import DELTA, EPSILON, BudgetSpent, Ledger

accountants = pytest.importorskip("opacus.accountants")


def test_a_whole_budget_is_within_epsilon_by_opacus_own_accountant():
    ledger, accountant = Ledger(), accountants.RDPAccountant()
    for share in (0.03, *[0.47 / 20] * 20, 0.5):
        ledger.release("something", share, 0, clip=1)
    accountant.history = [
        (e["noise_multiplier"], 1, e["steps"]) for e in ledger.to_json()["entries"]
    ]
    assert 0.98 * EPSILON < accountant.get_epsilon(DELTA) <= ledger.epsilon <= EPSILON


def test_spending_survives_a_restart_and_stops_at_the_whole():
    stored = None
    for _ in range(7):
        ledger = Ledger(stored)
        ledger.release("weights", 1 / 7, 0, clip=1)
        stored = json.loads(json.dumps(ledger.to_json()))
    ledger = Ledger(stored)
    with pytest.raises(BudgetSpent, match="past ε = 4"):
        ledger.release("frequencies", 1e-4, 0, clip=1)
    assert ledger.to_json() == stored
    assert [entry["steps"] for entry in stored["entries"]] == [7]


def test_the_noise_is_as_large_as_was_paid_for():
    ledger = Ledger(rng=np.random.default_rng(0))
    released = ledger.release("weights", 0.5, np.full(50_000, 7), clip=3)
    (entry,) = ledger.to_json()["entries"]
    assert released.std() == pytest.approx(3 * entry["noise_multiplier"], rel=0.02)
    assert released.mean() == pytest.approx(7, abs=0.1)


def test_unseeded_ledgers_draw_different_noise():
    first, second = (Ledger().release("count", 1, 0, clip=1) for _ in range(2))
    assert first != second


@pytest.mark.parametrize("share", [0, -1, float("nan")])
def test_a_release_cannot_be_free(share):
    with pytest.raises(ValueError, match="above 0"):
        Ledger().release("weights", share, 0, clip=1)
