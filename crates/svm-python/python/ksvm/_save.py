"""Writing model files."""

import json
from os import PathLike
from typing import Any

import numpy as np

from ._fitted import Fitted
from ._readers import Features, Indexed, KernelValues, Objects, Table

#: The key, among a model file's notes, of what only Python needs: the parameters and the labels' type.
NOTE = "python"


def save(estimator: Any, fitted: Fitted, path: str | PathLike[str], format: str, zero_based: bool | None) -> None:
    """See `BaseSVM.save`."""
    if isinstance(fitted.reader, Objects):
        raise ValueError("A model file cannot hold a callable kernel and its samples. Use pickle, or ksvm.kernels.")
    if format == "libsvm":
        fitted.model.save_libsvm(path, _first_index(fitted, zero_based), isinstance(fitted.reader, Table))
    elif format != "ksvm":
        raise ValueError(f"format must be 'ksvm' or 'libsvm', not {format!r}.")
    elif zero_based is not None:
        raise ValueError("zero_based is only for format='libsvm'.")
    elif isinstance(fitted.reader, Features | KernelValues):
        is_named = isinstance(fitted.reader, Features) and fitted.model.columns() is None
        names = getattr(estimator, "feature_names_in_", None) if is_named else None
        fitted.model.save(path, {NOTE: _note(estimator)}, None if names is None else list(names), fitted.label_name)
    else:
        fitted.model.save(path, {}, None, None)


def _first_index(fitted: Fitted, zero_based: bool | None) -> int:
    if isinstance(fitted.reader, Indexed):
        return 0  # the indices are those of the file that it came from
    _, uses_first_column = fitted.model.extent() or (0, False)
    if zero_based is None and uses_first_column and isinstance(fitted.reader, Features):
        raise ValueError(
            "Say how the data files number their features: zero_based=False if from 1, as LIBSVM's usually do, "
            "or zero_based=True if from 0, as dump_svmlight_file's do."
        )
    return int(zero_based is False)


def _note(estimator: Any) -> str:
    values = {name: getattr(estimator, name) for name in estimator._checked if name != "n_jobs"}
    values = {name: value.item() if isinstance(value, np.generic) else value for name, value in values.items()}
    note: dict[str, Any] = {
        "parameters": {name: value for name, value in values.items() if isinstance(value, str | int | float)},
        "formula": getattr(estimator.kernel, "formula", None),
    }
    if hasattr(estimator, "classes_") and estimator.classes_.dtype.kind in "biufUO":
        note["labels"] = estimator.classes_.dtype.name if estimator.classes_.dtype.kind != "U" else "str"
    return json.dumps(note)
