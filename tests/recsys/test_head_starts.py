import numpy as np
import pytest

from recsys.head_starts import give_head_start
from recsys.spaces import Rows, current_space
from recsys.talks.editing import adopt_tree
from seren.core.jobs.running import run_pending
from tests.recsys.test_training import always_worse, crowd_taps, event, promotions  # noqa: F401
from tests.support.factories import TREE
from tests.support.items import topic_ids

# ruff: noqa: F811
STRANGERS = ("Web basics", "Systems security")


def start(event):
    give_head_start(event, topic_ids(event), [[0, 11]] * 30 + [[4, 5]] * 30 + [[2]] * 30)
    run_pending(include_delayed=True)


def likeness(event):
    rows = Rows.of(event)
    space, _rows = current_space(event, rows)
    ids = [event.topics.get(name=name).pk for name in STRANGERS]
    one, other = (space.topics[rows.topic_ids.index(pk)] for pk in ids)
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


@pytest.fixture
def quickly(monkeypatch):
    monkeypatch.setattr("recsys.hyperbolic.softmax.MOST_STEPS", 20)
    monkeypatch.setattr("recsys.hyperbolic.embedding.STEPS", 5)


def test_the_start_outlasts_a_new_tree_and_training(event, quickly):
    start(event)
    assert likeness(event) > 0.9

    adopt_tree(event, [("New", "Thing"), *reversed(TREE)])
    crowd_taps(event.talks[0], 0)
    start_only = len(promotions(event))
    assert likeness(event) > 0.9

    crowd_taps(event.talks[1], 10)
    assert len(promotions(event)) == start_only + 1
    assert likeness(event) > 0.8


def test_a_start_must_beat_what_taps_have_taught(event, quickly, always_worse):
    crowd_taps(event.talks[1], 10)
    before = likeness(event)

    start(event)
    crowd_taps(event.talks[1], 20)

    assert promotions(event) == [True, False]
    assert likeness(event) == before < 0.3
