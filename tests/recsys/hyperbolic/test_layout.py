import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys.hyperbolic.data import Catalogue, Space
from recsys.hyperbolic.layout import describe_space, untrained_space

AREAS = ["Science › Physics", "Arts", "Science › Biology", "Science › Physics", ""]
SPACE = untrained_space(Catalogue(AREAS, [[0], [1]]))
TOPICS = list("abcde")


def test_topics_are_nearer_the_more_of_their_path_they_share():
    distances = np.linalg.norm(SPACE.topics - SPACE.topics[0], axis=1)
    assert 0 < distances[3] < distances[2] < min(distances[[1, 4]])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(AREAS), max_size=40))
def test_the_map_keeps_each_area_together_inside_the_disc(areas):
    disc = untrained_space(Catalogue(areas, [])).disc
    assert (np.linalg.norm(disc, axis=1) < 1).all()
    assert len(np.unique(disc, axis=0)) == len(areas)
    around = np.array(areas, dtype=str)[np.argsort(np.arctan2(*disc.T))]
    for area in ("Science", "Science › Physics", "Arts"):
        inside = np.char.startswith(around, area)
        assert (inside != np.roll(inside, 1)).sum() <= 2


def test_a_space_survives_being_stored():
    arrays, numbers = SPACE.to_arrays()
    stored = Space.from_arrays(arrays, json.loads(json.dumps(numbers | {"ids": [1]})))
    np.testing.assert_equal(vars(stored), vars(SPACE))


def test_only_learned_items_keep_their_place_when_topics_are_edited():
    space = replace(SPACE, learned=np.array([True, False]), bias=np.array([1.234, 0]))
    now = {10: ["c"], 11: ["c"], 12: ["e", "gone"], 13: []}
    described = describe_space(space, TOPICS, [10, 11], now)
    at = {id_: pytest.approx(t["at"], abs=0.011) for id_, t in described["topics"].items()}
    assert described["items"] == {
        10: {"at": at["a"], "bias": 1.23},
        11: {"at": at["c"], "bias": 0},
        12: {"at": at["e"], "bias": 0},
        13: {"at": [0] * 32, "bias": 0},
    }


def test_ids_must_match_the_rows():
    with pytest.raises(ValueError, match="5 topics and 2 items, but 5 and 1 ids"):
        describe_space(SPACE, TOPICS, [10], {})
