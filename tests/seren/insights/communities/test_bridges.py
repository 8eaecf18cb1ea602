import numpy as np

from seren.insights.communities.bridges import PARTNERS, choose_bridges, choose_partners


def test_bridges_are_the_better_rated_of_the_pairings_that_have_hardly_met():
    ratings = np.array([[5, 4.5, 4, 3], [0, 5, 2, 3.1], [0, 0, 5, 3.9], [0, 0, 0, 5]])
    ratings, nameless = np.maximum(ratings, ratings.T), [[]] * 4
    assert choose_bridges(ratings, ratings != 4.5, nameless) == [(0, 2), (2, 3)]
    assert choose_bridges(ratings, ratings == 2, nameless) == []


def test_a_name_in_common_decides_between_equal_estimates():
    names = [["Rust", "Systems"], ["Web"], ["C", "Systems"], ["CSS", "Web"]]
    assert choose_bridges(np.full((4, 4), 3.5), np.ones((4, 4), bool), names) == [(0, 2), (1, 3)]


def test_everyone_at_a_bridge_gets_a_few_well_scoring_partners_across_it():
    labels, tastes = np.arange(900) % 3, np.random.default_rng(0).standard_normal((900, 3))
    pairs = choose_partners(labels, [(0, 2)], tastes, tastes, seed=0)
    assert {tuple(sorted(pair)) for pair in labels[pairs].tolist()} == {(0, 2)}
    assert np.bincount(pairs.ravel())[labels != 1].min() >= PARTNERS
    assert len(np.unique(pairs, axis=0)) == len(pairs) <= 600 * PARTNERS
    assert np.mean(tastes[pairs[:, 0]] * tastes[pairs[:, 1]]) > 0.5
