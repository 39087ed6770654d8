"""Kernels that a fit learns."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.utils import estimator_checks

import ksvm
from ksvm import SVC, SVR, AmariWu, MultipleKernel, OneClassSVM, SearchCV
from ksvm.kernels import linear, rbf

SIGNAL_AND_NOISE = rbf(gamma=1).columns(0, 1) + rbf(gamma=1).columns(2, 3)


@pytest.fixture
def rings(rng):
    X = rng.normal(size=(300, 4))
    return X, np.hypot(X[:, 0], X[:, 1])


def weights(model):
    return [value for name, value in model.kernel_.get_params().items() if name.endswith("weight")]


@pytest.mark.parametrize("task", ["classes", "values"])
def test_a_kernel_on_noise_gets_a_weight_near_0(rings, task):
    X, radius = rings
    svm, y = (SVC, radius > 1.2) if task == "classes" else (SVR, radius)
    signal, noise = weights(MultipleKernel(svm(kernel=SIGNAL_AND_NOISE)).fit(X, y))
    assert 0 < noise < 0.1 * signal
    even_signal, even_noise = weights(MultipleKernel(svm(kernel=SIGNAL_AND_NOISE), norm=4).fit(X, y))
    assert even_noise / even_signal > 2 * noise / signal


@pytest.mark.parametrize("learner", [MultipleKernel, AmariWu])
def test_the_learned_kernel_is_an_ordinary_formula(learner, four_classes, tmp_path):
    X, y = four_classes
    model = learner(SVC(kernel=rbf() + linear(), tol=1e-8)).fit(X, y)
    scores = model.decision_function(X)
    assert_allclose(SVC(kernel=str(model.kernel_), tol=1e-8).fit(X, y).decision_function(X), scores, atol=1e-5)
    assert np.abs(SVC(kernel=rbf() + linear()).fit(X, y).decision_function(X) - scores).max() > 0.01
    model.save(tmp_path / "model.ksvm")
    loaded = ksvm.load(tmp_path / "model.ksvm")
    assert loaded.kernel == model.kernel_
    assert_array_equal(loaded.decision_function(X), scores)
    assert_array_equal(pickle.loads(pickle.dumps(model)).decision_function(X), scores)


def test_the_second_pass_is_conformal_round_the_first(two_classes):
    first = SVC(gamma=0.2).fit(*two_classes)
    formula = str(AmariWu(SVC(gamma=0.2)).fit(*two_classes).kernel_)
    assert formula.startswith("conformal(rbf(gamma=0.2), bumps(")
    assert sum(repr(float(value)) in formula for value in first.support_vectors_[:, 0]) == len(first.support_)
    assert str(AmariWu(SVC(gamma=0.2), spread=2).fit(*two_classes).kernel_) != formula


def test_a_search_learns_inside_each_fold(rings):
    X, y = rings
    model = MultipleKernel(SVR(kernel=SIGNAL_AND_NOISE))
    search = SearchCV(model, {"norm": [1, 2], "estimator__C": [3]}, cv=3).fit(X, y)
    alone = cross_val_score(model.set_params(norm=2, estimator__C=3), X, y, cv=3)
    assert search.cv_results_["mean_test_score"][1] == pytest.approx(alone.mean())


def test_methods_follow_the_estimator(two_classes):
    X, y = two_classes
    assert not hasattr(AmariWu(SVC()), "predict_proba")
    assert AmariWu(SVC(probability=True)).fit(X, y).predict_proba(X).shape == (120, 2)
    assert set(MultipleKernel(OneClassSVM(kernel="rbf + laplacian")).fit(X).predict(X)) == {-1, 1}


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (MultipleKernel(SVC()), "sum"),
        (MultipleKernel(SVC(kernel="rbf + linear"), norm=0.5), "'norm' parameter"),
        (AmariWu(SVC(), spread=0), "'spread' parameter"),
        (AmariWu(SVC(kernel="precomputed")), "must have a formula"),
        (AmariWu(Ridge()), "must be an SVM"),
    ],
)
def test_bad_parameters(two_classes, model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(*two_classes)


def expected_failures(_):
    reason = "It shuffles the rows and wants agreement to 1e-7, far below tol."
    return {f"check_sample_weight_equivalence_on_{layout}_data": reason for layout in ("dense", "sparse")}


@estimator_checks.parametrize_with_checks(
    [MultipleKernel(SVC(kernel="rbf + linear")), AmariWu(SVR())], expected_failed_checks=expected_failures
)
def test_conformance(estimator, check):
    check(estimator)
