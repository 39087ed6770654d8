"""Kernel objects, formulas and callables."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.base import clone
from sklearn.gaussian_process.kernels import Matern, RationalQuadratic
from sklearn.metrics import pairwise
from sklearn.model_selection import GridSearchCV

from ksvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from ksvm import kernels as k

BASES = [
    (k.linear(), pairwise.linear_kernel),
    (k.poly(3, gamma=0.5, coef0=1), lambda X, Z: (0.5 * X @ Z.T + 1) ** 3),
    (k.sigmoid(gamma=0.1, coef0=-1), lambda X, Z: np.tanh(0.1 * X @ Z.T - 1)),
    (k.rbf(sigma=2), lambda X, Z: pairwise.rbf_kernel(X, Z, gamma=1 / 8)),
    (k.laplacian(sigma=2), Matern(2, nu=0.5)),
    (k.laplacian_l1(gamma=0.3), lambda X, Z: pairwise.laplacian_kernel(X, Z, gamma=0.3)),
    (k.matern32(sigma=2), Matern(2, nu=1.5)),
    (k.matern52(sigma=2), Matern(2, nu=2.5)),
    (k.rational_quadratic(sigma=2, alpha=3), RationalQuadratic(2, 3)),
    (k.chi2(gamma=0.5), lambda X, Z: pairwise.chi2_kernel(X, Z, gamma=0.5)),
    (k.intersection(), lambda X, Z: np.minimum(X[:, None], Z).sum(axis=2)),
    (k.constant(2), lambda X, Z: np.full((len(X), len(Z)), 2.0)),
    (k.custom(np.dot), pairwise.linear_kernel),
]
RBF = k.rbf(gamma=0.3)


def tilt(x):
    return 1 + 0.1 * x[-1] ** 2


def tilt_all(X):
    return 1 + 0.1 * sp.csr_array(X)[:, [-1]].toarray() ** 2


@pytest.fixture
def points(rng):
    X = rng.uniform(size=(12, 4)) * (rng.uniform(size=(12, 4)) < 0.6)
    return X[:7], X[7:]


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("kernel", "reference"), BASES, ids=[str(kernel) for kernel, _ in BASES])
def test_base_kernels(kernel, reference, layout, points):
    X, Z = points
    assert_allclose(kernel(layout(X), layout(Z)), reference(X, Z), atol=1e-12)
    assert k.Kernel(str(kernel), kernel.functions) == kernel == pickle.loads(pickle.dumps(kernel))


def test_sums_and_products(points):
    X, Z = points
    a, b = RBF(X, Z), X @ Z.T
    kernel = (np.float64(2) * RBF + k.linear() * 3 + 1) * RBF
    assert str(kernel) == "(2*rbf(gamma=0.3) + 3*linear + constant(1)) * rbf(gamma=0.3)"
    assert_allclose(kernel(X, Z), (2 * a + 3 * b + 1) * a)
    assert sum([RBF, k.linear()]) == RBF + k.linear()


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(
    ("g", "reference"),
    [
        (tilt, tilt),
        (k.vectorized(tilt_all), tilt),
        (k.radial(sigma=2), lambda x: np.exp(-x @ x / 8)),
        (k.affine([1, 0, -2, 1e-20], 0.5), lambda x: x[0] - 2 * x[2] + 0.5),
        (k.bumps(np.eye(4)[:2], [1, 3], gamma=1), lambda x: np.exp(-((x - np.eye(4)[:2]) ** 2).sum(1)) @ [1, 3]),
        (k.bumps(sp.eye_array(1, 4), gamma=1), lambda x: np.exp(-((x - np.eye(4)[0]) ** 2).sum())),
    ],
)
def test_conformal(g, reference, layout, points):
    X, Z = points
    factors = np.outer(list(map(reference, X)), list(map(reference, Z)))
    assert_allclose(RBF.conformal(g)(layout(X), layout(Z)), factors * RBF(X, Z), atol=1e-12)


def test_functions_of_one_name_stay_apart(points):
    X, _ = points
    terms = [RBF.conformal(lambda x, height=height: height) for height in (1, 2, 3, 4)]
    assert_allclose(((terms[0] + terms[1]) + (terms[2] + terms[3]))(X), 30 * RBF(X))


def test_normalize(points):
    X, Z = points
    assert_allclose(k.linear().normalize()(X, Z), pairwise.cosine_similarity(X, Z), atol=1e-12)


@pytest.mark.parametrize(
    "columns", [(1, 2), ([1, 2],), (slice(1, 3),), (range(1, 3),), (np.array([2, 1]),), ('b"', "c")]
)
def test_columns(columns, points):
    X, _ = points
    frame = pd.DataFrame(X, columns=["a", 'b"', "c", "d"])
    assert_allclose(RBF.columns(*columns)(frame), RBF(X[:, 1:3]))


def test_a_fit_finds_columns_by_name(iris):
    X, y = iris
    frame = pd.DataFrame(X, columns=list("abcd"))
    model = SVC(kernel=k.rbf().columns("c", "d"), tol=1e-8).fit(frame, y)
    assert_allclose(
        model.decision_function(frame), SVC(tol=1e-8).fit(X[:, 2:], y).decision_function(X[:, 2:]), atol=1e-6
    )


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: -1 * RBF, "positive"),
        (lambda: k.rbf(gamma=1, sigma=1), "already given"),
        (lambda: k.rbf(gamma=np.nan), "gamma"),
        (lambda: k.Kernel("rbf +"), "character"),
        (lambda: k.rbf()([[1.0]]), "no width"),
        (lambda: RBF([[1.0]], [[1.0, 2.0]]), "features"),
        (lambda: RBF.columns(-1), "column"),
        (lambda: RBF.columns("a")([[1.0]]), "no names"),
        (lambda: k.chi2()([[-1.0]]), "0 or more"),
        (lambda: RBF.conformal(lambda x: x)([[1.0, 2.0]]), "one number a row"),
        (lambda: RBF.conformal(lambda x: np.nan)([[1.0]]), "finite"),
        (lambda: (RBF + RBF).set_params(gamma=1), "more than one"),
        (lambda: clone(RBF).set_params(gamma="scale"), "must be a number"),
    ],
)
def test_misuse_is_explained(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()


def test_the_mercer_check(points):
    X, _ = points
    passed = RBF.check(X)
    assert passed.passed
    assert RBF.is_proven_psd
    assert_allclose(passed.spectrum, np.linalg.eigvalsh(RBF(X)), atol=1e-12)
    doubtful = k.sigmoid(gamma=1, coef0=-1) + 0.01 * RBF
    rows, vector, value = doubtful.check(X).witness
    assert not doubtful.is_proven_psd
    assert value < 0
    assert vector @ doubtful(X[rows]) @ vector == pytest.approx(value)


def test_a_search_reaches_nested_parameters(iris):
    kernel = k.rbf() + 1e-6 * k.linear()
    model = SVC(kernel=kernel)
    assert model.get_params()["kernel__term__2__weight"] == 1e-6
    grid = {"kernel__rbf__gamma": [1e4, "scale", 0.5], "kernel__term__2__weight": [1e-9]}
    search = GridSearchCV(model, grid, cv=3).fit(*iris)
    assert search.cv_results_["rank_test_score"][0] == 3
    assert "1e-9*linear" in search.best_estimator_.fit_report_.kernel
    assert str(kernel) == "rbf + 1e-6*linear"


@pytest.mark.parametrize(
    ("kernel", "formula"),
    [
        ("laplacian", "laplacian(gamma=0.5)"),
        ("chi2", "chi2(gamma=0.5)"),
        ("rbf + rbf(gamma=2)", "rbf(gamma=0.5) + rbf(gamma=2)"),
    ],
)
def test_gamma_fills_open_widths(kernel, formula, iris):
    assert SVC(kernel=kernel, gamma=0.5).fit(*iris).fit_report_.kernel == formula


@pytest.mark.parametrize("estimator", [SVC, NuSVC, SVR, NuSVR, OneClassSVM])
@pytest.mark.parametrize("way", ["object", "text", "callable", "precomputed"])
def test_every_way_to_give_a_kernel_agrees_with_scikit_learn(estimator, way, four_classes):
    X, y = four_classes
    X, y, queries = X[:120], y[:120], X[120:]
    kernel = (0.7 * RBF + 0.3 * k.laplacian(sigma=3).columns(0, 1)).conformal(k.radial(sigma=9))
    given = {"object": kernel, "text": str(kernel), "callable": lambda A, B: kernel(A, B), "precomputed": way}[way]
    training, asked = (kernel(X), kernel(queries, X)) if way == "precomputed" else (X, queries)
    ours = estimator(kernel=given, tol=1e-8).fit(training, y)
    theirs = getattr(svm, estimator.__name__)(kernel="precomputed", tol=1e-8).fit(kernel(X), y)
    method = "decision_function" if hasattr(ours, "decision_function") else "predict"
    assert_allclose(getattr(ours, method)(asked), getattr(theirs, method)(kernel(queries, X)), atol=1e-4)
    assert_array_equal(ours.support_, theirs.support_)


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("kernel", [RBF.conformal(tilt), RBF + k.custom(np.dot)], ids=str)
def test_models_with_python_functions_fit_and_pickle(kernel, layout, two_classes):
    X, y = two_classes
    model = SVC(kernel=kernel, tol=1e-8).fit(layout(X), y)
    scores = model.decision_function(layout(X))
    assert_allclose(
        scores, SVC(kernel="precomputed", tol=1e-8).fit(kernel(X), y).decision_function(kernel(X)), atol=1e-5
    )
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert_array_equal(twin.decision_function(layout(X)), scores)


def shared_letters(A, B):
    return np.array([[len(set(a) & set(b)) for b in B] for a in A])


@pytest.mark.parametrize("container", [list, tuple, np.array, lambda words: pd.Series(words, index=[7] * len(words))])
def test_a_callable_compares_any_objects(container):
    words = container(["aab", "abba", "b", "xyz", "zzy", "yx"])
    model = SVC(kernel=shared_letters, C=10).fit(words, [0, 0, 0, 1, 1, 1])
    assert pickle.loads(pickle.dumps(model)).predict(container(["baa", "zx"])).tolist() == [0, 1]


@pytest.mark.parametrize("container", [sp.coo_array, pd.DataFrame])
def test_a_callable_gets_the_callers_kind_of_container(container, two_classes):
    X, y = two_classes

    def kernel(A, B):
        assert sp.issparse(A) == sp.issparse(B) == (container is sp.coo_array)
        return A @ B.T

    scores = SVC(kernel=kernel, tol=1e-8).fit(container(X), y).decision_function(container(X))
    assert_allclose(scores, SVC(kernel="linear", tol=1e-8).fit(X, y).decision_function(X), atol=1e-5)


def test_a_callable_is_asked_only_for_what_is_needed(rng):
    y = np.arange(6000) % 2
    X, shapes = rng.normal(size=(6000, 2)) + 8 * y[:, None], []

    def kernel(A, B):
        shapes.append((len(A), len(B)))
        return pairwise.rbf_kernel(A, B, gamma=0.05)

    model = SVC(kernel=kernel).fit(X, y)
    assert sum(rows * columns for rows, columns in shapes) < 6000**2 / 2
    shapes.clear()
    model.predict(X[:10])
    assert shapes == [(10, len(model.support_))]


class Trouble(Exception):
    pass


@pytest.mark.parametrize("exception", [Trouble, KeyboardInterrupt])
@pytest.mark.parametrize("role", ["callable", "g", "base"])
def test_an_exception_in_a_users_function_reaches_the_user(role, exception, rng):
    X, y = rng.normal(size=(60 if role == "base" else 900, 3)), np.arange(60 if role == "base" else 900) % 2
    failing = True

    def function(a, b=None):
        if failing:
            raise exception
        return 1.0 if b is None else a @ b.T

    kernel = {"callable": function, "g": RBF.conformal(function), "base": k.custom(function)}[role]
    model = SVC(kernel=kernel, n_jobs=2)
    with pytest.raises(exception):
        model.fit(X, y)
    failing = False
    expected = clone(model).fit(X, y).decision_function(X)
    model.fit(X, y)
    failing = True
    with pytest.raises(exception):
        model.decision_function(X)
    failing = False
    assert_array_equal(model.decision_function(X), expected)


def test_a_callable_of_the_wrong_shape_is_refused(two_classes):
    with pytest.raises(ValueError, match="must return a matrix of shape"):
        SVC(kernel=lambda A, B: A).fit(*two_classes)
