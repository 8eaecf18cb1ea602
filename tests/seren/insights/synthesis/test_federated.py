from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seren.core.errors import Refusal
from seren.federation.strategies.coordinator import Coordinator
from seren.federation.strategies.ledger import EPSILON, Ledger
from seren.federation.strategies.member import Member
from seren.federation.strategies.simulation import federate
from seren.insights.synthesis import ctgan, drawing, federated_gan, federated_noisy
from seren.insights.synthesis.federated import Owner, ctgan_plan, starting_arrays
from seren.insights.synthesis.federated_moments import CLIP, estimate, summed_features
from seren.insights.synthesis.federated_topics import Moments, TopicTable

# The same names recur in each area, and one holds the separator of lists.
TREE = [(area, topic) for area in "ABC" for topic in ("a|b", "(other)", "c", "d")]
A, B, C = TREE[:4], TREE[4:8], TREE[8:]
TABLE = TopicTable(TREE)
lists = st.lists(st.sampled_from(TREE), min_size=1, max_size=12)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(drawing, "TRIAL_ROWS", 1000)
    monkeypatch.setattr(federated_gan, "_STEPS_A_PERSON", 0)
    monkeypatch.setattr(federated_gan, "_STEPS_FOR_A_HEAD", 2)
    monkeypatch.setattr(federated_gan, "_JUDGED_ROWS", 100)
    monkeypatch.setattr(federated_noisy, "STEPS", 100)
    monkeypatch.setattr(ctgan, "AVERAGING", 0.2)
    monkeypatch.setattr(federated_gan, "STEPS_A_ROUND", 3)
    monkeypatch.setattr(federated_noisy, "BATCH", 128)


def crowd(areas, count):
    rng = Random(0)
    return [rng.sample(rng.choice(areas), 2) for _ in range(count)]


def encode(people):
    return TABLE.schema.encode(TABLE.rows(people))


def share(people, *areas):
    """Of those with two topics from the same one of these areas."""
    return np.mean([len(own) == 2 and any(set(own) < set(a) for a in areas) for own in people])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(lists, min_size=1, max_size=6), lists, st.integers(0, 6))
def test_one_more_person_moves_the_release_by_at_most_the_clip(people, newcomer, place):
    def sent(people):
        learner = federated_noisy.NoisyLearner(TABLE, encode(people), encode(people), seed=0)
        weights = learner.train_privately(learner.start, 1, lambda total, clip: total)
        return np.concatenate(list(weights.values()))

    moved = np.linalg.norm(sent([*people[:place], newcomer, *people[place:]]) - sent(people))
    assert 0.5 < moved < CLIP + 1e-5


def test_a_run_sends_only_the_noisy_critic_and_spends_exactly_the_budget():
    plan, ledger = ctgan_plan(TREE), Ledger(rng=np.random.default_rng(0))
    member = Member(Owner(TREE, crowd([A], 100), seed=0).learner, plan, ledger)
    coordinator = Coordinator(plan, starting_arrays(TREE))
    updates = [member.respond(coordinator.shared) for _ in range(plan.rounds)]
    assert not any(coordinator.fault(update) or update.metrics for update in updates)
    assert {name for update in updates for name in update.arrays} == {"critic"}
    assert ledger.epsilon == pytest.approx(EPSILON)
    assert member.respond(coordinator.shared) is None

    # Nobody holds a topic of the last area, so its pairs are pure noise.
    empty = [update.arrays["critic"][-4 * len(TREE) :] * update.samples for update in updates]
    charged = ledger.to_json()["entries"][-1]["noise_multiplier"]
    assert np.std(empty) == pytest.approx(charged * CLIP, rel=0.1)


def test_with_noise_an_owner_draws_an_area_that_only_another_has():
    owners = [Owner(TREE, crowd([area], 300), seed=0) for area in (A, B)]
    outcome, _ = federate([owner.learner for owner in owners], ctgan_plan(TREE), seed=0)
    people = owners[0].draw(outcome.models["fedavg"], 500)
    assert share(people, A, B) > 0.65  # Unrelated topics would give 0.43.
    assert share(people, B) == pytest.approx(0.5, abs=0.15)
    assert outcome.losses[outcome.kept] < outcome.losses["fedavg"] / 2


def test_without_noise_the_networks_and_frequencies_are_averaged():
    owners = [Owner(TREE, crowd([area], n), False, seed=0) for area, n in ((A, 300), (B, 100))]
    plan = replace(ctgan_plan(TREE, False, rounds=2), sampled_share=1)
    first, second = federate([owner.learner for owner in owners], plan, seed=0)
    picks = [area for own in owners[0].draw(first.models["fedavg"], 500) for area, _ in own]
    assert picks.count("B") / len(picks) == pytest.approx(0.25, abs=0.08)

    start = starting_arrays(TREE, False)
    assert all((first.models["fedavg"][name] != start[name]).any() for name in start)
    ours, theirs = first.models["fedper"], second.models["fedper"]
    assert {name for name in start if (ours[name] == theirs[name]).all()} == set(plan.base)


@pytest.mark.parametrize("private", [True, False])
def test_an_owner_without_people_starts_like_the_others_and_can_finish(private):
    start, empty = starting_arrays(TREE, private), Owner(TREE, [[]], private)
    for owner in (empty, Owner(TREE, crowd([C], 20), private)):
        np.testing.assert_equal(owner.learner.start, start)
    (outcome,) = federate([empty.learner], ctgan_plan(TREE, private, rounds=1), seed=0)
    assert all(np.isfinite(array).all() for array in outcome.weights.values())


def test_an_owner_drops_copies_of_its_rare_rows_held_out_or_not():
    rare = [[one, other] for one in A for other in B]
    owner = Owner(TREE, rare + [C[:2]] * 30, False, seed=0)
    weights = owner.learner.train(owner.learner.start)
    drawn = owner.draw(weights, 500)
    assert C[:2] in drawn
    assert not any(own in rare for own in drawn)


def test_exact_features_give_the_real_moments_and_noisy_ones_are_denoised():
    encoded = encode(crowd([A, B, C], 200))
    real, exact = Moments.of(TABLE, encoded), summed_features(TABLE, encoded)
    assert estimate(TABLE, 3 * exact).error(TABLE, real) < 1e-8
    noisy = exact + np.random.default_rng(0).normal(0, 4, exact.shape)
    pairs = noisy[TABLE.schema.width :].reshape(len(TREE), -1)
    as_if_exact = np.concatenate([noisy[: TABLE.schema.width], (pairs + pairs.T).ravel() / 2])
    errors = [estimate(TABLE, features).error(TABLE, real) for features in (noisy, as_if_exact)]
    assert errors[0] < errors[1] / 2


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        (A, "not in the agreed"),
        (B[:1], "at least two"),
        ([("B", str(n)) for n in range(999)], "limit"),
    ],
)
def test_what_does_not_fit_is_refused(tree, cause):
    with pytest.raises(Refusal, match=cause):
        Owner(tree, [B])
