import csv

import numpy as np
import pytest

from benchmarks.recommend import main
from benchmarks.recommend_report import hit_rate, ndcg
from recsys.hyperbolic import softmax

PEOPLE = range(101, 141)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a task in a folder with no truth in it. Odd and even numbers keep to their own."""
    monkeypatch.setattr(softmax, "MOST_STEPS", 20)

    def run_task(task, liked=lambda person: [person % 2, person % 2 + 2]):
        for name, rows in {
            "topics": ["area,topic", "Even,t0", "Odd,t1"],
            "items": ["item,topics", *(f"i{item},t{item % 2}" for item in range(30))],
            "people": ["person,topics", *(f"{p},t{p % 2}" for p in PEOPLE)],
            "likes_train": ["person,item", *(f"{p},i{i}" for p in PEOPLE for i in liked(p))],
        }.items():
            (tmp_path / f"{name}.csv").write_text("\n".join(rows))
        main([str(tmp_path), "--task", task, "--out", str(tmp_path / "ranks.csv")])
        header, *rows = csv.reader((tmp_path / "ranks.csv").read_text().splitlines())
        assert header == ["person", "rank", "item"]
        return [(int(person), int(rank), int(item.lstrip("i"))) for person, rank, item in rows]

    return run_task


def test_warm_ranks_ten_new_items_for_everyone(run):
    rows = run("warm")
    assert [row[:2] for row in rows] == [(p, rank) for p in PEOPLE for rank in range(1, 11)]
    assert all(item > 3 and item % 2 == person % 2 for person, _, item in rows)


def test_cold_ranks_do_not_depend_on_the_cold_peoples_likes(run):
    rows = run("cold", lambda person: [0, 1] if person % 5 else [])
    assert {person for person, _, _ in rows} == set(range(105, 141, 5))
    assert rows == run("cold", lambda person: [0, 1] if person % 5 else [1, 7])


def test_people_are_ranked_without_oneself(run):
    rows = run("people")
    assert len(rows) == 400
    assert all(other != person and other % 2 == person % 2 for person, _, other in rows)


def test_a_missing_file_is_named(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path), "--task", "warm", "--out", str(tmp_path / "ranks.csv")])
    assert "topics.csv" in capsys.readouterr().err


def test_the_metrics_by_hand():
    assert ndcg({0: [5, 6, 7], 1: [5]}, [[7], []]) == pytest.approx(0.5)
    assert hit_rate(-np.arange(30.0)[None], np.zeros((1, 30)), [[0, 29]]) == 0.5
