"""Reading model files."""

import json
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._classifiers import SVC, BaseSVC, NuSVC
from ._fitted import Fitted, Reordered
from ._functions import Functions, bind
from ._kernel import Kernel
from ._one_class import OneClassSVM
from ._readers import Features, Indexed, KernelValues, Reader, Table
from ._regressors import SVR, NuSVR
from ._save import NOTE

_ESTIMATORS = {estimator._kind: estimator for estimator in (SVC, NuSVC, SVR, NuSVR, OneClassSVM)}


def load(path: str | PathLike[str], *, zero_based: bool | None = None, functions: Functions | None = None) -> Any:
    """Read a model file, ours or LIBSVM's, as a fitted estimator of the matching class. No code in it is run.

    Parameters
    ----------
    path : str or path
    zero_based : bool, optional
        For a model trained on a LIBSVM data file: whether column 0 of your data will hold the file's index 0 or
        its index 1. Without it, data that could be either is refused.
    functions : mapping, optional
        The Python functions that the kernel's formula names as `custom("name")`.
    """
    bound = bind(functions or {})
    model = _native.Model.load(path, bound)
    note = json.loads(model.notes().get(NOTE, "{}"))
    width, _ = model.extent() or (0, False)
    for function in bound.values():
        function.width = width

    estimator = _ESTIMATORS[model.kind()]()
    reader = _reader(model, zero_based, from_python=bool(note))
    sparse = isinstance(model.support_vectors(), tuple)
    estimator._fitted = Fitted(model, reader, bound, sparse=sparse)
    if isinstance(estimator, BaseSVC):
        classes = _classes(model, note.get("labels"))
        order = np.argsort(classes.astype(str) if len(set(map(type, classes))) > 1 else classes)
        estimator.classes_ = classes[order]
        if (order != np.arange(len(order))).any():
            estimator._fitted = Reordered(model, reader, bound, sparse=sparse)
            estimator._fitted.sort_classes(order)
    estimator.set_params(**_parameters(estimator, model, note, functions))
    _record_features(estimator, model, width - reader.first_column)
    estimator.fit_status_ = int(model.status() != "converged")
    return estimator


def _reader(model: _native.Model, zero_based: bool | None, *, from_python: bool) -> Reader:
    if (extent := model.extent()) is None:
        return KernelValues()
    if from_python or model.columns() is not None:
        if zero_based is False:
            raise ValueError("zero_based=False is only for a model that was trained on a LIBSVM data file.")
        return Features() if from_python else Table()
    width, uses_index_0 = extent
    if uses_index_0 and zero_based is False:
        raise ValueError("zero_based=False leaves no column for index 0, which this model uses.")
    return Indexed(width, True if uses_index_0 else zero_based)


def _classes(model: _native.Model, dtype: str | None) -> NDArray[Any]:
    classes = model.classes()
    mixed = len({isinstance(label, str) for label in classes}) > 1
    return np.array(classes, dtype=dtype or (object if mixed else None))


def _parameters(
    estimator: Any, model: _native.Model, note: dict[str, Any], functions: Functions | None
) -> dict[str, Any]:
    """Return what the model tells of its parameters, and over that what Python noted when it saved."""
    formula, record = note.get("formula") or model.formula(), model.report()
    parameters: dict[str, Any] = {} if record is None else dict(record["parameters"])
    parameters["kernel"] = (
        "precomputed" if formula is None else formula if formula == "linear" else Kernel(formula, functions)
    )
    if isinstance(estimator, BaseSVC):
        parameters["probability"] = model.has_probabilities()
        if record is not None:
            weights = zip(estimator.classes_.tolist(), estimator.class_weight_.tolist(), strict=True)
            parameters["class_weight"] = {label: weight for label, weight in weights if weight != 1} or None
    return parameters | dict(note.get("parameters", {}))


def _record_features(estimator: Any, model: _native.Model, width: int) -> None:
    record, names = model.report(), model.columns()
    if names is not None:
        estimator.feature_names_in_ = np.array(names, dtype=object)
        estimator.n_features_in_ = len(names)
    elif model.formula() is not None:
        estimator.n_features_in_ = width
    elif record is not None:
        estimator.n_features_in_ = record["rows"]
    if record is not None:
        estimator.shape_fit_ = (record["rows"], estimator.n_features_in_)
