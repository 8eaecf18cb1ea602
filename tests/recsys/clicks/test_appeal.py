import numpy as np
import pytest
from scipy.special import logit

from recsys.clicks.appeal import share_appeal
from recsys.clicks.dlrm import initial_weights, predict
from recsys.clicks.encoding import Campaign, Person, encode


def shown(campaigns):
    return encode(["Area"] * 8, [Person(0)], campaigns, [(0, n) for n in range(len(campaigns))])


def log_odds_of_drafts(running, appeals, drafts):
    rows = shown(running)
    weights = initial_weights(rows.features)
    weights["local.campaign"][: len(appeals)] = appeals
    shared = share_appeal(weights, rows)
    assert logit(predict(shared, rows)) == pytest.approx(appeals, abs=1e-5)
    return logit(predict(shared, shown(drafts)))


def test_a_draft_inherits_what_campaigns_like_it_have_in_common():
    running = [Campaign([n % 2], has_image=n < 4, key=n) for n in range(8)]
    appeals = [2 * c.topics[0] + c.has_image - 1 for c in running]
    drafts = [Campaign([0]), Campaign([1]), Campaign([1], has_image=True)]
    assert log_odds_of_drafts(running, appeals, drafts) == pytest.approx([-1, 1, 2], abs=0.1)


def test_appeal_that_a_topic_does_not_explain_stays_with_its_campaign():
    running = [Campaign([n // 2], key=n) for n in range(6)]
    drafts = [Campaign([topic]) for topic in range(3)]
    odds = log_odds_of_drafts(running, [2, -1, -2, 1, 1, -1], drafts)
    assert odds == pytest.approx(np.zeros(3), abs=0.01)


def test_two_campaigns_pass_nothing_on():
    running = [Campaign([n], key=n) for n in range(2)]
    assert log_odds_of_drafts(running, [1, -1], [Campaign([0])]) == [0]
