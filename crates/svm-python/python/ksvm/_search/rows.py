"""The rows that a sweep's kernel matrix covers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.base import clone
from sklearn.utils.validation import _check_method_params

from .._inputs import Indices, as_matrix, column_names, row_count, take_rows
from .plan import weight_parameter
from .trials import Study, last_step


@dataclass
class Rows:
    """What the SVM sees: the search's own rows, or one fold's after the rest of a pipeline."""

    X: Any
    #: Which of the search's rows each is.
    origin: Indices
    #: By fold.
    splits: dict[int, tuple[Indices, Indices]]
    #: The fitted steps before the SVM.
    head: Any = None
    #: The held-out rows as those steps gave them.
    held_out: Any = None
    #: The names of the columns, which stacking loses.
    names: list[str] | None = None

    def of(self, values: Any) -> Any:
        """Arrange a value for each of the search's rows, or None, like these rows."""
        if values is None or self.head is None:
            return values
        return take_rows(values, self.origin)


def rows_for(study: Study, estimator: Any, folds: tuple[int, ...]) -> Rows:
    """Return the rows for an estimator. A pipeline has one fold, and learns from its training rows alone."""
    if last_step(estimator) is estimator or len(estimator.steps) == 1:
        return Rows(study.X, np.arange(row_count(study.X)), {fold: study.splits[fold] for fold in folds})
    (fold,), head = folds, clone(estimator[:-1])
    train, test = study.splits[fold]
    params = {key: value for key, value in study.fit_params.items() if key != weight_parameter(estimator)}
    y = None if study.y is None else take_rows(study.y, train)
    trained = head.fit_transform(take_rows(study.X, train), y, **_check_method_params(study.X, params, train))
    parts = [trained, head.transform(take_rows(study.X, test))]
    places = np.arange(len(train) + len(test))
    split = places[: len(train)], places[len(train) :]
    return Rows(_stack(parts), np.concatenate([train, test]), {fold: split}, head, parts[1], column_names(trained))


def _stack(parts: list[Any]) -> Any:
    if all(type(part) is np.ndarray for part in parts):
        return np.concatenate(parts)
    matrices: list[Any] = [as_matrix(part) for part in parts]
    return sp.vstack(matrices, format="csr") if any(map(sp.issparse, matrices)) else np.vstack(matrices)
