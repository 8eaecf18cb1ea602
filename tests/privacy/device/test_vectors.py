"""Python and JavaScript are each held to the published vectors, and so to each other."""

import json

import pytest
from scipy.stats import chisquare

from privacy.device.mechanism import vector_mechanism
from privacy.device.topic_line import topic_mechanism
from tests.privacy.device import vectors

PUBLISHED = json.loads(vectors.PATH.read_text())
REPLAY = """published => {
  const replay = (random, draw) => {
    const report = draw((bound) => {
      const [expected, value] = random.shift();
      if (bound !== expected) throw new Error(`asked below ${bound}, not ${expected}`);
      return value;
    });
    return random.length ? "random integers were left over" : report;
  };
  return {
    vector_tables: published.vector_tables.map((c) => device.vectorMechanism(c.hundredths, c.k)),
    topic_tables: published.topic_tables.map((c) => device.topicMechanism(c.hundredths, c.leaves)),
    topic_draws: published.topic_draws.map((c) =>
      replay(c.random, (below) => device.drawTopics(c.picks, c.pinned, c.line, c.epsilon, below))),
    slider_draws: published.slider_draws.map((c) =>
      replay(c.random, (below) => device.drawSliders(c.values, c.version, c.epsilon, below))),
    guess_rates: published.guess_rates.map((c) =>
      Object.values(device.guessRates(c.leaves, c.epsilon, c.picks))),
  };
}"""


def test_python_gives_the_published_vectors():
    assert vectors.build() == PUBLISHED


def test_javascript_gives_the_published_vectors(open_tab):
    results = open_tab().evaluate(REPLAY, PUBLISHED)
    for section in ("vector_tables", "topic_tables"):
        assert results[section] == [case["table"] for case in PUBLISHED[section]]
    for section in ("topic_draws", "slider_draws"):
        assert results[section] == [case["report"] for case in PUBLISHED[section]]
    assert results["guess_rates"] == [pytest.approx(c["rates"]) for c in PUBLISHED["guess_rates"]]


def test_both_languages_build_the_same_tables_at_every_allowed_epsilon(open_tab):
    allowed = list(range(10, 801))
    totals = open_tab().evaluate(
        """allowed => allowed.map((e) => [
          ...[1, 2, 3].map((k) => device.vectorMechanism(e, k).total),
          ...[7, 198, 2000].map((leaves) => device.topicMechanism(e, leaves).total),
        ])""",
        allowed,
    )
    assert totals == [
        [vector_mechanism(e, k).total for k in (1, 2, 3)]
        + [topic_mechanism(e, leaves).total for leaves in (7, 198, 2000)]
        for e in allowed
    ]


@pytest.mark.parametrize("bound", [3, 3 * 2**51])
def test_the_browsers_generator_is_uniform_even_where_a_remainder_would_not_be(open_tab, bound):
    thirds = open_tab().evaluate(
        """bound => {
          const thirds = [0, 0, 0];
          for (let i = 0; i < 9000; i++) {
            thirds[Math.floor(device.secureBelow(bound) / (bound / 3))]++;
          }
          return thirds;
        }""",
        bound,
    )
    assert chisquare(thirds).pvalue > 1e-9
