import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from seren.insights.communities.parafac import fill, fit


def planted(shape, rank, rng):
    vectors = [np.ix_(*(rng.normal(size=size) for size in shape)) for _ in range(rank)]
    return sum(np.prod(np.broadcast_arrays(*term), axis=0) for term in vectors)


def rms(errors):
    return np.sqrt(np.mean(errors**2))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("chaotic", [False, True])
def test_tastes_are_found_in_sparse_ratings(rng, chaotic):
    shape = (80, 80, 8)
    cells = rng.integers(shape, size=(4000, 3))
    truth = 3 + planted(shape[:2], 2, rng)[cells[:, 0], cells[:, 1]]
    noisy = truth + rng.normal(0, 0.2, len(truth))

    model = fit(cells[:3000], noisy[:3000], shape, seed=1, chaotic=chaotic)

    assert rms(model.predict(cells[3000:]) - truth[3000:]) < 0.25 * truth.std()


def test_a_round_to_come_is_rated_like_the_rounds_so_far(rng):
    liking = planted((20, 20), 1, rng)
    cells = np.argwhere(np.ones((20, 20, 3)))

    model = fit(cells, liking[cells[:, 0], cells[:, 1]], (20, 20, 4), seed=1)

    assert rms(model.dense()[:, :, 3] - liking) < 0.1 * liking.std()


def test_ratings_without_tastes_get_biases_alone_and_no_dense_tensor(rng):
    shape = (50_000, 50_000, 1000)  # Twenty terabytes, if it were built.
    cells = rng.integers((100, 100, 5), size=(2000, 3))
    generosity = rng.normal(size=100)
    values = 3 + generosity[cells[:, 0]] + rng.normal(0, 0.5, len(cells))

    model = fit(cells, values, shape, seed=1)

    assert model.rank == 0
    assert rms(model.predict(cells) - 3 - generosity[cells[:, 0]]) < 0.15
    assert model.predict([[999, 999, 999]]) == pytest.approx(values.mean(), abs=0.2)


def test_one_rating_is_the_estimate_of_every_cell():
    assert fit([[0, 1]], [4.0], (2, 2), seed=0).dense().tolist() == [[4, 4], [4, 4]]


@pytest.mark.parametrize(
    ("cells", "values", "message"),
    [
        (np.zeros((0, 2), int), [], "no cell is known"),
        ([[0, 0]], [np.nan], "not a finite number"),
        ([[0, 0, 0]], [1], "2 whole-number indices"),
        ([[0.5, 0]], [1], "2 whole-number indices"),
        ([[0, 2]], [1], "outside the shape"),
        ([[-1, 0]], [1], "outside the shape"),
    ],
)
def test_bad_cells_are_refused_with_the_cause(cells, values, message):
    with pytest.raises(ValueError, match=message):
        fit(cells, values, (2, 2), seed=0)


@pytest.mark.parametrize("shape", [(40, 30), (14, 9, 12), (6, 7, 1, 5, 6)])
def test_a_low_rank_tensor_of_any_order_is_recovered(rng, shape):
    truth = planted(shape, 2, rng)
    hidden = rng.random(shape) < 0.3

    filled = fill(np.where(hidden, np.nan, truth), seed=1)

    assert np.median(np.abs(filled - truth)[hidden]) < 0.03 * truth.std()


def test_whole_missing_fibres_are_recovered(rng):
    truth = planted((15, 15, 8), 2, rng)
    hidden = np.broadcast_to(rng.random((15, 15, 1)) < 0.3, truth.shape)

    filled = fill(np.where(hidden, np.nan, truth), seed=1)

    assert np.median(np.abs(filled - truth)[hidden]) < 0.03 * truth.std()


def test_amounts_of_very_different_sizes_all_get_small_relative_errors(rng):
    truth = np.exp(rng.normal(0, 2, (12, 1, 1)) + planted((12, 12, 12), 1, rng))
    hidden = rng.random(truth.shape) < 0.3

    filled = fill(np.where(hidden, np.nan, truth), seed=1)

    assert np.mean(np.abs(filled / truth - 1)[hidden]) < 0.05


def test_a_smooth_series_is_filled_from_its_neighbours(rng):
    truth = np.sin(np.arange(1000) / 20)
    hidden = rng.random(1000) < 0.3

    assert rms((fill(np.where(hidden, np.nan, truth), seed=1) - truth)[hidden]) < 0.1


def test_neighbours_fill_single_gaps_even_when_most_gaps_are_whole_fibres(rng):
    truth = np.sin(np.arange(60) / rng.uniform(3, 6, (8, 8, 1)) + rng.uniform(0, 7, (8, 8, 1)))
    truth += np.cumsum(rng.normal(0, 0.1, truth.shape), axis=2)
    fibres = rng.random((8, 8, 1)) < 0.2
    single = (rng.random(truth.shape) < 0.15) & ~fibres

    filled = fill(np.where(fibres | single, np.nan, truth), seed=1)

    assert rms((filled - truth)[single]) < 0.15


def test_the_seed_decides_the_result(rng):
    tensor = np.where(rng.random((9, 9, 9)) < 0.3, np.nan, planted((9, 9, 9), 1, rng))

    assert np.array_equal(fill(tensor, seed=1), fill(tensor, seed=1))
    assert not np.array_equal(fill(tensor, seed=1), fill(tensor, seed=2))


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    arrays(
        float,
        array_shapes(max_dims=4, max_side=4),
        elements=st.floats(-1e200, 1e200) | st.sampled_from([np.nan, 0.0]),
    )
)
def test_known_cells_stay_and_the_rest_fall_within_their_range(tensor):
    tensor.flat[0] = 1
    before, known = tensor.copy(), ~np.isnan(tensor)

    filled = fill(tensor, seed=0)

    assert np.array_equal(tensor, before, equal_nan=True)
    assert np.array_equal(filled[known], tensor[known])
    assert (filled.min(), filled.max()) == (tensor[known].min(), tensor[known].max())
