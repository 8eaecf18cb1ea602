import csv

import numpy as np
import pytest

from benchmarks.grouping import main


def run(folder, size=3):
    out = folder / "groups.csv"
    main([str(folder / "scores.npy"), f"--group-size={size}", "--seconds=0.2", f"--out={out}"])
    return list(csv.DictReader(out.read_text().splitlines()))


def test_the_best_groups_are_written_as_table_and_person(tmp_path):
    planted = np.arange(12) % 4
    np.save(tmp_path / "scores.npy", planted[:, None] == planted)

    rows = run(tmp_path)

    assert sorted(int(row["person"]) for row in rows) == list(range(12))
    assert len({(row["table"], planted[int(row["person"])]) for row in rows}) == 4


@pytest.mark.parametrize(
    ("scores", "size", "message"),
    [
        (None, 3, "No such file"),
        (b"1,2\n3,4\n", 2, "is not a NumPy .npy file"),
        (np.ones((3, 4)), 3, "must be a square matrix"),
        (np.full((4, 4), "x"), 2, "must hold real numbers"),
        (np.full((4, 4), np.nan), 2, "not a finite number"),
        (np.ones((4, 4)), 1, "--group-size must be 2 or more"),
        (np.ones((4, 4)), 5, "more than the 4 people"),
    ],
)
def test_bad_input_is_refused_with_its_cause(tmp_path, capsys, scores, size, message):
    if isinstance(scores, bytes):
        (tmp_path / "scores.npy").write_bytes(scores)
    elif scores is not None:
        np.save(tmp_path / "scores.npy", scores)

    with pytest.raises(SystemExit):
        run(tmp_path, size)

    assert message in capsys.readouterr().err
    assert not (tmp_path / "groups.csv").exists()
