"""Small inputs that break other SVM tools. Those about files are in test_files, about processes in test_process."""

import warnings

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances
from sklearn.model_selection import GridSearchCV

from ksvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")


def outputs(model, X):
    return getattr(model, "decision_function", model.predict)(X)


def test_overlapping_classes_under_a_polynomial_converge(rng):
    y = np.arange(200) % 2
    X = rng.normal(0.5 * y, 1)[:, None]
    assert SVC(kernel="poly", degree=4, C=100).fit(X, y).fit_report_.converged


def test_a_huge_kernel_scale_ends(iris):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        search = GridSearchCV(SVC(kernel="poly", degree=7), {"gamma": [4000, 0.01]}, cv=2).fit(*iris)
    assert search.best_score_ > 0.85
    assert all("scale" in str(warning.message).lower() or "non-finite" in str(warning.message) for warning in caught)


def test_unscaled_data_converges(rng):
    X = rng.normal(1e4, 1e3, size=(500, 20))
    y = X @ rng.normal(size=20) / 1e3 + rng.normal(size=500)
    model = NuSVR(kernel="linear").fit(X, y)
    assert model.fit_report_.converged
    assert model.score(X, y) > 0.9


def test_overflow_is_named(two_classes):
    X, y = two_classes
    with pytest.raises(ValueError, match="overflow"):
        SVC(kernel="poly", degree=20, gamma=1).fit(X * 1e20, y)
    with pytest.raises(ValueError, match="overflow"):
        SVC(kernel="poly", degree=20).fit(X, y).predict(X * 1e20)


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
def test_an_offset_does_not_change_rbf_scores(layout, two_classes):
    X, y = two_classes
    X = np.round(X * 1024) / 1024  # so that adding the offset rounds nothing
    moved = layout(X + np.eye(6)[0] * 1e8)
    near, far = (SVC(gamma=0.2, tol=1e-8).fit(data, y).decision_function(data) for data in (X, moved))
    assert_allclose(far, near, atol=1e-6)


def test_predict_follows_the_scores_not_the_probabilities(rng):
    X, y = rng.normal(size=(14, 2)), np.arange(14) < 3
    queries = rng.normal(size=(300, 2))
    model = SVC(C=10, probability=True, random_state=0).fit(X, y)
    assert_array_equal(model.predict(queries), model.decision_function(queries) > 0)
    assert_array_equal(model.predict(queries), SVC(C=10).fit(X, y).predict(queries))


@pytest.mark.parametrize("options", [{}, {"break_ties": True}, {"class_weight": "balanced"}], ids=str)
@pytest.mark.parametrize("estimator", [SVC, NuSVC])
def test_a_class_of_no_weight_is_listed_and_never_predicted(estimator, options):
    X, y = np.array([[0.0], [1], [5], [6], [10], [11]]), list("aabbcc")
    model = estimator(**options).fit(X, y, sample_weight=[0, 0, 1, 1, 1, 1])
    assert model.classes_.tolist() == list("abc")
    assert model.predict(X[2:]).tolist() == list("bbcc")
    assert "a" not in model.predict(np.linspace(-5, 15, 50)[:, None])
    assert model.n_support_[0] == 0
    assert np.isfinite(model.decision_function(X)).all()


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(
    "model",
    [SVC(), SVC(class_weight="balanced"), NuSVC(nu=0.3), SVR(), NuSVR(), OneClassSVM()],
    ids=str,
)
def test_a_weight_means_repetition(model, layout, four_classes, rng):
    X, y = four_classes
    weights = rng.integers(0, 4, len(y))
    model.set_params(tol=1e-9)
    weighted = outputs(model.fit(layout(X), y, sample_weight=weights), X)
    repeated = outputs(model.fit(layout(X.repeat(weights, axis=0)), y.repeat(weights)), X)
    assert_allclose(weighted, repeated, atol=1e-5)


def test_class_weights_in_nu_svc_mean_repetition(two_classes):
    X, y = two_classes
    weighted = NuSVC(nu=0.3, gamma=0.2, tol=1e-9, class_weight={1: 2}).fit(X, y)
    repeated = NuSVC(nu=0.3, gamma=0.2, tol=1e-9).fit(X.repeat(1 + y, axis=0), y.repeat(1 + y))
    assert_allclose(weighted.decision_function(X), repeated.decision_function(X), atol=1e-5)


@pytest.mark.parametrize("weight", [np.nan, -1, np.inf])
@pytest.mark.parametrize("estimator", [SVC, SVR, OneClassSVM])
def test_a_bad_weight_is_named_by_row(estimator, weight, two_classes):
    weights = np.ones(120)
    weights[17] = weight
    with pytest.raises(ValueError, match=r"row 17\b"):
        estimator().fit(*two_classes, sample_weight=weights)


@pytest.mark.parametrize("weight", [np.nan, -1])
def test_a_bad_class_weight_is_refused(weight, two_classes):
    with pytest.raises(ValueError, match="weight"):
        SVC(class_weight={1: weight}).fit(*two_classes)


def test_an_infeasible_nu_names_the_pair_and_the_largest_nu():
    X, y = np.arange(10.0)[:, None], ["rare"] + ["usual"] * 9

    def kernel(A, B):
        raise AssertionError("no kernel work is needed")

    for choice in ("rbf", kernel):
        with pytest.raises(ValueError, match="infeasible") as caught:
            NuSVC(nu=0.5, kernel=choice).fit(X, y)
        assert all(word in str(caught.value) for word in ("rare", "usual", "0.2"))


def test_one_class_with_nu_1_is_finite(two_classes):
    X, _ = two_classes
    assert np.isfinite(OneClassSVM(nu=1).fit(X).decision_function(X)).all()


@pytest.mark.parametrize("nu", [0.1, 0.5, 1])
def test_one_class_accepts_its_one_repeated_row(nu):
    X = np.tile([0.3, 1.7], (7, 1))
    assert OneClassSVM(nu=nu).fit(X).predict([[0.3, 1.7], [5, 5]]).tolist() == [1, -1]


def test_a_precomputed_query_of_the_wrong_shape_is_explained(two_classes):
    X, y = two_classes
    model = SVC(kernel="precomputed").fit(X[:100] @ X[:100].T, y[:100])
    with pytest.raises(ValueError, match=r"test rows x training rows, 20 x 100, but got 20 x 20"):
        model.predict(X[100:] @ X[100:].T)


def test_distances_are_not_a_kernel(two_classes):
    X, y = two_classes
    with pytest.raises(ValueError, match=r"not positive semidefinite.*\d"):
        SVC(kernel="precomputed").fit(pairwise_distances(X), y)
    with pytest.raises(ValueError, match="not positive semidefinite"):
        SVC(kernel=pairwise_distances).fit(X, y)


def test_a_sum_with_a_sigmoid_is_not_claimed_to_be_a_kernel(two_classes):
    assert SVC().fit(*two_classes).fit_report_.proven_psd
    assert not SVC(kernel="rbf + sigmoid(gamma=0.1, coef0=-1)").fit(*two_classes).fit_report_.proven_psd


def test_fractional_classes_are_never_merged():
    X = [[0.0], [1.0], [5.0], [6.0]]
    with pytest.raises(ValueError, match="Unknown label type"):
        SVC().fit(X, [1.2, 1.2, 1.7, 1.7])
    assert SVC().fit(X, ["1.2", "1.2", "1.7", "1.7"]).predict(X).tolist() == ["1.2", "1.2", "1.7", "1.7"]


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
@pytest.mark.parametrize(("value", "word"), [(np.nan, "NaN"), (np.inf, "inf"), (-np.inf, "inf")])
def test_values_that_are_not_finite_are_named_by_place(value, word, layout, two_classes):
    X, y = two_classes
    model = SVC().fit(X, y)
    X[31, 4] = value
    for call in (lambda: SVC().fit(layout(X), y), lambda: model.predict(layout(X))):
        with pytest.raises(ValueError, match=word) as caught:
            call()
        assert "row 31" in str(caught.value)


def test_a_missing_target_is_refused(regression):
    X, y = regression
    y[3] = np.nan
    with pytest.raises(ValueError, match="Input y contains NaN"):
        SVR().fit(X, y)


def test_a_hard_margin_separates_or_says_that_it_cannot():
    xor, y = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([-1, -1, 1, 1])
    assert_allclose(SVC(C=np.inf, tol=1e-8).fit(xor, y).decision_function(xor), y, atol=1e-6)
    with pytest.raises(ValueError, match="separable"):
        SVC(C=np.inf, kernel="linear").fit(xor, y)


def test_a_time_limit_gives_a_usable_model_and_a_warning(rng):
    X, y = rng.normal(size=(3000, 5)), rng.integers(0, 2, 3000)
    with pytest.warns(ConvergenceWarning, match="time_limit"):
        model = SVC(C=1e6, time_limit=1e-9).fit(X, y)
    assert (model.fit_status_, model.fit_report_.status) == (1, "time limit")
    assert np.isfinite(model.decision_function(X)).all()
