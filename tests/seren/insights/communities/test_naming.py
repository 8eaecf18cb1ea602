import numpy as np
import pytest

from seren.insights.communities.naming import name_communities


@pytest.mark.parametrize(
    ("inside", "outside", "names"),
    [(15, 5, ["Rust"]), (19, 0, []), (9, 11, []), (11, 99, [])],
    ids=["a crowd", "it would place every pinner", "too few members", "as common elsewhere"],
)
def test_a_name_needs_a_crowd_of_pinners_inside_and_twice_that_in_all(inside, outside, names):
    labels = np.repeat([0, 1], [20, 180])
    pinned = [{"Rust"} if n < inside or 20 <= n < 20 + outside else set() for n in range(200)]
    assert name_communities(labels, pinned, 10)[0] == names
