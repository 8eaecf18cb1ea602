from hypothesis import given, settings
from hypothesis import strategies as st

from privacy.audit.cells import merge_small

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
