from dataclasses import replace

import numpy as np
import pytest

from matching.engine.learning import factors
from matching.engine.learning.factors import pair_factors
from matching.engine.learning.training import train
from tests.matching.engine.learning.rooms import Room


def test_round_one_needs_no_model():
    room = Room()
    assert room.lift(room.scores()) > 0.1


def test_the_mixed_format_prefers_different_interests():
    room = Room()
    assert room.lift(room.scores(mixed=True)) < -0.03


def test_someone_who_came_after_training_is_placed_by_their_report():
    room = Room()
    trained = train(room.meet(3), None, None, 0)
    trained.people.known[0], trained.people.values[0] = False, 0
    _, right = pair_factors(room.evidence, trained.model, trained.people, np.arange(120), 1, 0)
    assert right[0, :12].argmax() == room.evidence.likelihood[0].argmax()


def test_someone_who_had_poor_tables_gets_priority():
    room = Room()
    everyone = np.arange(room.size)
    before, _ = pair_factors(room.evidence, None, None, everyone, 1, 0)
    room.meet(3, lambda person, _: (1 if person == 0 else 4, 0))
    after, _ = pair_factors(room.evidence, None, None, everyone, 1, 0)
    weight = np.linalg.norm(after[:, :-1], axis=1) / np.linalg.norm(before[:, :-1], axis=1)
    assert weight[0] > 1.2
    assert weight[1:] == pytest.approx(1)


def test_only_the_last_round_is_seated_without_curiosity():
    room = Room()
    trained = train(room.meet(3), None, None, 0)
    assert not np.allclose(room.scores(trained, rounds_left=4), room.scores(trained), atol=0.05)
    assert room.lift(room.scores(trained, rounds_left=4)) > room.lift(room.scores())


@pytest.mark.parametrize("present", [[], [5], [9, 2, 30]])
def test_any_part_of_the_crowd_may_be_present(present):
    left, right = pair_factors(Room().evidence, None, None, np.array(present, int), None, 0)
    assert left.shape == right.shape
    assert (len(left), left.dtype, right.dtype) == (len(present), np.float32, np.float32)
    assert np.isfinite([left, right]).all()


def test_an_event_without_topics_is_seated_by_cards():
    room = Room()
    evidence = room.meet(
        3, lambda person, mates: (3 + 2 * (room.mentors[mates] != room.mentors[person]).mean(), 0)
    )
    room.evidence = replace(
        evidence,
        areas=evidence.areas[:0],
        likelihood=evidence.likelihood[:, :0],
        pinned=evidence.pinned[:, :0],
    )
    partners = room.favourites(room.scores(train(room.evidence, None, None, 0)))
    assert room.mentors[partners[~room.mentors]].all()


def test_a_large_room_gets_fewer_columns_and_much_the_same_scores(monkeypatch):
    room = Room()
    exact = room.scores()
    for name, value in {"_FACTOR_CELLS": 0, "_FEWEST_FACTORS": 8, "_BLOCK": 50}.items():
        monkeypatch.setattr(factors, name, value)
    assert 0.9 < np.corrcoef(room.scores().ravel(), exact.ravel())[0, 1] < 0.9999
