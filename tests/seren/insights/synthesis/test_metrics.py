from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from seren.insights.synthesis import metrics


def overlap(real, synthetic, columns):
    ours, theirs = (Counter(map(tuple, table[:, list(columns)])) for table in (real, synthetic))
    return sum(min(ours[key] / len(real), theirs[key] / len(synthetic)) for key in ours)


@pytest.mark.parametrize("seed", range(5))
def test_the_metrics_agree_with_plain_counting(seed):
    rng = np.random.default_rng(seed)
    real, synthetic = rng.integers([2, 3, 5, 2], size=(40, 4)), rng.integers(3, size=(25, 4))
    scores = metrics.compare(real, synthetic)
    for name, size in (("TV complement", 1), ("contingency similarity", 2)):
        overlaps = [overlap(real, synthetic, columns) for columns in combinations(range(4), size)]
        assert scores[name] == pytest.approx(np.mean(overlaps))
    pairs = [np.corrcoef(table.T)[np.triu_indices(4, 1)] for table in (real, synthetic)]
    assert scores["correlation of correlations"] == pytest.approx(
        np.corrcoef(pairs)[0, 1], abs=1e-4
    )


def test_coverage_new_rows_and_cap_of_a_worked_example():
    real, synthetic = np.array([[0, 0], [1, 1], [2, 1]]), np.array([[0, 0], [0, 1], [1, 1], [1, 1]])
    assert metrics.category_coverage(real, synthetic) == pytest.approx((2 / 3 + 1) / 2)
    assert metrics.new_row_synthesis(real, synthetic) == 1 / 4
    assert metrics.categorical_cap(real, synthetic, [0], [1]) == 1 - (1 / 2 + 1) / 2


def test_only_the_correlations_expose_independent_columns():
    rng, topics = np.random.default_rng(0), range(30)
    people = [rng.choice(10, 3, replace=False) + 10 * rng.integers(3) for _ in range(1000)]
    real = metrics.yes_no(people, topics)
    scores = metrics.compare(real, metrics.independent_columns(real, 1000, 0))
    assert scores["contingency similarity"] > 0.96
    assert abs(scores["correlation of correlations"]) < 0.2
