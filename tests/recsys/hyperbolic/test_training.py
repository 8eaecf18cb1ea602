"""One contract for every objective and geometry, on planted data, through the device's ranker."""

from functools import cache
from random import Random

import numpy as np
import pytest
import torch

from benchmarks.recommend import KIND, make_bundle
from privacy.device.ranking import Ranker
from recsys.hyperbolic import hyperml, softmax
from recsys.hyperbolic.data import Catalogue, Likes
from recsys.hyperbolic.layout import CURVATURE, at_topics, untrained_space
from recsys.hyperbolic.model import Model
from recsys.hyperbolic.training import held_out_error, train

# Item i has topic i % 4, which says nothing of its circle, i // 8. Item 24 is tapped by nobody.
CATALOGUE = Catalogue(["A", "A", "B", "B", "B"], [[item % 4] for item in range(25)])
NOBODY = Likes([], [])


def planted(seed, people=90):
    rng = Random(seed)
    taps = [rng.sample(range(p % 3 * 8, p % 3 * 8 + 8), 5) for p in range(people)]
    return Likes(taps, [[rng.randrange(4)] for _ in taps])


@pytest.fixture(autouse=True)
def _fewer_steps(monkeypatch):
    monkeypatch.setattr(softmax, "MOST_STEPS", 60)
    monkeypatch.setattr(hyperml, "STEPS", 60)


@pytest.fixture(params=["softmax", "hyperml", "flat softmax", "flat hyperml"])
def recipe(request):
    return {
        "objective": softmax.fit_softmax if "softmax" in request.param else hyperml.fit_hyperml,
        "curvature": 0.0 if "flat" in request.param else CURVATURE,
    }


@cache
def trained(**recipe):
    return train(CATALOGUE, planted(0), 0, **recipe)


def test_it_finds_the_planted_circles(recipe):
    ranker = Ranker(make_bundle(trained(**recipe), CATALOGUE, []))
    for first in (0, 8, 16):
        suggested = ranker.rank_items(KIND, [], range(first, first + 4), exclude=[24], limit=4)
        assert {card["id"] for card in suggested} == set(range(first + 4, first + 8))


def test_it_predicts_strangers_better_than_the_tree_alone(recipe):
    spaces = trained(**recipe), untrained_space(CATALOGUE)
    after, before = (held_out_error(space, CATALOGUE, planted(1, 12)) for space in spaces)
    assert after < min(before, np.log(21))


def test_curvature_is_learned_unless_the_space_is_flat(recipe):
    learned = trained(**recipe).curvature
    assert 0 < learned != CURVATURE if recipe["curvature"] else learned == 0


def test_what_fewer_than_ten_people_share_leaves_no_trace(recipe):
    likes = planted(0)
    taps = [[24]] * 4 + [[24, 24, *row] for row in likes.items[:5]] + likes.items[5:]
    topics = [[4]] * 4 + [[4, *row] for row in likes.topics[:9]] + likes.topics[9:]
    space = train(CATALOGUE, Likes(taps, topics), 0, **recipe)
    np.testing.assert_equal(space.to_arrays(), trained(**recipe).to_arrays())
    assert (space.learned[24], space.bias[24]) == (False, 0)
    assert space.items[24] == pytest.approx(at_topics([[0]], space.topics, space.curvature)[0])


def test_the_tenth_person_lets_an_item_learn_and_picks_still_lead():
    nine, ten = (train(CATALOGUE, Likes([[3]] * n, [[]] * n), 0) for n in (9, 10))
    assert not nine.learned.any()
    assert np.flatnonzero(ten.learned).tolist() == [3]
    [best] = Ranker(make_bundle(ten, CATALOGUE, [])).rank_items(KIND, [0], [], limit=1)
    assert CATALOGUE.item_topics[best["id"]] == [0]


def test_the_device_scores_as_training_does(recipe):
    space = trained(**recipe)
    cards = Ranker(make_bundle(space, CATALOGUE, [])).rank_items(KIND, [1], [0], limit=25)
    model = Model(space, np.arange(25))
    scores = model.scores(model.place(torch.eye(5)[[1]], torch.eye(25)[[0]]))[0].tolist()
    gaps = [card["score"] - scores[card["id"]] for card in cards]
    assert np.ptp(gaps) < 0.05 * np.ptp(scores)


def test_without_likes_the_embedding_parts_the_areas_of_a_large_tree():
    catalogue = Catalogue([f"Area {topic // 10}" for topic in range(200)], [[0]])
    related = np.equal.outer(catalogue.areas, catalogue.areas)

    def margin(space):
        products = space.topics @ space.topics.T
        return products[related].min() - products[~related].max()

    assert margin(train(catalogue, NOBODY, 0)) > 0 > margin(untrained_space(catalogue))


@pytest.mark.parametrize("catalogue", [Catalogue([], [[], []]), Catalogue([""], [[0], []])])
def test_a_bare_catalogue_trains_and_reports_progress(catalogue, recipe):
    done = []
    space = train(catalogue, Likes([[0, 1]] * 10, [[]] * 10), 0, done.append, **recipe)
    assert np.isfinite(space.items).all()
    assert done == pytest.approx([1 / 3, 2 / 3, 1])
    assert held_out_error(space, catalogue, NOBODY) is None


def test_hyperml_losses_by_hand():
    person, near, far = torch.tensor([[0.0, 0], [1, 0], [0, 1.2]])
    assert hyperml.pull_push(person, near, far, 0).item() == pytest.approx(
        hyperml.MARGIN + 1 - 1.44
    )
    assert hyperml.distortion(near, far, 0) == pytest.approx(0, abs=1e-6)
    assert hyperml.distortion(person, far, 1) == pytest.approx(0, abs=1e-6)
    assert hyperml.distortion(near, far, 1) > 0.05


def test_indices_outside_the_catalogue_are_refused():
    with pytest.raises(ValueError, match="catalogue's 25 items"):
        train(CATALOGUE, Likes([[25]], [[]]), 0)
    with pytest.raises(ValueError, match="catalogue's 1 topics"):
        Catalogue(["A"], [[-1]])
    with pytest.raises(ValueError, match="taps of 1 people, but topics of 0"):
        Likes([[0]], [])
