"""One library on one case, in a process of its own, so that no threads or memory are shared."""

import importlib
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from cases import Case, Split

MODULES = {
    "ksvm": "ksvm",
    "scikit-learn": "sklearn.svm",
    "oneDAL": "sklearnex.svm",
    "LIBSVM": "libsvm.svmutil",
    "ThunderSVM": "thundersvm",
}
CACHE_MB = 4000
REPEAT_FOR_SECONDS = 1.0


@dataclass
class Result:
    """What is missing was not reached within the time limit, or is not offered."""

    fit: float = np.inf
    predict: float = np.inf
    predictions: np.ndarray | None = None
    coefficients: np.ndarray | None = None  # `dual_coef_`, with a column for every training row
    crashed: bool = False


@dataclass(frozen=True)
class Entrant:
    library: str
    sparse: bool
    dtype: str = "float64"

    def __str__(self) -> str:
        return f"{self.library}, {'sparse' if self.sparse else 'dense'} {self.dtype}"

    def run(self, case: Case, split: Split, limit: float) -> Result:
        """Stops a fit or a prediction that takes more than `limit` seconds."""
        context = get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=self._work, args=(case, split, limit, sender), daemon=True)
        process.start()
        sender.close()
        result = Result()
        try:
            while True:
                result = receiver.recv()
        except EOFError:
            process.join()
        result.crashed = process.exitcode not in (0, -signal.SIGALRM)
        return result

    def _work(self, case: Case, split: Split, limit: float, sender: Connection) -> None:
        x, x_test, result = self._lay_out(split.x), self._lay_out(split.x_test), Result()
        make_fit = libsvm_fit if self.library == "LIBSVM" else self._estimator_fit
        result.fit, model = best_time(make_fit(case, x, split.y), limit)
        if self.library not in ("LIBSVM", "ThunderSVM"):
            result.coefficients = np.zeros((model.dual_coef_.shape[0], len(split.y)))
            result.coefficients[:, model.support_] = csr_matrix(model.dual_coef_).toarray()
        sender.send(result)
        # LIBSVM's wrapper predicts in a Python loop. scikit-learn runs the same code without one.
        if self.library != "LIBSVM":
            result.predict, result.predictions = best_time(lambda: model.predict(x_test), limit)
            sender.send(result)

    def _lay_out(self, x: Any) -> Any:
        if not self.sparse:
            return np.ascontiguousarray(x if isinstance(x, np.ndarray) else x.toarray(), self.dtype)
        x = csr_matrix(x, dtype=self.dtype).sorted_indices()
        return csr_matrix((x.data, x.indices.astype(np.int32), x.indptr.astype(np.int32)), x.shape)

    def _estimator_fit(self, case: Case, x: Any, y: np.ndarray) -> Callable[[], Any]:
        estimator = getattr(importlib.import_module(MODULES[self.library]), case.estimator)
        # ThunderSVM's budget also covers its copies of the data.
        cache = {"max_mem_size": 2 * CACHE_MB} if self.library == "ThunderSVM" else {"cache_size": CACHE_MB}
        first_row = x[:1]

        def fit() -> Any:
            model = estimator(**case.params, **cache)
            model.fit(x, y)
            if self.library == "ksvm":  # It puts off some work until the first prediction.
                model.predict(first_row)
            return model

        return fit


def libsvm_fit(case: Case, x: Any, y: np.ndarray) -> Callable[[], Any]:
    """The conversion of the data is not timed."""
    libsvm = importlib.import_module(MODULES["LIBSVM"])
    kind = ["SVC", "NuSVC", "OneClassSVM", "SVR", "NuSVR"].index(case.estimator)
    kernel = ["linear", "poly", "rbf"].index(case.params.get("kernel", "rbf"))
    flags = {"C": "c", "gamma": "g", "coef0": "r", "degree": "d", "nu": "n", "epsilon": "p"}
    given = " ".join(f"-{flags[name]} {value}" for name, value in case.params.items() if name != "kernel")
    problem, options = libsvm.svm_problem(y, x), libsvm.svm_parameter(f"-q -s {kind} -t {kernel} -m {CACHE_MB} {given}")
    return lambda: libsvm.svm_train(problem, options)


def best_time(call: Callable[[], Any], limit: float) -> tuple[float, Any]:
    """The least seconds of as many calls as fit in a moment, and the last one's value."""
    best, end = np.inf, time.perf_counter() + REPEAT_FOR_SECONDS
    while True:
        signal.setitimer(signal.ITIMER_REAL, limit)  # The alarm ends the process, even within native code.
        start = time.perf_counter()
        value = call()
        best = min(best, time.perf_counter() - start)
        signal.setitimer(signal.ITIMER_REAL, 0)
        if time.perf_counter() > end:
            return best, value
