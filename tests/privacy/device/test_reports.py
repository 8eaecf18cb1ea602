import json
from collections import Counter
from math import exp
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from privacy.device.guessing import guess_rates
from privacy.device.reports import (
    Report,
    ReportError,
    decode,
    draw_poster,
    draw_sliders,
    draw_topics,
    mechanism_of,
    topic_likelihood,
    validate,
)
from privacy.device.topic_line import TopicLine, fill_slots

LINE = TopicLine(3, range(100, 122))


@pytest.mark.parametrize("count", range(1, 9))
def test_each_pick_is_equally_likely_in_every_slot(count):
    rng = Random(0)
    vectors = {tuple(fill_slots(LINE.topics[:count], [], LINE, rng)) for _ in range(200)}
    for slot in zip(*vectors, strict=True):
        assert sorted(slot) == list(range(count))


@pytest.mark.parametrize(
    ("picks", "pinned", "leaves"),
    [([101, 105], [105], {1}), ([101, 105], [101, 105], {1, 5}), ([], [], set(range(22)))],
)
def test_reports_on_private_picks_then_pinned_ones_then_any_topic(picks, pinned, leaves):
    rng = Random(0)
    assert {fill_slots(picks, pinned, LINE, rng)[0] for _ in range(300)} == leaves


def test_slots_and_bins_are_independent_and_follow_the_stated_likelihood():
    rng, leaves = Random(1), (0, 7, 21)
    picks = [LINE.topics[leaf] for leaf in leaves]
    counts = Counter(draw_topics(picks, [], LINE, 2, rng) for _ in range(30_000))
    weights = np.array([sum(topic_likelihood(r, 22)[leaf] for leaf in leaves) for r in counts])
    assert weights.sum() == 8 * len(leaves) * mechanism_of(next(iter(counts)), 22).total
    assert chisquare(list(counts.values()), weights / weights.sum() * 30_000).pvalue > 0.001


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 2000), st.integers(10, 100_000), st.data())
def test_a_topics_report_has_one_shape_whatever_the_picks(leaves, hundredths, data):
    picks = data.draw(st.lists(st.integers(0, leaves - 1), max_size=8))
    pinned = picks[: data.draw(st.integers(0, 8))]
    report = draw_topics(picks, pinned, TopicLine(5, range(leaves)), hundredths / 100)
    validate(report, leaves)
    assert mechanism_of(report, leaves).total < 2**53
    sent = json.loads(json.dumps(report.to_json()))
    assert Report.from_json(sent) == report
    assert [type(number) for number in sent.pop("slots") + sent.pop("bins")] == [int, int]
    assert sent == {
        "kind": "topics",
        "mechanism": 1,
        "line": 5,
        "epsilon": hundredths / 100,
        "k": 1,
    }


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(-1, 1), min_size=1, max_size=20), st.integers(10, 5000))
def test_any_vector_gives_a_valid_report(values, hundredths):
    report = draw_sliders(values, 1, hundredths / 100)
    validate(report, len(values))
    assert report.k == max(1, min(len(values), hundredths // 250))


@pytest.mark.parametrize(("epsilon", "k"), [(2, 1), (8, 3)])
def test_decoded_vectors_are_unbiased_with_the_variance_of_k_of_d_sampling(epsilon, k):
    rng, values, n = Random(2), np.array([-1, -0.3, 0, 0.123, 1]), 30_000
    decoded = np.array([decode(draw_sliders(values, 1, epsilon, rng), 5) for _ in range(n)])
    z = exp(epsilon / k / 2)
    variance = 5 / k * (values**2 * z / (z - 1) + (z + 3) / (3 * (z - 1) ** 2)) - values**2
    assert np.all(np.abs(decoded.mean(axis=0) - values) < 4 * np.sqrt(variance / n))
    assert decoded.var(axis=0) == pytest.approx(variance, rel=0.08)


def test_the_posters_encoding_is_plus_one_for_picks_and_minus_one_elsewhere():
    report = draw_poster([20], TopicLine(1, [10, 20, 30]), 48, Random(0))
    validate(report, 3)
    assert report.kind == "poster"
    assert decode(report, 3) == pytest.approx([-1, 1, -1], abs=0.01)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"picks": [1]}, "exactly"),
        ({"kind": "cards"}, "kind"),
        ({"mechanism": 2}, "version 2 is unknown"),
        ({"line": "1"}, "line must be an integer"),
        ({"line": 2**63}, "line must be an integer"),
        ({"k": True}, "k must be an integer"),
        ({"k": 1}, "must have k = 2"),
        ({"epsilon": 0.09}, "from 0.1"),
        ({"epsilon": float("nan")}, "from 0.1"),
        ({"epsilon": "5"}, "must be a number"),
        ({"epsilon": 5.001}, "multiple of 0.01"),
        ({"slots": [0]}, "each hold"),
        ({"slots": [1, 1]}, "distinct"),
        ({"slots": [1, 0]}, "ascending"),
        ({"slots": [0, 4]}, "from 0 to 3"),
        ({"bins": [0, 1.5]}, "list of integers"),
        ({"bins": [0, -1]}, "list of integers"),
        ({"bins": [0, 5270]}, "from 0 to 5269"),
    ],
)
def test_a_bad_report_is_refused_with_its_cause(change, message):
    sent = draw_sliders([0, 0, 0, 0], 1, 5).to_json() | change
    with pytest.raises(ReportError, match=message):
        validate(Report.from_json(sent), 4)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: draw_topics([999], [], LINE, 4), r"^A picked topic is not on[^\d]*$"),
        (lambda: draw_topics(LINE.topics[:9], [], LINE, 4), "at most 8"),
        (lambda: draw_sliders([1.01], 1, 2), "from -1 to 1"),
        (lambda: draw_sliders([float("nan")], 1, 2), "from -1 to 1"),
        (lambda: draw_sliders([], 1, 2), "one or more"),
        (lambda: TopicLine(1, []), "1 to 2000"),
        (lambda: TopicLine(1, [1, 1]), "twice"),
        (lambda: decode(draw_topics([], [], LINE, 4), 22), "no vector"),
        (lambda: topic_likelihood(draw_sliders([0], 1, 2), 22), "no likelihood"),
        (lambda: guess_rates(2, 4, picks=3), "number of picks"),
    ],
)
def test_bad_input_is_refused_with_its_cause(attempt, message):
    with pytest.raises(ReportError, match=message):
        attempt()


@pytest.mark.parametrize(("epsilon", "count"), [(0.1, 1), (2, 3), (4, 1), (8, 5)])
def test_guess_rates_match_a_simulated_guesser(epsilon, count):
    rng, hits = Random(3), 0
    for _ in range(5000):
        picks = rng.sample(LINE.topics, count)
        likelihood = topic_likelihood(draw_topics(picks, [], LINE, epsilon, rng), 22)
        hits += LINE.topics[likelihood.index(max(likelihood))] in picks
    rates = guess_rates(22, epsilon, count)
    assert rates == (count / 22, pytest.approx(hits / 5000, abs=0.025))
