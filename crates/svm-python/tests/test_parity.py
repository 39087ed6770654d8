"""The same parameters, attributes, signs, warnings and errors as scikit-learn's classes."""

import inspect

import numpy as np
import pytest
import scipy.sparse as sp
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.exceptions import ConvergenceWarning, DataConversionWarning, NotFittedError

import ksvm

NAMES = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"]
PROBLEMS = [
    ("SVC", "two_classes"),
    ("SVC", "four_classes"),
    ("NuSVC", "two_classes"),
    ("NuSVC", "four_classes"),
    ("SVR", "regression"),
    ("NuSVR", "regression"),
    ("OneClassSVM", "two_classes"),
]
KERNELS = [{}, {"gamma": "auto"}, {"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 1.0, "gamma": 0.2}]


def dense(array):
    return array.toarray() if sp.issparse(array) else array


def both(name, X, y, **parameters):
    return (getattr(library, name)(tol=1e-8, **parameters).fit(X, y) for library in (ksvm, svm))


@pytest.mark.parametrize("name", NAMES)
def test_parameters_and_defaults(name):
    ours, theirs = (getattr(library, name)().get_params() for library in (ksvm, svm))
    assert ours.keys() - theirs.keys() == {"n_jobs", "time_limit", "warm_start"}
    assert {key for key in theirs if ours[key] != theirs[key]} <= {"cache_size", "probability"}
    assert all(p.kind == p.KEYWORD_ONLY for p in inspect.signature(getattr(ksvm, name)).parameters.values())
    assert set(getattr(ksvm, name)._checked) == set(ours)


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_matrix])
@pytest.mark.parametrize("parameters", KERNELS, ids=str)
@pytest.mark.parametrize(("name", "data"), PROBLEMS)
def test_attributes_and_outputs(name, data, parameters, layout, request):
    X, y = request.getfixturevalue(data)
    X = layout(X + 1)  # off the origin, or a linear one-class problem has no unique solution
    nu = {"nu": 0.77} if name == "NuSVC" else {}  # a smaller one leaves these classes no linear margin
    ours, theirs = both(name, X, y, **parameters, **nu)
    attributes = [a for a in dir(theirs) if a.endswith("_") and a[0] != "_" and a[:4] != "prob" and hasattr(theirs, a)]
    assert {"dual_coef_", "intercept_", "support_"} <= set(attributes)
    for attribute in attributes:
        mine, reference = getattr(ours, attribute), getattr(theirs, attribute)
        assert type(mine) is type(reference), attribute
        assert getattr(mine, "dtype", None) == getattr(reference, "dtype", None), attribute
        assert np.shape(mine) == np.shape(reference), attribute
        if attribute != "n_iter_":
            assert_allclose(dense(mine), dense(reference), rtol=2e-3, atol=2e-3, err_msg=attribute)
    queries = X[::3] * 0.9
    for method in ("predict", "decision_function", "score_samples"):
        assert hasattr(ours, method) == hasattr(theirs, method)
        if hasattr(theirs, method):
            mine, reference = getattr(ours, method)(queries), getattr(theirs, method)(queries)
            assert (mine.dtype, mine.shape) == (reference.dtype, reference.shape)
            assert_allclose(mine, reference, rtol=1e-3, atol=1e-3, err_msg=method)


@pytest.mark.parametrize(
    "parameters",
    [
        {"decision_function_shape": "ovo"},
        {"break_ties": True},
        {"class_weight": "balanced"},
        {"class_weight": {0: 5, 2: 0.3}},
        {"kernel": "sigmoid", "gamma": 0.01, "coef0": -0.5},
        {"kernel": "poly", "coef0": -0.01, "degree": 1},
        {"shrinking": False},
    ],
    ids=str,
)
def test_classifier_options(parameters, four_classes, rng):
    X, y = four_classes
    ours, theirs = both("SVC", X[:130], y[:130], **parameters)
    queries = rng.normal(size=(400, 6))
    assert_allclose(ours.class_weight_, theirs.class_weight_)
    assert_allclose(ours.decision_function(queries), theirs.decision_function(queries), atol=1e-3)
    assert_array_equal(ours.predict(queries), theirs.predict(queries))


@pytest.mark.parametrize(
    "parameters",
    [{"gamma": 0}, {"kernel": "poly", "degree": 0}, {"kernel": "sigmoid", "gamma": 0, "coef0": -1}],
    ids=str,
)
def test_constant_kernels_give_the_larger_class(parameters, two_classes):
    X, _ = two_classes
    y = np.arange(len(X)) % 3 > 0
    assert ksvm.SVC(**parameters).fit(X, y).predict(X).all()


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("data", ["two_classes", "four_classes"])
def test_probabilities(data, request):
    X, y = request.getfixturevalue(data)
    ours, theirs = both("SVC", X, y, probability=True, random_state=0)
    probabilities = ours.predict_proba(X)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert np.abs(probabilities - theirs.predict_proba(X)).mean() < 0.04  # the folds differ
    assert_allclose(ours.predict_log_proba(X), np.log(probabilities))
    assert_allclose(ours.probA_, theirs.probA_, rtol=0.5)
    assert ours.probB_.shape == theirs.probB_.shape
    assert_array_equal(ksvm.SVC(**ours.get_params()).fit(X, y).predict_proba(X), probabilities)


def test_probabilities_exist_only_when_asked_for(iris):
    model = ksvm.SVC(**svm.SVC().get_params()).fit(*iris)
    assert not hasattr(model, "predict_proba")
    assert model.probA_.size == model.probB_.size == 0
    with pytest.raises(NotFittedError, match="probability=False"):
        model.set_params(probability=True).predict_proba(iris[0])


@pytest.mark.parametrize(
    "parameters",
    [
        {"C": 0},
        {"C": float("nan")},
        {"C": "1,5"},
        {"kernel": "gaussian"},
        {"kernel": 2},
        {"gamma": -1},
        {"gamma": "large"},
        {"degree": 2.5},
        {"coef0": float("inf")},
        {"tol": 0},
        {"cache_size": -1},
        {"shrinking": "yes"},
        {"class_weight": "even"},
        {"max_iter": -2},
        {"decision_function_shape": "all"},
        {"random_state": "seed"},
    ],
    ids=str,
)
def test_bad_parameters_raise_the_same_error(parameters, iris):
    errors = []
    for library in (ksvm, svm):
        with pytest.raises(ValueError, match=f"The '{next(iter(parameters))}' parameter of SVC") as caught:
            library.SVC(**parameters).fit(*iris)
        errors.append(caught.type)
    assert errors[0] is errors[1]


MISUSES = {
    "unfitted": lambda svc, X, y: svc().predict(X),
    "unfitted attribute": lambda svc, X, y: svc().support_,
    "one class": lambda svc, X, y: svc().fit(X, y * 0),
    "continuous labels": lambda svc, X, y: svc().fit(X, X[:, 0]),
    "missing label": lambda svc, X, y: svc().fit(X, np.where(y == 0, np.nan, y)),
    "short labels": lambda svc, X, y: svc().fit(X, y[1:]),
    "two columns of labels": lambda svc, X, y: svc().fit(X, np.c_[y, y]),
    "short weights": lambda svc, X, y: svc().fit(X, y, sample_weight=[1, 2]),
    "one dimension": lambda svc, X, y: svc().fit(X, y).predict(X[0]),
    "no rows": lambda svc, X, y: svc().fit(X, y).predict(X[:0]),
    "narrow queries": lambda svc, X, y: svc().fit(X, y).predict(X[:, :2]),
    "text features": lambda svc, X, y: svc().fit(np.full(X.shape, "a"), y),
    "weights of another kernel": lambda svc, X, y: svc().fit(X, y).coef_,
    "ties between pairs": lambda svc, X, y: svc(break_ties=True, decision_function_shape="ovo").fit(X, y).predict(X),
    "oblong matrix": lambda svc, X, y: svc(kernel="precomputed").fit(X, y),
    "sparse matrix": lambda svc, X, y: svc(kernel="precomputed").fit(sp.csr_matrix(X @ X.T), y),
    "unknown class": lambda svc, X, y: svc(class_weight={7: 2}).fit(X, y),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("misuse", MISUSES)
def test_misuse_raises_the_same_kind_of_error(misuse, iris):
    with pytest.raises((ValueError, TypeError, AttributeError)) as reference:
        MISUSES[misuse](svm.SVC, *iris)
    with pytest.raises(reference.type):
        MISUSES[misuse](ksvm.SVC, *iris)


def test_max_iter_warns(two_classes):
    with pytest.warns(ConvergenceWarning, match=r"Solver terminated early \(max_iter=3\)") as caught:
        model = ksvm.SVC(max_iter=3).fit(*two_classes)
    assert caught[0].filename == __file__
    assert (model.fit_status_, model.n_iter_.tolist()) == (1, [3])


def test_a_column_of_labels_warns(iris):
    X, y = iris
    with pytest.warns(DataConversionWarning):
        ksvm.SVC().fit(X, y[:, None])


def test_sparse_attributes_follow_the_configured_interface(iris):
    X, y = iris
    with sklearn.config_context(sparse_interface="sparray"):
        model = ksvm.SVC().fit(sp.csr_matrix(X), y)
    assert isinstance(model.support_vectors_, sp.csr_array)


def test_refitting_replaces_every_attribute(iris, two_classes):
    model = ksvm.SVC(kernel="linear").fit(*iris)
    assert model.coef_.shape == (3, 4)
    assert model.fit(*two_classes).coef_.shape == (1, 6)
    assert not model.coef_.flags.writeable


def test_a_failed_refit_keeps_the_old_model(iris):
    X, y = iris
    model = ksvm.SVC().fit(X, y)
    before = model.predict(X)
    with pytest.raises(ValueError, match="NaN"):
        model.fit(np.full((4, 2), np.nan), list("abab"))
    assert_array_equal(model.predict(X), before)
