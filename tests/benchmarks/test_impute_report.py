import numpy as np
import pytest

from benchmarks.impute_report import Pattern, main, mape


def test_mape_counts_only_hidden_cells_that_are_known_and_not_zero():
    truth = np.array([10, -20, 0, np.nan, 5])
    shown = np.array([np.nan, np.nan, np.nan, np.nan, 5])

    assert mape(truth, shown, np.array([11, -14, 9, 9, 9])) == pytest.approx(0.2)


def test_fibres_are_hidden_whole():
    hidden = np.isnan(Pattern(0.4, fibres=True).hide(np.ones((30, 30, 4)), seed=0))

    assert np.array_equal(hidden.any(axis=2), hidden.all(axis=2))
    assert hidden.mean() == pytest.approx(0.4, abs=0.05)


def test_an_absent_tensor_is_skipped_with_a_message(tmp_path, capsys):
    main([str(tmp_path / "absent.npy"), "--only=accuracy"])

    assert "absent.npy: it is absent" in capsys.readouterr().err
