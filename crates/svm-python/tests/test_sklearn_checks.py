"""scikit-learn's own conformance checks, and its tools that take an estimator."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import ksvm
from ksvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from ksvm.kernels import linear, rbf

WEIGHT_CHECKS = [f"check_sample_weight_equivalence_on_{layout}_data" for layout in ("dense", "sparse")]


def expected_failures(estimator):
    failures = {}
    if estimator.kernel != "precomputed":
        failures |= dict.fromkeys(WEIGHT_CHECKS, "It shuffles the rows and wants agreement to 1e-7, far below tol.")
    if isinstance(estimator, NuSVC):
        failures["check_class_weight_classifiers"] = "Its class weights, 1000 and 0.0001, make nu infeasible."
    return failures


@estimator_checks.parametrize_with_checks(
    [
        SVC(),
        NuSVC(),
        SVR(),
        NuSVR(),
        OneClassSVM(),
        SVC(probability=True),
        SVC(kernel="precomputed"),
        SVR(kernel="precomputed"),
        SVC(kernel=rbf() + 0.1 * linear()),
    ],
    expected_failed_checks=expected_failures,
)
def test_conformance(estimator, check):
    check(estimator)


@pytest.mark.parametrize("check", WEIGHT_CHECKS)
@pytest.mark.parametrize("estimator", [SVC(), NuSVC(nu=0.3), SVR(), NuSVR()], ids=str)
def test_the_weight_checks_pass_at_a_fine_tolerance(estimator, check):
    getattr(estimator_checks, check)(type(estimator).__name__, estimator.set_params(tol=1e-11))


TOOLS = {
    "pipeline": lambda svc: make_pipeline(StandardScaler(), svc),
    "search": lambda svc: GridSearchCV(svc, {"C": [0.01, 1], "gamma": [0.1, 10]}, cv=3),
    "calibration": lambda svc: CalibratedClassifierCV(svc, cv=3),
    "bagging": lambda svc: BaggingClassifier(svc.set_params(gamma=0.2), n_estimators=5, random_state=0),
    "elimination": lambda svc: RFE(svc.set_params(kernel="linear"), n_features_to_select=3),
    "one against the rest": OneVsRestClassifier,
}


@pytest.mark.parametrize("tool", TOOLS)
def test_tools_give_scikit_learns_results(tool, four_classes):
    X, y = four_classes
    ours, theirs = (TOOLS[tool](library.SVC(tol=1e-7)).fit(X, y) for library in (ksvm, svm))
    assert_array_equal(ours.predict(X), theirs.predict(X))
    assert_array_equal(pickle.loads(pickle.dumps(ours)).predict(X), ours.predict(X))


def test_cross_validation_splits_a_precomputed_matrix_both_ways(two_classes):
    X, y = two_classes
    precomputed = cross_val_score(SVC(kernel="precomputed", tol=1e-7), X @ X.T, y)
    assert_allclose(precomputed, cross_val_score(SVC(kernel="linear", tol=1e-7), X, y))


def test_a_clone_is_unfitted(iris):
    twin = clone(SVC(C=3, n_jobs=1).fit(*iris))
    assert (twin.C, twin.n_jobs) == (3, 1)
    assert not hasattr(twin, "support_")


def test_a_subclass_may_have_parameters_of_its_own(iris):
    class Sharp(SVC):
        def __init__(self, sharpness=1.0):
            super().__init__(gamma=sharpness)
            self.sharpness = sharpness

    assert_array_equal(clone(Sharp(2.0)).fit(*iris).dual_coef_, SVC(gamma=2.0).fit(*iris).dual_coef_)


@pytest.mark.parametrize("fitted", [False, True])
def test_notebooks_can_show_an_estimator(fitted, iris):
    estimator = SVC(C=np.float64(2), kernel=rbf() + linear())
    assert "SVC" in (estimator.fit(*iris) if fitted else estimator)._repr_html_()
