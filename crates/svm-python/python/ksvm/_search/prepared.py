"""A sweep as the extension reads it, and its fits as trials."""

from collections.abc import Hashable
from copy import copy
from time import perf_counter
from typing import Any

import numpy as np
import scipy.sparse as sp

from .. import _native
from .._fitted import Fitted
from .._functions import Function, bind
from .._inputs import Indices, aligned, as_weights, row_count
from .._training import native_kernel, training_samples
from . import scoring
from .plan import Point, Sweep, weight_parameter
from .rows import Rows
from .trials import Study, Trial, last_step


class Prepared:
    """The public attributes are the extension's input. It raises whatever the estimator's `fit` would."""

    def __init__(self, study: Study, sweep: Sweep, rows: Rows) -> None:
        self._study, self._sweep, self._rows = study, sweep, rows
        estimator = sweep.points[0].estimator
        svm = copy(last_step(estimator))
        self._samples = training_samples(svm, rows.X)
        if rows.names is not None:
            svm.feature_names_in_ = np.array(rows.names, dtype=object)
        self.matrix = self._samples.matrix(svm.cache_size)
        count = row_count(self.matrix)
        self.targets = svm._targets(rows.of(study.y), count)
        self.weights = as_weights(rows.of(study.fit_params.get(weight_parameter(estimator))), count)
        self.score_weights = as_weights(rows.of(study.score_params.get("sample_weight")), count)
        self.splits = [tuple(map(aligned, rows.splits[fold])) for fold in sweep.folds]
        self.settings = svm._settings()
        self._learned = {name: value for name, value in vars(svm).items() if name.endswith("_")}

        self.scores_training = study.return_train_score
        # A step such as `TargetEncoder` transforms the training rows otherwise once it is fitted.
        transforms_again = study.return_train_score and rows.head is not None
        #: None asks for the models instead.
        self.metrics = None if transforms_again else scoring.own_metrics(study, svm, self.score_weights)
        if self.metrics is not None:
            self.settings.probability_seed = None

        examples = {point.kernel: point for point in sweep.points}
        self._kernels = {key: self._kernel(point) for key, point in examples.items()}
        place_of: dict[Hashable, int] = {key: place for place, key in enumerate(examples)}
        self.kernels = [kernel for kernel, _ in self._kernels.values()]
        self.candidates = [(last_step(p.estimator)._formulation(), place_of[p.kernel]) for p in sweep.points]
        self.calls_python = any(functions for _, functions in self._kernels.values())

    def trial(self, ended: "_native.Ended") -> Trial:
        """Return the result of a fit that has ended."""
        point, fold = self._sweep.points[ended["candidate"]], self._sweep.folds[ended["split"]]
        started = perf_counter()
        if (model := ended["model"]) is None:
            scores = [scoring.named(self._study, values) for values in ended["scores"]]
        else:
            scores = scoring.by_scorer(self._study, self._rows, fold, point.estimator, self._fitted(point, fold, model))
        result = dict(zip(("test_scores", "train_scores"), scores, strict=False))
        times = {"fit_time": ended["fit_seconds"], "score_time": ended["score_seconds"] + perf_counter() - started}
        return Trial(point.index, fold, result | times | {"fit_error": None, "status": ended["status"]})

    def _svm(self, point: Point) -> Any:
        svm = copy(last_step(point.estimator))
        vars(svm).update(self._learned)
        return svm

    def _kernel(self, point: Point) -> tuple[_native.Kernel | None, dict[str, Function]]:
        if not isinstance(self._samples.kernel, _native.Kernel):
            return None, {}
        svm, width = self._svm(point), self.matrix.shape[1]
        functions = bind(getattr(svm.kernel, "functions", {}), width)
        return native_kernel(svm, width, functions), functions

    def _fitted(self, point: Point, fold: int, model: _native.Model) -> Any:
        """Return the SVM as if it had been fitted on the fold's training rows."""
        svm, (train, _) = self._svm(point), self._rows.splits[fold]
        _, functions = self._kernels[point.kernel]
        svm._fitted = Fitted(model, self._samples.reader(model), functions, sparse=sp.issparse(self.matrix))
        svm._fitted.support = _places(train, row_count(self.matrix))[model.support()]
        svm.shape_fit_ = (len(train), *getattr(self._samples.X, "shape", ())[1:])
        svm.fit_status_ = int(model.status() != "converged")
        return svm


def _places(rows: Indices, count: int) -> Any:
    places = np.zeros(count, dtype=np.int32)
    places[rows] = np.arange(len(rows))
    return places
