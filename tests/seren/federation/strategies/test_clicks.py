import numpy as np
import pytest

from recsys.clicks.dlrm import predict
from recsys.clicks.encoding import features
from recsys.clicks.scores import beats_base_rate
from seren.federation.strategies.clicks import ClickLearner, click_plan
from seren.federation.strategies.ledger import EPSILON, Ledger
from seren.federation.strategies.member import Member
from seren.federation.strategies.simulation import federate
from tests.support.planted_clicks import AREAS, planted_clicks

pytest.importorskip("opacus")

PLAN = click_plan(features(len(AREAS)), rounds=3)


def member_of(clicks, stored=None):
    return Member(ClickLearner(*clicks.split()), PLAN, Ledger(stored, np.random.default_rng(0)))


def answers(member, rounds):
    return [member.respond(PLAN.opening(member.learner.start)) for _ in range(rounds)]


@pytest.mark.parametrize("private", [True, False])
def test_an_event_without_clicks_gets_a_useful_model(private):
    learners = [ClickLearner(*planted_clicks(size, size).split()) for size in (300, 0)]
    plan = click_plan(features(len(AREAS)), private, rounds=8)
    newcomer, later = federate(learners, plan, seed=0)[1], planted_clicks(100, seed=9)
    assert newcomer.kept == "fedavg"
    assert beats_base_rate(predict(newcomer.weights, later), later)
    assert not any(name.startswith("local.") for name in plan.shared)


def test_one_attendee_moves_no_release_of_any_round_by_more_than_its_clip(monkeypatch):
    """Personal models train between the rounds, and must leave no trace in what is sent."""
    releases, clicks = [], planted_clicks(40)

    def record(self, what, share, total, clip):
        releases.append(np.atleast_1d(total) / clip)
        return np.full(np.shape(total), 50.0)

    monkeypatch.setattr(Ledger, "release", record)
    someone = clicks.split()[0].attendees[0]
    sent = [answers(member_of(rows), 3) for rows in (clicks, clicks[clicks.attendees != someone])]
    moves = [np.linalg.norm(a - b) for a, b in zip(releases[:4], releases[4:], strict=True)]
    assert 0 < min(moves) <= max(moves) <= 1 + 1e-9
    # Given the same releases, nothing else in the messages differs.
    for first, second in zip(*sent, strict=True):
        assert (first.samples, first.metrics) == (second.samples, second.metrics) == (50, {})
        np.testing.assert_equal(first.arrays, second.arrays)


def test_sending_stops_at_the_budget_even_after_a_restart():
    clicks = planted_clicks(80)
    first = member_of(clicks)
    assert all(answers(first, 1))
    second = member_of(clicks, first.ledger.to_json())
    assert [update is not None for update in answers(second, 3)] == [True, False, False]
    third = member_of(clicks)
    assert [update is not None for update in answers(third, 4)] == [True, True, True, False]
    assert EPSILON - 1e-6 < third.ledger.epsilon <= EPSILON


def test_an_event_without_clicks_keeps_its_budget():
    member = member_of(planted_clicks(0))
    assert answers(member, 3) == [None] * 3
    assert member.ledger.spent == pytest.approx(0.03)
