import json

import numpy as np
import pytest

from benchmarks.federation import command, owners, report
from benchmarks.federation.measuring import STRATEGIES


def verdicts(local, central, strategies):
    aucs = {"local": local, "central": central} | dict(zip(STRATEGIES, strategies, strict=True))
    table = {name: {"auc": {"mean": auc}} for name, auc in aucs.items()}
    return [target["met"] for target in report.targets("music", table)]


def test_targets_can_be_missed_and_a_small_gap_need_not_be_closed():
    assert verdicts(0.8, 0.9, (0.89, 0.87, 0.91)) == [True, True, False, True]
    assert verdicts(0.88, 0.9, (0.89, 0.89, 0.89)) == [False, True, True, True]
    assert verdicts(0.895, 0.9, (0.89, 0.89, 0.89)) == [True, True, True]


def test_intervals_are_students():
    found = report.summarise([{"local": {"auc": auc}} for auc in (1, 2, 3, 4, 5)])
    assert found["local"]["auc"] == pytest.approx({"mean": 3, "low": 1.037, "high": 4.963}, 1e-3)


def test_absent_data_is_skipped_and_meets_no_target(tmp_path, capsys):
    command.main([str(tmp_path), "--json"])
    printed = capsys.readouterr()
    assert json.loads(printed.out)["targets_met"] is None
    assert "Skipping" in printed.err


def test_a_repeated_criteo_row_is_never_both_learned_and_tested(tmp_path):
    path = tmp_path / "criteo.csv"
    path.write_text("Id,Label,I1,C1\n" + "".join(f"{n},1,{n % 20},x\n" for n in range(80)))
    both = owners.criteo(path, 0, "factor 2")
    learned = {key for owner in both for key in owner.clicks.attendees}
    tested = {key for owner in both for key in owner.test.attendees}
    assert (len(learned), len(tested), learned & tested) == (15, 5, set())
    assert both[0].test.numbers == pytest.approx(4 * both[1].test.numbers)


def test_no_pair_of_listener_and_artist_is_both_learned_and_tested():
    if not (folder := command.DATA / command.MUSIC).exists():
        pytest.skip("The music data is absent from ../shared.")
    owner = owners.music(folder, 0, by_taste=False)[0]
    learned, tested = (
        set(zip(rows.attendees, rows.categories["artist"][:, 0], strict=True))
        for rows in (owner.clicks, owner.test)
    )
    assert not learned & tested
    assert np.mean(owner.test.clicked) == 0.5
