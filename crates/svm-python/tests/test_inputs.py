"""Every usual container gives the plain array's model, and is left as it was."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

from ksvm import SVC, SVR


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


def misaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), offset=1).reshape(X.shape)


def wide_indices(X):
    X = sp.csr_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


def unsorted_with_repeats(X):
    """Each entry is stored twice, as two halves, in falling order of column."""
    rows, columns = X.shape
    indices = np.tile(np.arange(columns)[::-1], 2 * rows)
    return sp.csr_matrix((np.tile(X[:, ::-1] / 2, 2).ravel(), indices, 2 * columns * np.arange(rows + 1)))


def strided_values(X):
    X = sp.csr_array(X)
    X.data, X.indices = np.repeat(X.data, 2)[::2], np.repeat(X.indices, 2)[::2]
    return X


CONTAINERS = {
    "float32": lambda X: X.astype(np.float32),
    "int64": lambda X: X.astype(np.int64),
    "uint8": lambda X: X.astype(np.uint8),
    "big-endian": lambda X: X.astype(">f8"),
    "object": lambda X: X.astype(object),
    "fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "read-only": read_only,
    "misaligned": misaligned,
    "list": np.ndarray.tolist,
    "frame": lambda X: pd.DataFrame(X).add_prefix("x"),
    "nullable frame": lambda X: pd.DataFrame(X).astype("Int64"),
    "csr_matrix": sp.csr_matrix,
    "csr float32": lambda X: sp.csr_array(X, dtype=np.float32),
    "csc": sp.csc_array,
    "coo": sp.coo_matrix,
    "lil": sp.lil_array,
    "64-bit indices": wide_indices,
    "unsorted": unsorted_with_repeats,
    "strided csr": strided_values,
}


@pytest.fixture
def counts(rng):
    X = rng.poisson(1.0, size=(80, 5)).astype(float)
    return X, (X[:, 0] + X[:, 1] > 2) + 1 * (X[:, 2] > 1)


@pytest.mark.parametrize("container", CONTAINERS)
def test_containers(container, counts):
    X, y = counts
    given = CONTAINERS[container](X)
    expected = SVR(tol=1e-9).fit(X, y).predict(X)
    assert_allclose(SVR(tol=1e-9).fit(given, y).predict(given), expected, atol=1e-6)


def test_a_read_only_map(counts, tmp_path):
    X, y = counts
    np.save(tmp_path / "x.npy", X)
    mapped = np.load(tmp_path / "x.npy", mmap_mode="r")
    assert_array_equal(SVC().fit(mapped, y).decision_function(mapped), SVC().fit(X, y).decision_function(X))


def test_the_callers_sparse_matrix_is_not_sorted(counts):
    X, y = counts
    given = unsorted_with_repeats(X)
    indices, values = given.indices.copy(), given.data.copy()
    SVC().fit(given, y).predict(given)
    assert_array_equal(given.indices, indices)
    assert_array_equal(given.data, values)


def test_the_model_does_not_depend_on_the_callers_array(counts):
    X, y = counts
    training = X.copy()
    model = SVC().fit(training, y)
    training[:] = 0
    assert_array_equal(model.support_vectors_, X[model.support_])
    assert_array_equal(model.predict(X), SVC().fit(X, y).predict(X))


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
def test_plain_input_is_not_copied(layout, rng):
    X = layout(rng.normal(size=(100, 4000)))
    y = np.arange(100) % 2
    tracemalloc.start()
    SVC().fit(X, y).predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100 * 4000  # an eighth of the values


def test_dense_and_sparse_mix(counts):
    X, y = counts
    for training, queries in [(X, sp.csr_array(X)), (sp.csr_array(X), X)]:
        model = SVC().fit(training, y)
        assert_allclose(model.decision_function(queries), model.decision_function(training), atol=1e-10)


@pytest.mark.parametrize(
    "names",
    [
        np.array(["b", "a", "ç"]),
        np.array(["b", "a", "c"], dtype=object),
        np.array([-1.0, 7.0, 3.0]),
        np.array([2**62, 2**62 + 1, 2**32]),
        np.array([True, False, True]),
    ],
    ids=str,
)
@pytest.mark.parametrize("container", [np.asarray, list, pd.Series, pd.Categorical])
def test_labels(names, container, iris):
    X, y = iris
    model = SVC().fit(X, container(names[y]))
    classes, codes = np.unique(names[y], return_inverse=True)
    assert_array_equal(model.classes_, classes)
    assert_array_equal(model.predict(X), classes[SVC().fit(X, codes).predict(X)])


@pytest.mark.parametrize("container", [np.ndarray.tolist, lambda X: pd.DataFrame(X).add_prefix("x")])
def test_short_lists_and_frames_are_checked_like_long_ones(container, counts):
    X, y = counts
    model = SVR().fit(container(X), y)
    for rows in (X[:1], np.tile(X, (3, 1))):
        assert_allclose(model.predict(container(rows)), SVR().fit(X, y).predict(rows))
        for bad, message in [(rows * np.nan, "NaN"), (rows[:, 1:], "feature"), (np.full(rows.shape, "a"), "convert")]:
            with pytest.raises(ValueError, match=message):
                model.predict(container(bad))


def test_feature_names_are_checked(iris):
    X, y = iris
    frame = pd.DataFrame(X, columns=list("abcd"))
    model = SVC().fit(frame, y)
    assert model.feature_names_in_.tolist() == list("abcd")
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[list("dcba")])
    with pytest.warns(UserWarning, match="does not have valid feature names"):
        model.predict(X)
    assert not hasattr(model.fit(X, y), "feature_names_in_")


def test_the_largest_index_costs_nothing():
    X = sp.csr_array(([1.0, -1.0], [2**31 - 1] * 2, [0, 1, 2]), shape=(2, 2**31))
    for kernel in ("rbf", "linear"):
        model = SVC(kernel=kernel, gamma=1).fit(X, [1, 0])
        assert model.predict(X).tolist() == [1, 0]
    assert model.coef_.nnz == 1


@pytest.mark.parametrize(("columns", "message"), [(2**33, "8589934592 features; the limit"), (3, "4294967297")])
def test_an_index_past_the_limit_is_refused(columns, message):
    X = sp.csr_array(([1.0, -1.0], np.array([1, 2**32 + 1]), np.array([0, 1, 2])), shape=(2, columns))
    with pytest.raises(ValueError, match=message):
        SVC().fit(X, [0, 1])


@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_a_thousand_classes():
    X = np.arange(1000.0)[:, None]
    model = SVC(gamma=1).fit(X, np.arange(1000))
    assert model.predict(X[::250]).tolist() == [0, 250, 500, 750]
