import numpy as np

from recsys.hyperbolic.data import Catalogue
from recsys.hyperbolic.pretraining import pretrain

CATALOGUE = Catalogue(list("AABBCCDD"), [[topic] for topic in range(8)])
PEOPLE = [[0, 2]] * 60 + [[1, 4]] * 15 + [[3]] * 40


def test_topics_picked_together_come_nearer_than_their_siblings():
    items = pretrain(CATALOGUE, PEOPLE).items
    assert np.argsort(np.linalg.norm(items - items[0], axis=1))[1] == 2


def test_a_rarer_topic_lies_further_out():
    radii = np.linalg.norm(pretrain(CATALOGUE, PEOPLE).topics, axis=1)
    assert radii[0] < radii[3] < radii[1]


def test_topics_of_under_ten_people_leave_no_mark():
    one, other = (pretrain(CATALOGUE, PEOPLE + [rare] * 9) for rare in ([5, 6], [7]))
    assert np.array_equal(one.topics, other.topics)
