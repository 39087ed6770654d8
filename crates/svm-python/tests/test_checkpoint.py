"""An interrupted search resumes, and never takes another search's scores."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ksvm import SVC, SVR, SearchCV
from ksvm._search.progress import Progress
from ksvm.kernels import rbf

GRID = {"C": [0.1, 1, 10], "gamma": [0.1, "scale"]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "search.jsonl"


@pytest.fixture
def fits(monkeypatch):
    """Counts the trials of a search, and presses Ctrl-C after `limit` of them."""

    def fits(search, *data, limit=None, **params):
        ended = []

        def add(_, trial):
            ended.append(trial)
            if len(ended) == limit:
                raise KeyboardInterrupt

        monkeypatch.setattr(Progress, "add", add)
        search.fit(*data, **params)
        return len(ended)

    return fits


@pytest.mark.parametrize("scoring", [["r2", "neg_mean_absolute_error"], ["r2", "neg_max_error"]])
def test_resuming_runs_only_the_rest(fits, path, regression, scoring):
    search = SearchCV(SVR(tol=1e-8), GRID, cv=3, scoring=scoring, refit="r2", return_train_score=True)
    expected = search.fit(*regression).cv_results_
    with pytest.raises(KeyboardInterrupt):
        fits(search.set_params(checkpoint=path), *regression, limit=7)
    assert fits(search, *regression) == 18 - 7
    for key in ("mean_test_r2", "split2_train_r2", f"mean_test_{scoring[1]}"):
        assert_allclose(search.cv_results_[key], expected[key], atol=1e-6)
    resumed = search.cv_results_
    assert fits(search, *regression) == 0
    assert_array_equal(search.cv_results_["mean_test_r2"], resumed["mean_test_r2"])


def test_a_wider_grid_adds_only_its_new_points(fits, path, iris):
    search = SearchCV(make_pipeline(StandardScaler(), SVC()), {"svc__C": np.logspace(0, 1, 2)}, cv=2, checkpoint=path)
    assert fits(search, *iris) == 4
    assert fits(search.set_params(param_grid={"svc__C": [100, 10.0, 1.0]}, verbose=1, n_jobs=1), *iris) == 2


def test_any_other_change_starts_anew(fits, path, iris):
    X, y = iris

    def search(estimator=None, **options):
        return SearchCV(estimator or SVC(), {"C": [1]}, **{"cv": 2, "checkpoint": path} | options)

    def damped(rate):
        return SVC(kernel=rbf().conformal(lambda x: 1 + rate * x[0]))

    assert fits(search(), X, y) == 2
    assert fits(search(), X + 1, y) == 2
    assert fits(search(), X, y[::-1]) == 2
    assert fits(search(), X, y, sample_weight=y + 1) == 2
    assert fits(search(SVC(gamma=3)), X, y) == 2
    assert fits(search(cv=3), X, y) == 3
    assert fits(search(return_train_score=True), X, y) == 2
    assert fits(search(scoring=lambda *_: 0), X, y) == 2
    assert fits(search(scoring=lambda *_: 1), X, y) == 2
    assert [fits(search(damped(rate)), X, y) for rate in (1, 2, 1)] == [2, 2, 0]
    assert fits(search(), X.copy(), y.copy()) == 0


def test_another_process_resumes_unless_a_global_of_the_scorer_has_changed(path):
    script = """if True:
        import sys, ksvm, sklearn.datasets, sklearn.metrics
        options = {"beta": float(sys.argv[2])}
        def score(model, X, y):
            assert "b" in {"a", "b", "c"}
            return sklearn.metrics.fbeta_score(y, model.predict(X), average="macro", **options)
        search = ksvm.SearchCV(ksvm.SVC(), {"C": [1]}, scoring=score, checkpoint=sys.argv[1])
        search.fit(*sklearn.datasets.load_iris(return_X_y=True))
    """
    lines = []
    for beta in "121":
        subprocess.run([sys.executable, "-c", script, path, beta], check=True, timeout=300)
        lines.append(path.read_text().count("converged"))
    assert lines == [5, 10, 10]


def test_a_scorer_that_cannot_be_recognised_is_refused(path, iris):
    lock = threading.Lock()
    with pytest.raises(ValueError, match="A checkpoint needs"):
        SearchCV(SVC(), GRID, scoring=lambda *_: lock.locked(), checkpoint=path).fit(*iris)


def test_a_line_cut_short_is_redone(fits, path, iris):
    search = SearchCV(SVC(), GRID, cv=2, checkpoint=path).fit(*iris)
    path.write_bytes(path.read_bytes()[:-20])
    assert [fits(search, *iris), fits(search, *iris)] == [1, 0]


def test_another_file_is_refused_and_left_alone(path, iris):
    path.write_text("1,2,3")
    with pytest.raises(ValueError, match="not a checkpoint"):
        SearchCV(SVC(), GRID, checkpoint=path).fit(*iris)
    assert path.read_text() == "1,2,3"


def test_a_file_that_cannot_be_made_is_an_error_before_any_fit(fits, path, iris):
    with pytest.raises(FileNotFoundError):
        fits(SearchCV(SVC(), GRID, checkpoint=path / "inner"), *iris, limit=1)
