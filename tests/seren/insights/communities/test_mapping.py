import numpy as np
import pytest

from seren.insights.communities import mapping
from seren.insights.communities.counting import count_communities
from seren.insights.communities.mapping import NO_COMMUNITY, carry_keys_over, label_people
from tests.support.encounters import meet


@pytest.mark.parametrize("count", [2, 4])
def test_planted_communities_are_counted_and_found(count):
    truth = np.arange(200) % count
    labels = label_people(meet(truth, 14, seed=count), 10, seed=0)
    assert labels.max() + 1 == count
    assert sum(np.bincount(truth[labels == label]).max() for label in range(count)) >= 180


@pytest.mark.parametrize(("people", "rounds"), [(24, 3), (60, 8), (200, 1), (400, 5)])
def test_chance_gives_no_communities_although_good_tables_are_cliques(people, rounds):
    for seed in range(2):
        assert count_communities(meet(np.zeros(people), rounds, seed, within=0.3), 8, seed) == 1


@pytest.mark.parametrize(
    ("sizes", "kept"), [((30, 61, 9), [1, 0, NO_COMMUNITY]), ((91, 9), [NO_COMMUNITY] * 2)]
)
def test_a_community_of_nine_is_left_out_and_one_alone_is_no_map(monkeypatch, sizes, kept):
    monkeypatch.setattr(mapping, "find_communities", lambda *_: np.repeat(range(len(sizes)), sizes))
    labels = label_people(meet(np.arange(100) % 2, 14, seed=0), 10, seed=0)
    assert labels.tolist() == np.repeat(kept, sizes).tolist()


def test_a_community_keeps_its_key_while_it_is_mostly_the_same_people():
    before = np.repeat([70, 80], [20, 40])
    first, *halves = carry_keys_over(
        np.repeat([0, 1, 2], [22, 19, 19]), before, np.random.default_rng(0)
    )
    assert first == 70
    assert len({70, 80, *halves}) == 4
