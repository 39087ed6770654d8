"""`GridSearchCV`'s interface over trials that share their kernel work."""

import warnings
from collections import Counter
from os import PathLike
from time import perf_counter
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import _fit_context, clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics._scorer import _MultimetricScorer
from sklearn.model_selection import GridSearchCV, ParameterGrid, check_cv
from sklearn.model_selection._validation import _insert_error_scores, _warn_or_raise_about_fit_failures
from sklearn.utils import indexable
from sklearn.utils.validation import _check_method_params

from .._cluster import spread, worker_count
from .._inputs import row_count
from .._parameters import check_parameters
from . import plan, sweeps
from .checkpoint import Checkpoint
from .progress import Progress
from .trials import Study, Trial, last_step


class SearchCV(GridSearchCV):
    """A cross-validated search over a grid, in which the fits share their kernel work.

    It has the parameters, attributes and methods of `sklearn.model_selection.GridSearchCV`, and its scores within
    the solver's tolerance. Only the differences follow.

    Parameters
    ----------
    estimator : estimator
        One of ksvm's five SVMs, or a `Pipeline` that ends in one. Any other is fitted anew for each point and fold.
    n_jobs : int, default=None
        The number of threads, counted as in joblib. None means the estimator's `n_jobs`. Within
        `joblib.parallel_config(backend=...)`, the number of that backend's workers.
    verbose : int, default=0
        1 prints the progress once a second, and 2 a line for each fit.
    checkpoint : str or path, default=None
        A file that keeps each fit's scores as it ends. The same search then skips those fits.

    Attributes
    ----------
    statuses_ : ndarray of shape (n_candidates, n_splits)
        How each fit ended: "converged", "iteration limit", "time limit", "stalled" or "failed".
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **GridSearchCV._parameter_constraints,
        "checkpoint": [str, PathLike, None],
    }

    def __init__(
        self,
        estimator: Any,
        param_grid: dict[str, Any] | list[dict[str, Any]],
        *,
        scoring: Any = None,
        n_jobs: int | None = None,
        refit: Any = True,
        cv: Any = None,
        verbose: int = 0,
        pre_dispatch: int | str = "2*n_jobs",
        error_score: float | str = np.nan,
        return_train_score: bool = False,
        checkpoint: str | PathLike[str] | None = None,
    ) -> None:
        super().__init__(
            estimator,
            param_grid,
            scoring=scoring,
            n_jobs=n_jobs,
            refit=refit,
            cv=cv,
            verbose=verbose,
            pre_dispatch=pre_dispatch,
            error_score=error_score,
            return_train_score=return_train_score,
        )
        self.checkpoint = checkpoint

    @_fit_context(prefer_skip_nested_validation=False)
    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Score every point on every fold, and refit the best.

        `groups` goes to `cv`, `sample_weight` to the estimator and the scorers, and all else to the estimator.
        """
        check_parameters(self, ["n_jobs"])
        X, y = indexable(X, y)
        routed = self._get_routed_params_for_fit(_check_method_params(X, params=params))
        scorer, _ = self._get_scorers()
        study = Study(
            *(X, y, self._splits(X, y, routed.splitter.split), dict(routed.estimator.fit), dict(routed.scorer.score)),
            *(self.scoring, scorer, self.error_score, self.return_train_score),
        )
        grid = list(ParameterGrid(self.param_grid))
        if not grid or not study.splits:
            raise ValueError("No fits were performed. Was the CV iterator empty? Were there no candidates?")
        with Progress(self, study, grid) as progress:
            self._record(study, grid, self._run(study, grid, progress))
            self._choose_best(study)
        return self

    def _splits(self, X: Any, y: Any, params: dict[str, Any]) -> list[Any]:
        cv = check_cv(self.cv, y, classifier=is_classifier(self.estimator))
        # Indexing turns masks and negative positions into plain ones, and refuses any beyond the rows.
        rows = np.arange(row_count(X))
        return [(rows[train], rows[test]) for train, test in cv.split(X, y, **params)]

    def _run(self, study: Study, grid: list[dict[str, Any]], progress: Progress) -> list[dict[str, Any]]:
        """Return the result of each trial, point by point."""
        checkpoint = None if self.checkpoint is None else Checkpoint(self.checkpoint, study, self.estimator, grid)
        results = {(point, fold): result for point, fold, result in (checkpoint.open() if checkpoint else ())}
        progress.begin(len(results))

        def report(trial: Trial) -> None:
            results[trial.point, trial.fold] = trial.result
            if checkpoint:
                checkpoint.add(trial)
            progress.add(trial)

        shared, alone = plan.plan(study, self.estimator, grid, results)
        if workers := worker_count(self.n_jobs):
            tasks = plan.tasks(shared, workers) + alone
        else:
            threads = self.n_jobs or getattr(last_step(self.estimator), "n_jobs", None)
            # A few odd trials are not worth starting processes for.
            here, tasks = (shared + alone, []) if shared else ([], alone)
            sweeps.run(study, here, threads, report)
        for trials in spread(sweeps.run_task, study, tasks, self.n_jobs, pre_dispatch=self.pre_dispatch):
            for trial in trials:
                report(trial)
        return [results[key] for key in sorted(results)]

    def _record(self, study: Study, grid: list[dict[str, Any]], results: list[dict[str, Any]]) -> None:
        _warn_or_raise_about_fit_failures(results, self.error_score)
        statuses = [result.pop("status") for result in results]
        if early := Counter(status for status in statuses if status not in ("converged", "failed")):
            counts = ", ".join(f"{status}: {count}" for status, count in early.items())
            message = f"{early.total()} of {len(results)} fits terminated early ({counts}), and were scored as they "
            warnings.warn(f"{message}stood. `statuses_` tells which.", ConvergenceWarning, stacklevel=4)
        if callable(self.scoring):
            _insert_error_scores(results, self.error_score)
        self.multimetric_ = isinstance(results[0]["test_scores"], dict)
        if self.multimetric_:
            self._check_refit_for_multimetric(results[0]["test_scores"])
        self.n_splits_ = len(study.splits)
        self.statuses_ = np.reshape(statuses, (len(grid), self.n_splits_))
        self.cv_results_ = self._format_results(grid, self.n_splits_, results)
        self.scorer_ = study.scorer._scorers if isinstance(study.scorer, _MultimetricScorer) else study.scorer

    def _choose_best(self, study: Study) -> None:
        if self.multimetric_ and not self.refit:
            return
        metric = self.refit if self.multimetric_ else "score"
        self.best_index_ = self._select_best_index(self.refit, metric, self.cv_results_)
        self.best_params_ = self.cv_results_["params"][self.best_index_]
        if not callable(self.refit):
            self.best_score_ = self.cv_results_[f"mean_test_{metric}"][self.best_index_]
        if self.refit:
            best, started = clone(self.estimator).set_params(**clone(self.best_params_, safe=False)), perf_counter()
            best.fit(*((study.X,) if study.y is None else (study.X, study.y)), **study.fit_params)
            self.best_estimator_, self.refit_time_ = best, perf_counter() - started
            if hasattr(best, "feature_names_in_"):
                self.feature_names_in_ = best.feature_names_in_
