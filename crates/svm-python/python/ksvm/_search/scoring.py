"""Scoring a shared fit.

One of scikit-learn's scorers takes longer than a small fit, and holds the GIL. So the extension computes the common
metrics itself, wherever it would give the same number.
"""

from copy import copy
from typing import Any

from sklearn.metrics._scorer import _MultimetricScorer, _PassthroughScorer, _Scorer
from sklearn.model_selection._validation import _score
from sklearn.utils.validation import _check_method_params

from .._classifiers import SVC, NuSVC
from .._inputs import Floats, Indices, take_rows
from .._regressors import SVR, NuSVR
from .rows import Rows
from .trials import Study, last_step

_OF_CLASSES = ("accuracy", "balanced_accuracy", "f1_macro")
_OF_VALUES = ("r2", "neg_mean_squared_error", "neg_root_mean_squared_error", "neg_mean_absolute_error")


def own_metrics(study: Study, svm: Any, weights: Floats | None) -> list[str] | None:
    """Return the extension's name for each of the scorers, or None if it lacks any. `svm` knows its classes."""
    if set(study.score_params) - {"sample_weight"} or (weights is not None and not (weights > 0).all()):
        return None
    known, scoring = _known(study, svm), study.scoring
    if scoring is None:
        wanted = list(known)[:1] or [""]
    elif isinstance(study.scorer, _MultimetricScorer):
        wanted = [scoring[key] if isinstance(scoring, dict) else key for key in study.scorer._scorers]
    else:
        wanted = [scoring]
    return [known[name] for name in wanted] if all(isinstance(name, str) and name in known for name in wanted) else None


def named(study: Study, values: list[float]) -> float | dict[str, float]:
    """Return the values of `own_metrics` as the scorer would."""
    if isinstance(study.scorer, _MultimetricScorer):
        return dict(zip(study.scorer._scorers, values, strict=True))
    return values[0]


def by_scorer(study: Study, rows: Rows, fold: int, estimator: Any, svm: Any) -> list[Any]:
    """Ask the scorer about the held-out rows, and then perhaps the training rows. `svm` is the fitted last step."""
    whole = svm
    if last_step(estimator) is not estimator:
        whole = copy(estimator)
        whole.steps = [*getattr(rows.head, "steps", ()), (estimator.steps[-1][0], svm)]

    def score(model: Any, chosen: Indices, X: Any = None) -> Any:
        X = take_rows(study.X, chosen) if X is None else X
        y = None if study.y is None else take_rows(study.y, chosen)
        params = _check_method_params(study.X, study.score_params, chosen)
        return _score(model, X, y, study.scorer, params, study.error_score)

    train, test = study.splits[fold]
    is_transformed = rows.head is not None and _reads_only_outputs(study.scorer)
    scores = [score(svm, test, rows.held_out) if is_transformed else score(whole, test)]
    return [*scores, score(whole, train)] if study.return_train_score else scores


def _reads_only_outputs(scorer: Any) -> bool:
    """Whether a scorer cannot tell a pipeline from its last step on transformed rows."""
    scorers = scorer._scorers.values() if isinstance(scorer, _MultimetricScorer) else [scorer]
    return all(type(one) in (_Scorer, _PassthroughScorer) for one in scorers)


def _known(study: Study, svm: Any) -> dict[str, str]:
    """The scorers that the extension can replace, the estimator's own first. A subclass may predict otherwise."""
    # scikit-learn leaves R² of one row undefined.
    if type(svm) in (SVR, NuSVR) and all(len(rows) > 1 for split in study.splits for rows in split):
        return {name: name for name in _OF_VALUES}
    if type(svm) not in (SVC, NuSVC) or svm.break_ties:
        return {}
    known, classes = {name: name for name in _OF_CLASSES}, svm.classes_.tolist()
    if len(classes) == 2:
        known["roc_auc"] = "roc_auc"
        if 1 in classes:
            known["f1"] = ("f1_first", "f1_second")[classes.index(1)]
    return known
