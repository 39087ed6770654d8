"""`SearchCV` gives what `GridSearchCV` gives for the same estimator, which there is fitted anew each time."""

import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning, FitFailedWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, make_scorer
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, LeaveOneOut, ShuffleSplit, TimeSeriesSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler, TargetEncoder
from sklearn.utils import estimator_checks

from ksvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM, SearchCV
from ksvm._search import scoring as search_scoring
from ksvm._search.prepared import Prepared
from ksvm._search.trials import Study
from ksvm.kernels import linear, rbf, vectorized

#: Fine enough that no predicted class depends on the solver's path.
TOL = 1e-8
CS = [10, 0.1, 1]
GRID = {"C": CS, "gamma": [0.05, 0.5, "scale", "auto"]}
OF_TWO_CLASSES = ["accuracy", "balanced_accuracy", "f1", "f1_macro", "roc_auc"]
OF_VALUES = ["r2", "neg_mean_squared_error", "neg_root_mean_squared_error", "neg_mean_absolute_error"]


@pytest.fixture
def compare(monkeypatch):
    """Compares the two searches, and checks how many trials shared nothing."""
    unshared, fit_alone = [], Study.fit_alone
    monkeypatch.setattr(Study, "fit_alone", lambda *args: unshared.append(args) or fit_alone(*args))

    def compare(estimator, grid, X, y=None, *, fit=None, alone=0, cv=3, **options):
        ours, theirs = (
            search(estimator, grid, cv=cv, **options).fit(X, y, **fit or {}) for search in (SearchCV, GridSearchCV)
        )
        assert len(unshared) == alone
        assert list(ours.cv_results_) == list(theirs.cv_results_)
        assert ours.cv_results_["params"] == theirs.cv_results_["params"]
        for key, expected in theirs.cv_results_.items():
            if key.startswith(("split", "mean", "std")) and not key.endswith("_time"):
                assert_allclose(ours.cv_results_[key], expected, atol=1e-6, err_msg=key)
        public = [{name for name in vars(one) if name.endswith("_")} for one in (ours, theirs)]
        assert public[0] == public[1] | {"statuses_"}
        assert getattr(ours, "best_score_", 0) == pytest.approx(getattr(theirs, "best_score_", 0), abs=1e-6)
        return ours

    return compare


@pytest.fixture
def no_scorers(monkeypatch):
    monkeypatch.delattr(search_scoring, "by_scorer")


@pytest.fixture
def weights(rng):
    return lambda y: rng.uniform(0.2, 3, len(y))


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array, pd.DataFrame, np.ndarray.tolist])
@pytest.mark.usefixtures("no_scorers")
def test_many_classes(compare, four_classes, layout):
    X, y = layout(four_classes[0]), np.array(list("abcd"))[four_classes[1]]
    search = compare(SVC(tol=TOL), GRID, X, y)
    assert_array_equal(search.predict(X), SVC(tol=TOL, **search.best_params_).fit(X, y).predict(X))
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    assert (search.statuses_ == np.full((12, 3), "converged")).all()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("estimator", "grid", "data", "scoring"),
    [
        (SVC(), GRID | {"class_weight": [None, "balanced", {0: 3}]}, "two_classes", OF_TWO_CLASSES),
        (NuSVC(), {"nu": [0.3, 0.5], "class_weight": [None, {0: 1.5}]}, "two_classes", OF_TWO_CLASSES),
        (SVC(), {"kernel": ["linear", "poly", "rbf + linear"], "degree": [2, 3]}, "four_classes", ["f1_macro"]),
        (SVR(), GRID | {"epsilon": [0.01, 0.3]}, "regression", OF_VALUES),
        (NuSVR(), {"C": CS, "nu": [0.2, 0.7], "gamma": [0.1, "scale"]}, "regression", OF_VALUES),
    ],
    ids=["SVC", "NuSVC", "kernels", "SVR", "NuSVR"],
)
@pytest.mark.usefixtures("no_scorers")
def test_the_extensions_metrics(compare, request, weights, estimator, grid, data, scoring, weighted):
    X, y = request.getfixturevalue(data)
    fit = {"sample_weight": weights(y)} if weighted else {}
    compare(estimator.set_params(tol=TOL), grid, X, y, fit=fit, scoring=scoring, refit=False, return_train_score=True)


@pytest.mark.parametrize("labels", [(1, 2), (-1, 1), (False, True), (0.0, 1.0)])
@pytest.mark.usefixtures("no_scorers")
def test_f1_is_of_the_label_1(compare, two_classes, labels):
    X, y = two_classes
    compare(SVC(tol=TOL), {"C": CS}, X, np.array(labels)[y], scoring={"a": "roc_auc", "b": "f1"}, refit="b")


def inspects(estimator, X, y):
    return {
        "right": accuracy_score(y, estimator.predict(X)),
        "rows": estimator.support_.sum() / estimator.shape_fit_[0],
    }


@pytest.mark.parametrize(
    "options",
    [
        {"scoring": "f1_weighted", "return_train_score": True},
        {"scoring": ["accuracy", "matthews_corrcoef"], "refit": "matthews_corrcoef"},
        {"scoring": make_scorer(accuracy_score, normalize=False), "refit": lambda results: 2},
        {"scoring": inspects, "refit": "right"},
    ],
    ids=["named", "mixed", "made", "function"],
)
def test_any_scorer(compare, four_classes, options):
    compare(SVC(tol=TOL), GRID, *four_classes, **options)


def test_probabilities(compare, four_classes):
    compare(SVC(tol=TOL, probability=True, random_state=0), {"C": CS}, *four_classes, scoring="neg_log_loss")


def test_broken_ties(compare, four_classes):
    compare(SVC(tol=TOL), {"C": CS, "break_ties": [False, True]}, *four_classes)


def test_rows_of_weight_0(compare, four_classes, rng):
    X, y = four_classes
    compare(SVC(tol=TOL), GRID, X, y, fit={"sample_weight": rng.integers(0, 3, len(y))}, scoring="f1_macro")


def test_outliers(compare, two_classes):
    X, y = two_classes
    grid = {"nu": [0.1, 0.5], "gamma": [0.1, "scale"]}
    compare(OneClassSVM(tol=TOL), grid, X, 2 * y - 1, scoring=["accuracy", "roc_auc"], refit="roc_auc")
    compare(OneClassSVM(tol=TOL), grid, X, scoring=lambda model, X: model.score_samples(X).mean())


@pytest.mark.parametrize(
    "cv",
    [
        KFold(4, shuffle=True, random_state=0),
        ShuffleSplit(3, train_size=0.5, test_size=0.2, random_state=0),
        TimeSeriesSplit(3),
        [(np.arange(100) < 60, np.arange(100) >= 60), ([*range(50), *range(20)], [-1, -2, -3])],
    ],
    ids=["shuffled", "partial", "time", "masks and repeats"],
)
def test_any_folds(compare, regression, cv):
    compare(SVR(tol=TOL), GRID, *regression, cv=cv)


def test_leaving_one_out(compare, iris):
    compare(SVC(tol=TOL), {"C": CS, "gamma": [0.5]}, iris[0][::6], iris[1][::6], cv=LeaveOneOut())


def test_groups(compare, two_classes):
    compare(SVC(tol=TOL), GRID, *two_classes, cv=GroupKFold(3), fit={"groups": np.arange(120) % 7})


def test_a_fold_that_lacks_a_class_is_fitted_alone(compare, iris):
    rows = np.arange(150)
    compare(SVC(tol=TOL), {"C": CS}, *iris, cv=[(rows[:100], rows[90:]), (rows[::2], rows[1::2])], alone=3)


@pytest.mark.parametrize("scoring", [None, "matthews_corrcoef"])
def test_kernels_of_every_form(compare, four_classes, scoring):
    X, y = four_classes
    damped = [rbf(gamma=0.1).conformal(vectorized(lambda X, a=a: 1 + a * X[:, 0] ** 2)) for a in (0.01, 1)]
    grid = [
        {"C": CS, "kernel": [*damped, rbf_kernel, lambda A, B: A @ B.T]},
        {"C": CS, "kernel": [rbf() + linear()], "kernel__gamma": [0.1, "scale"], "kernel__term__2__weight": [0.01, 1]},
    ]
    compare(SVC(tol=TOL), grid, X, y, scoring=scoring)
    compare(SVC(tol=TOL, kernel="precomputed"), {"C": CS}, rbf_kernel(X), y, scoring=scoring)


def test_a_callable_kernel_is_asked_for_each_value_once(compare, four_classes):
    X, y = four_classes
    asked = []

    def kernel(A, B):
        asked.append(len(A) * len(B))
        return rbf_kernel(A, B)

    SearchCV(SVC(kernel=kernel), {"C": CS}, refit=False).fit(list(map(tuple, X)), y)
    assert sum(asked) == len(X) ** 2
    compare(SVC(tol=TOL, kernel=kernel, cache_size=0.1), {"C": CS}, X, y, alone=9)


@pytest.mark.parametrize("return_train_score", [False, True])
@pytest.mark.parametrize("scoring", [None, "f1_weighted", lambda model, X, y: model[1].k + model.score(X, y)])
def test_pipeline(compare, four_classes, scoring, return_train_score):
    pipeline = Pipeline([("scale", StandardScaler()), ("pick", SelectKBest(k=3)), ("svm", SVC(tol=TOL))])
    grid = {"scale": [MinMaxScaler(), "passthrough"], "pick__k": [2, 5], "svm__C": [1, 10], "svm__gamma": [1, "scale"]}
    compare(pipeline, grid, *four_classes, scoring=scoring, return_train_score=return_train_score)


def test_a_pipelines_head_is_fitted_once_a_fold_on_its_training_rows(two_classes):
    fitted_on = []

    class Scaler(StandardScaler):
        def fit(self, X, y=None):
            fitted_on.append(len(X))
            return super().fit(X, y)

    grid = {"svc__C": CS, "svc__gamma": [0.1, 1], "svc__class_weight": [None, "balanced"]}
    SearchCV(make_pipeline(Scaler(), SVC()), grid, cv=3).fit(*two_classes)
    assert fitted_on == [80, 80, 80, 120]


@pytest.mark.filterwarnings("ignore:The scoring .* does not support")
def test_weights_in_a_pipeline(compare, regression, weights):
    X, y = regression
    fit = {"svr__sample_weight": weights(y), "standardscaler__sample_weight": weights(y)}
    compare(make_pipeline(StandardScaler(), SVR(tol=TOL)), {"svr__C": CS}, X, y, fit=fit)


def test_a_pipeline_on_text(compare, rng):
    y = rng.integers(0, 2, 60)
    texts = [" ".join(f"word{number}" for number in rng.integers(0, 20, 8) + 3 * label) for label in y]
    compare(make_pipeline(TfidfVectorizer(), SVC(tol=TOL)), {"svc__C": CS}, texts, y, scoring="roc_auc")


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("return_train_score", [False, True])
def test_a_pipeline_of_frames(compare, regression, return_train_score):
    X, y = regression
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": np.where(X[:, 2] > 0, "up", "down")})
    steps = (TargetEncoder(cv=KFold(3)), ["kind"]), ("passthrough", ["a", "b"])
    head = make_column_transformer(*steps, verbose_feature_names_out=False).set_output(transform="pandas")
    pipeline = make_pipeline(head, SVR(tol=TOL, kernel=rbf().columns("a", "kind") + linear().columns("b")))
    search = compare(pipeline, {"svr__C": CS}, frame, y, return_train_score=return_train_score)
    assert search.feature_names_in_.tolist() == ["a", "b", "kind"]


def test_other_estimators_are_fitted_alone(compare, two_classes):
    pipeline = Pipeline([("reduce", PCA(3)), ("model", SVC())])
    grid = {"model": [SVC(tol=TOL), LogisticRegression()], "model__C": CS}
    compare(pipeline, grid, *two_classes, alone=9)


def test_metadata_routing(compare, two_classes, weights):
    X, y = two_classes
    with config_context(enable_metadata_routing=True):
        svm = SVC(tol=TOL).set_fit_request(sample_weight="w").set_score_request(sample_weight=False)
        compare(svm, GRID, X, y, cv=GroupKFold(3), fit={"w": weights(y), "groups": np.arange(120) % 7})


def test_no_held_out_label_reaches_its_fit(four_classes, rng):
    X, y = four_classes
    rows = np.arange(len(y))
    folds = [(rows[:120], rows[120:]), (rows[40:], rows[:40])]
    relabelled = np.concatenate([y[:120], rng.integers(0, 2, 40)])

    def outputs(labels):
        search = SearchCV(SVC(class_weight="balanced"), GRID, cv=folds, refit=False)
        search.set_params(scoring=lambda model, X, y: model.decision_function(X).sum())
        return search.fit(X, labels).cv_results_["split0_test_score"]

    assert_allclose(outputs(relabelled), outputs(y), rtol=1e-9)


def test_the_thread_count_changes_no_bit(rng):
    X = rng.normal(size=(600, 4))
    one, three = (SearchCV(SVR(), GRID, cv=3, n_jobs=n_jobs).fit(X, X[:, 0] * X[:, 1]) for n_jobs in (1, 3))
    assert_array_equal(one.cv_results_["mean_test_score"], three.cv_results_["mean_test_score"])


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
@pytest.mark.parametrize("error_score", [np.nan, -1])
def test_a_failed_point_is_recorded_and_the_search_goes_on(compare, iris, error_score):
    X, y = iris[0][30:], iris[1][30:]
    with pytest.warns(FitFailedWarning, match="(?s)9 fits failed.*nu is infeasible"):
        search = compare(NuSVC(tol=TOL), {"nu": [0.9, 0.3, -1, 0.8]}, X, y, error_score=error_score, alone=9)
    assert search.statuses_[:, 0].tolist() == ["failed", "converged", "failed", "failed"]
    assert search.best_params_ == {"nu": 0.3}


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
def test_a_users_exception_fails_only_its_own_point(two_classes):
    grid = {"kernel": [rbf(gamma=1).conformal(lambda x: {}["missing"]), "linear"]}
    with pytest.warns(FitFailedWarning, match="KeyError"):
        assert SearchCV(SVC(), grid).fit(*two_classes).best_params_ == {"kernel": "linear"}
    with pytest.raises(KeyError, match="missing"):
        SearchCV(SVC(), grid, error_score="raise").fit(*two_classes)


def test_a_scorers_exception(two_classes):
    search = SearchCV(SVC(), GRID, scoring=lambda *_: 1 / 0, error_score=0)
    with pytest.warns(UserWarning, match="Scoring failed"):
        assert search.fit(*two_classes).best_score_ == 0
    with pytest.raises(ZeroDivisionError):
        search.set_params(error_score="raise").fit(*two_classes)


def test_a_point_that_runs_out_of_time_or_steps_is_recorded(rng):
    X, y = rng.normal(size=(300, 2)), rng.integers(0, 2, 300)
    grid = [{"time_limit": [1e-9]}, {"max_iter": [3]}, {}]
    with pytest.warns(ConvergenceWarning, match="4 of 6 fits"):
        search = SearchCV(SVC(), grid, cv=2, refit=False).fit(X, y)
    assert search.statuses_[:, 1].tolist() == ["time limit", "iteration limit", "converged"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_fits_that_stop_early_start_afresh(compare, regression):
    # An early stop depends on every rounding. Distances are centred on all rows at hand; dot products are not.
    compare(SVR(max_iter=20, kernel="poly", coef0=1, gamma=0.1), {"C": CS}, *regression)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"param_grid": {"c": [1]}}, "Invalid parameter 'c'"),
        ({"param_grid": {"C": [-1]}}, "All the 5 fits failed"),
        ({"param_grid": []}, "No fits were performed"),
        ({"cv": []}, "No fits were performed"),
        ({"scoring": ["f1", "accuracy"]}, "refit must be set"),
        ({"scoring": "best"}, "'scoring' parameter"),
        ({"n_jobs": 0}, "'n_jobs' parameter"),
        ({"checkpoint": 3}, "'checkpoint' parameter"),
    ],
)
def test_bad_parameters(two_classes, options, message):
    with pytest.raises(ValueError, match=message):
        SearchCV(SVC(), {"C": [1]}).set_params(**options).fit(*two_classes)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_rust_panic_becomes_a_runtime_error(rng, monkeypatch, n_jobs):
    X, y = rng.normal(size=(600, 4)), rng.integers(0, 2, 600)
    search = SearchCV(SVC(), {"C": [1]}, n_jobs=n_jobs)
    with monkeypatch.context() as bug:
        # The extension trusts this package to give it a weight for each row.
        bug.setattr(Prepared, "score_weights", property(lambda _: np.ones(1), lambda *_: None), raising=False)
        with pytest.raises(RuntimeError, match=r"internal error in ksvm.*index out of bounds"):
            search.fit(X, y)
    assert search.fit(X, y).best_params_ == {"C": 1}


def test_progress(two_classes, capsys):
    SearchCV(SVC(), {"C": CS}, cv=2).fit(*two_classes)
    assert capsys.readouterr().out == ""
    SearchCV(SVC(), {"C": CS}, cv=2, verbose=1).fit(*two_classes)
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Fitting 2 folds for each of 3 candidates, totalling 6 fits"
    assert lines[-1].endswith("] 6 of 6 fits")
    SearchCV(SVC(), {"C": CS}, cv=2, verbose=2).fit(*two_classes)
    assert capsys.readouterr().out.count("C=10 on fold") == 2


def test_callbacks_hear_of_each_fit(two_classes):
    ended = []

    class Listener:
        def setup(self, estimator, context): ...
        def teardown(self, estimator, context): ...
        def on_fit_task_begin(self, estimator, context): ...
        def on_fit_task_end(self, estimator, context):
            ended.append(context.task_name)

    SearchCV(SVC(), {"C": CS}, cv=2).set_callbacks(Listener()).fit(*two_classes)
    assert ended == ["candidate-split-evaluation"] * 6 + ["fit"]


@estimator_checks.parametrize_with_checks(
    [SearchCV(svm, {"C": [0.1, 1]}, cv=2, error_score="raise") for svm in (SVC(), SVR())],
    expected_failed_checks=lambda _: {
        "check_classifiers_one_label_sample_weights": "It takes `**params` for a fit without weights, in any search."
    },
)
def test_conformance(estimator, check):
    check(estimator)
