from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog

from privacy.audit.cells import merge_small, withhold_small

seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)
counts = st.sampled_from([40, 25, 12, 10, 9, 3, 1, 0])


def test_a_lone_small_group_takes_the_next_smallest_with_it():
    assert merge_small({"a": 40, "b": 12, "c": 3}) == [(("a",), 40), (("b", "c"), 15)]
    assert merge_small({"a": 10, "b": 6, "c": 4}) == [(("a",), 10), (("b", "c"), 10)]


@seeded
@given(st.lists(counts, max_size=5))
def test_merged_groups_are_crowds_and_leave_nobody_over(people):
    groups = merge_small(dict(enumerate(people)))
    assert all(10 <= size == sum(people[at] for at in labels) for labels, size in groups)
    labels = sorted(label for group in groups for label in group.labels)
    assert labels == (list(range(len(people))) if sum(people) >= 10 else [])


def test_one_small_cell_costs_one_rectangle():
    assert withhold_small([[3, 40, 50], [20, 30, 40], [15, 60, 70]]) == [
        [None, None, 50, 93],
        [None, None, 40, 90],
        [15, 60, 70, 145],
        [38, 130, 160, 328],
    ]


@seeded
@given(
    arrays(int, st.tuples(st.integers(1, 4), st.integers(1, 4)), elements=counts, fill=st.nothing())
)
def test_no_arithmetic_on_what_is_shown_proves_a_cell_small(table):
    shown = [figure for row in withhold_small(table.tolist()) for figure in row]
    rows, columns = (np.vstack([np.eye(size), np.ones(size)]) for size in table.shape)
    sums = np.array([np.outer(row, column).ravel() for row, column in product(rows, columns)])
    truth = sums @ table.ravel()
    known = [at for at, figure in enumerate(shown) if figure is not None]
    assert all(10 <= shown[at] == truth[at] for at in known)
    for at in np.flatnonzero(truth < 10):
        could_be_ten = linprog(0 * sums[at], [-sums[at]], [-10], sums[known], truth[known])
        assert could_be_ten.success
