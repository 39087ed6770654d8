"""Searches and many-class fits on a real Dask cluster of two processes, on loopback."""

import os
import pickle
import signal
from collections import Counter

import dask
import joblib
import numpy as np
import pytest
import scipy.sparse as sp
from distributed import Client, KilledWorker, LocalCluster
from numpy.testing import assert_array_equal
from sklearn.datasets import make_classification
from sklearn.exceptions import FitFailedWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ksvm import SVC, SVR, NuSVC, SearchCV, _cluster
from ksvm._pairs import tiles
from ksvm.kernels import rbf, vectorized

GRID = {"C": [0.1, 1, 10], "gamma": [0.01, 0.03, 0.1, 0.3, 1, "scale"]}


@pytest.fixture(scope="module")
def cluster():
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with (
        # Stopped workers are replaced, which on a busy machine takes longer than the cluster would wait.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}),
        LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as local,
        Client(local) as client,
    ):
        # It drops an idle worker's copy of the data, which would make the count of copies a matter of timing.
        client.amm.stop()
        yield client


@pytest.fixture
def on_dask(cluster):
    cluster.wait_for_workers(2, timeout=120)
    # A new worker that is still importing would leave all tasks to the other.
    cluster.run(lambda: __import__("ksvm").__version__)
    return lambda: joblib.parallel_config(backend="dask", wait_for_workers_timeout=120)


@pytest.fixture
def many_classes():
    return make_classification(400, 8, n_informative=6, n_classes=9, n_clusters_per_class=1, random_state=0)


@pytest.fixture
def spy(tmp_path):
    """A g for a kernel. Each process writes down when it receives it and when it calls it."""
    here = os.getpid()

    def note(name):
        with (tmp_path / name).open("a") as file:
            print(os.getpid(), file=file)

    def notes(name):
        path = tmp_path / name
        return Counter(pid for pid in map(int, path.read_text().split() if path.exists() else ()) if pid != here)

    # Defined here so that it is pickled by value: workers cannot import this file.
    class Spy:
        #: After so many calls on workers, the caller kills itself, and the workers in `others`.
        patience, others = None, ()

        def __call__(self, X):
            note("called")
            if self.patience is not None and notes("called").total() > self.patience:
                self.stop()
            return np.ones(len(X))

        def stop(self):
            if os.getpid() == here:
                return
            try:
                (tmp_path / "stopped").touch(exist_ok=False)
            except FileExistsError:
                return
            for pid in [*set(self.others) - {os.getpid()}, os.getpid()]:
                os.kill(pid, signal.SIGTERM)

        def __setstate__(self, state):
            vars(self).update(state)
            note("received")

    spy = Spy()
    spy.notes, spy.has_stopped = notes, (tmp_path / "stopped").exists
    return spy


def assert_same_results(found, expected):
    for key, values in expected.cv_results_.items():
        if "_test_" in key:
            assert_array_equal(found.cv_results_[key], values, err_msg=key)
    assert found.best_params_ == expected.best_params_


@pytest.mark.parametrize(
    ("estimator", "grid", "scoring"),
    [
        (SVR(), GRID, None),
        (SVR(gamma=0.1), {"C": GRID["C"]}, "neg_max_error"),
        (make_pipeline(StandardScaler(), SVR()), {f"svr__{name}": values for name, values in GRID.items()}, None),
    ],
    ids=["grid", "one kernel", "pipeline"],
)
def test_a_search_equals_the_local_one(on_dask, regression, estimator, grid, scoring):
    with on_dask():
        found = SearchCV(estimator, grid, cv=3, scoring=scoring).fit(*regression)
    assert_same_results(found, SearchCV(estimator, grid, cv=3, scoring=scoring).fit(*regression))


def test_both_workers_work_and_get_the_data_once(on_dask, cluster, regression, spy):
    def scorer(model, X, y):
        return spy(X).mean()

    with on_dask():
        SearchCV(SVR(), GRID | {"gamma": np.logspace(-2, 1, 20)}, scoring=scorer).fit(*regression)
    assert spy.notes("called").total() == 3 * 20 * 5
    assert spy.notes("received") == dict.fromkeys(cluster.run(os.getpid).values(), 1)


@pytest.mark.parametrize("stop", ["one worker", "every holder of the data"])
def test_a_search_outlives_stopped_workers(on_dask, cluster, regression, spy, stop):
    spy.patience, spy.others = 3, [] if stop == "one worker" else list(cluster.run(os.getpid).values())
    estimator = SVR(kernel=rbf().conformal(vectorized(spy)))
    with on_dask():
        found = SearchCV(estimator, GRID, cv=3, error_score="raise").fit(*regression)
    assert spy.has_stopped()
    assert_same_results(found, SearchCV(estimator, GRID, cv=3).fit(*regression))


def test_a_worker_that_stops_while_it_receives_the_data(on_dask, regression, spy):
    class Fatal:
        def __call__(self, model, X, y):
            return model.score(X, y)

        def __reduce__(self):
            return (lambda: spy.stop() or Fatal()), ()

    with on_dask():
        found = SearchCV(SVR(), GRID, cv=3, scoring=Fatal()).fit(*regression)
    assert spy.has_stopped()
    assert_same_results(found, SearchCV(SVR(), GRID, cv=3, scoring=Fatal()).fit(*regression))


def test_a_task_that_kills_its_workers_is_an_error(on_dask, cluster, regression, monkeypatch):
    monkeypatch.setattr(cluster.cluster.scheduler, "allowed_failures", 0)
    here = os.getpid()
    search = SearchCV(SVR(), {"C": [1]}, scoring=lambda *_: os.getpid() == here or os._exit(1))
    with on_dask(), pytest.raises((KilledWorker, RuntimeError), match=r"died while running|cancelled the remaining"):
        search.fit(*regression)


@pytest.mark.filterwarnings("ignore:One or more of the test scores")
def test_failures_and_checkpoints_come_back(on_dask, iris, tmp_path):
    search = SearchCV(NuSVC(), {"nu": [0.9, 0.3, 7]}, cv=2, checkpoint=tmp_path / "kept")
    X, y = iris[0][30:], iris[1][30:]
    with on_dask():
        with pytest.warns(FitFailedWarning, match="nu is infeasible"):
            search.fit(X, y)
        assert search.statuses_[:, 0].tolist() == ["failed", "converged", "failed"]
        assert search.checkpoint.read_text().count("converged") == 2
        with pytest.raises(ValueError, match="nu"):
            search.set_params(error_score="raise").fit(X, y)


@pytest.mark.parametrize("patience", [None, 2], ids=["undisturbed", "a worker stops"])
def test_spread_pairs_give_the_local_model(on_dask, many_classes, spy, rng, patience):
    X, y = many_classes
    spy.patience, weights = patience, rng.integers(0, 3, len(y))
    options = {"kernel": rbf().conformal(vectorized(spy)), "class_weight": "balanced", "probability": True}
    with on_dask():
        found = SVC(n_jobs=-1, random_state=0, **options).fit(X, y, weights)
    # If a stop leaves one worker, joblib may run the remaining tasks in this process.
    assert spy.notes("called").total() >= (len(tiles(9, 8)) if patience is None else patience + 1)
    assert spy.has_stopped() == (patience is not None)
    assert max(spy.notes("received").values()) == 1
    expected = SVC(random_state=0, **options).fit(X, y, weights)
    assert found.fit_report_ == expected.fit_report_
    assert_array_equal(found.dual_coef_, expected.dual_coef_)
    assert_array_equal(found.predict_proba(X), expected.predict_proba(X))


def test_pairs_stay_here_unless_n_jobs_is_given(on_dask, many_classes, spy):
    with on_dask():
        SVC(kernel=rbf().conformal(vectorized(spy))).fit(*many_classes)
    assert not spy.notes("called")


def test_local_processes_serve_as_well(many_classes):
    X, y = rbf_kernel(many_classes[0]), many_classes[1]
    search = SearchCV(SVC(kernel="precomputed", n_jobs=2), {"C": GRID["C"]}, cv=3, n_jobs=2)
    expected = search.fit(X, y).cv_results_["mean_test_score"], search.decision_function(X)
    with joblib.parallel_config(backend="loky"):
        search.fit(X, y)
    assert_array_equal(search.cv_results_["mean_test_score"], expected[0])
    assert_array_equal(search.decision_function(X), expected[1])


@pytest.mark.parametrize("layout", [np.asarray, sp.csr_array])
def test_arrays_may_arrive_at_any_address(on_dask, many_classes, monkeypatch, layout):
    def at_odd_addresses(work, parcel, tasks, *_):
        buffers = []
        header = pickle.dumps(parcel.contents, protocol=5, buffer_callback=buffers.append)
        data = pickle.loads(header, buffers=[memoryview(b"." + buffer.raw())[1:] for buffer in buffers])
        return [(number, work(data, task)) for number, task in tasks]

    (X, y), weights = many_classes, np.arange(400) % 3 + 1.0
    search = SearchCV(SVC(n_jobs=2), {"C": [1, 10]}, cv=2)
    expected = search.fit(layout(X), y, sample_weight=weights).decision_function(X)
    monkeypatch.setattr(_cluster, "_results", at_odd_addresses)
    with on_dask():
        assert_array_equal(search.fit(layout(X), y, sample_weight=weights).decision_function(X), expected)


@pytest.mark.parametrize(("classes", "wanted"), [(3, 8), (26, 8), (26, 4000), (300, 40)])
def test_tiles_hold_each_pair_once(classes, wanted):
    assert sorted(pair for tile in tiles(classes, wanted) for pair in tile) == list(range(classes * (classes - 1) // 2))
