import numpy as np
import pytest

from benchmarks import impute


def run(folder, out="filled.npy"):
    impute.main([str(folder / "tensor.npy"), f"--out={folder / out}"])
    return np.load(folder / out)


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
def test_gaps_are_filled_and_known_cells_are_kept(tmp_path, layout):
    truth = (np.indices((8, 9, 7)).sum(axis=0) - 5).astype("f4")
    hidden = np.random.default_rng(0).random(truth.shape) < 0.3
    np.save(tmp_path / "tensor.npy", layout(np.where(hidden, np.nan, truth)))

    filled = run(tmp_path, out="no suffix")

    assert filled.dtype == truth.dtype
    assert np.array_equal(filled[~hidden], truth[~hidden])
    assert np.abs(filled - truth)[hidden].mean() < 0.05


def test_a_tensor_without_gaps_is_copied(tmp_path):
    np.save(tmp_path / "tensor.npy", [[2**60 + 1, 0]])

    assert run(tmp_path).tolist() == [[2**60 + 1, 0]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "is not a NumPy .npy file"),
        (b"1,2\n3,4\n", "is not a NumPy .npy file"),
        (np.array([None, 1]), "is not a NumPy .npy file"),
        (np.array(["x"]), "must hold real numbers"),
        (np.ones((0, 3)), "1 to 100 cells, not 0"),
        (np.ones((11, 10)), "1 to 100 cells, not 110"),
        (np.full((2, 2), np.nan), "no cell is known"),
        (np.array([1, np.inf, np.nan]), "not a finite number"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, capsys, monkeypatch, content, message):
    monkeypatch.setattr(impute, "MOST_CELLS", 100)
    if isinstance(content, np.ndarray):
        np.save(tmp_path / "tensor.npy", content)
    elif content is not None:
        (tmp_path / "tensor.npy").write_bytes(content)

    with pytest.raises(SystemExit):
        run(tmp_path)

    assert message in capsys.readouterr().err
    assert not (tmp_path / "filled.npy").exists()
