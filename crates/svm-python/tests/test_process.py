"""Threads, forks, signals and memory. Tests that could hang or kill the interpreter run in one of their own."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from ksvm import SVC
from ksvm._threads import thread_count

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sends POSIX signals")

PREAMBLE = """
import os, re, signal, threading, time
import numpy as np
from ksvm import SVC, AmariWu, SearchCV
rng = np.random.default_rng(0)
def noise(rows, columns):
    return rng.normal(size=(rows, columns)), rng.integers(0, 2, rows)
def memory_mb(key):
    return int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
def thread_total():
    return len(os.listdir("/proc/self/task"))
"""


def run_python(script):
    command = [sys.executable, "-c", PREAMBLE + textwrap.dedent(script)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def large_enough_to_share(rng):
    X = rng.normal(size=(1500, 10))
    return X, np.digitize(X[:, 0] * X[:, 1], [-0.3, 0.3])


@linux_only
@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize(
    "setup",
    [
        "X, y = noise(200_000, 20); call = lambda: model.set_params(C=1e4).fit(X, y)",
        "model.fit(*noise(3000, 2)); X, _ = noise(10_000_000, 2); call = lambda: model.decision_function(X)",
        "X, y = noise(200_000, 20); call = lambda: SearchCV(model, {'C': [1e3, 1e4]}).fit(X, y)",
        "X, y = noise(200_000, 20); call = lambda: AmariWu(model.set_params(C=1e4)).fit(X, y)",
    ],
    ids=["fit", "predict", "search", "learn"],
)
def test_ctrl_c_stops_long_work(setup, n_jobs):
    # The signal comes from a Python thread, which can run only if the GIL is released.
    script = f"""
        model = SVC(kernel="rbf + matern52(gamma=1)", n_jobs={n_jobs})
        {setup}
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            call()
        except KeyboardInterrupt:
            print("stopped", SVC().fit([[0], [1]], [0, 1]).predict([[0.9]]))
    """
    assert run_python(script).strip() == "stopped [1]"


@linux_only
def test_a_forked_child_fits_after_its_parent():
    script = """
        def scores():
            return [SVC(n_jobs=2).fit(X[:rows], y[:rows]).decision_function(X).sum() for rows in (50, 1500)]
        X, y = noise(1500, 10)
        expected = scores()
        if (child := os.fork()) == 0:
            signal.alarm(120)
            os._exit(0 if scores() == expected else 1)
        print(os.waitpid(child, 0)[1])
    """
    assert run_python(script).strip() == "0"


@linux_only
def test_threads_are_started_only_as_asked_and_then_kept():
    script = """
        X, y = noise(1500, 10)
        before = thread_total()
        for rows, n_jobs in [(50, 3), (1500, 1), (1500, 3), (1500, 3)]:
            SVC(n_jobs=n_jobs).fit(X[:rows], y[:rows]).predict(X[:rows])
            print(thread_total() - before)
    """
    assert run_python(script).split() == ["0", "0", "3", "3"]


@linux_only
@pytest.mark.parametrize(("rows", "columns", "cache_size"), [(200_000, 4, 4000), (200_000, 4, 1), (6000, 300, 1)])
def test_memory_follows_use_and_stays_within_the_budget(rows, columns, cache_size):
    script = f"""
        X, y = noise({rows}, {columns})
        X[:, 0] += 12 * y
        before = memory_mb("VmRSS")
        SVC(cache_size={cache_size}).fit(X, y)
        print(memory_mb("VmHWM") - before)
    """
    assert float(run_python(script)) < 120


def test_the_thread_count_changes_no_bit(large_enough_to_share):
    X, y = large_enough_to_share
    one, three = (SVC(n_jobs=n_jobs).fit(X, y).decision_function(X) for n_jobs in (1, 3))
    assert_array_equal(one, three)


def test_a_prediction_in_several_chunks_keeps_every_row_in_place(rng):
    X, y = rng.normal(size=(700, 30)), rng.integers(0, 2, 700)
    model = SVC().fit(X, y)
    assert_allclose(model.decision_function(np.tile(X, (200, 1))), np.tile(model.decision_function(X), 200), atol=1e-12)


def test_python_threads_share_no_state(large_enough_to_share):
    X, y = large_enough_to_share

    def scores(seed):
        return SVC(C=1 + seed, probability=True, random_state=seed).fit(X, y).predict_proba(X)

    with ThreadPoolExecutor(4) as executor:
        assert_array_equal(list(executor.map(scores, range(4))), list(map(scores, range(4))))


def test_a_thread_for_each_request():
    script = """
        model, answers = SVC().fit([[0], [1]], [0, 1]), []
        for _ in range(300):
            thread = threading.Thread(target=lambda: answers.extend(model.predict([[0.9], [0.1]])))
            thread.start()
            thread.join()
        print(answers == [1, 0] * 300)
    """
    assert run_python(script).strip() == "True"


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblibs_workers_share_the_cores(backend, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    counts = joblib.Parallel(n_jobs=2, backend=backend)(joblib.delayed(thread_count)(None) for _ in range(2))
    assert max(counts) <= max(joblib.cpu_count() // 2, 1)


def test_n_jobs_counts_as_in_joblib(monkeypatch):
    cores = joblib.cpu_count()
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    assert [thread_count(n) for n in (None, -1, 3, -4096)] == [cores, cores, 3, 1]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert thread_count(None) == 1
