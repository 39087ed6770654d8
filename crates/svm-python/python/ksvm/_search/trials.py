"""A trial is one point of the grid on one fold."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.model_selection._validation import _fit_and_score
from sklearn.pipeline import Pipeline

from .._inputs import Indices


class Trial(NamedTuple):
    point: int
    fold: int
    #: The scores, times and error as scikit-learn's searches record them, and the fit's "status".
    result: dict[str, Any]


@dataclass
class Study:
    """What all trials of a search have in common."""

    X: Any
    y: Any
    #: The training rows and the held-out rows of each fold.
    splits: list[tuple[Indices, Indices]]
    fit_params: dict[str, Any]
    score_params: dict[str, Any]
    #: The search's parameter, and the function that scikit-learn made of it.
    scoring: Any
    scorer: Any
    error_score: float | str
    return_train_score: bool

    def fit_alone(self, estimator: Any, fold: int) -> dict[str, Any]:
        """Return the result of a trial that shares nothing, just as `GridSearchCV` would."""
        train, test = self.splits[fold]
        result: dict[str, Any] = _fit_and_score(
            clone(estimator),
            self.X,
            self.y,
            scorer=self.scorer,
            train=train,
            test=test,
            verbose=0,
            parameters=None,
            fit_params=self.fit_params,
            score_params=self.score_params,
            return_train_score=self.return_train_score,
            return_times=True,
            return_estimator=True,
            error_score=self.error_score,
        )
        report = getattr(last_step(result.pop("estimator")), "fit_report_", None)
        return result | {"status": "failed" if result["fit_error"] else getattr(report, "status", "converged")}


def last_step(estimator: Any) -> Any:
    """Return the end of a pipeline, or else the estimator itself."""
    return estimator.steps[-1][1] if type(estimator) is Pipeline and estimator.steps else estimator
