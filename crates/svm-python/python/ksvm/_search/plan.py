"""Which trials can share kernel work, and how they are cut into tasks."""

from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
from sklearn import get_config
from sklearn.base import clone, is_classifier

from .._base import BaseSVM
from .._cluster import TASKS_PER_WORKER
from .._functions import bind
from .._kernel import Kernel, gives_matrix
from .._one_class import OneClassSVM
from .._parameters import check_parameters
from .._training import native_kernel
from .trials import Study, last_step

_OF_FORMULATION = ("C", "nu", "epsilon")
_OF_KERNEL = ("kernel", "gamma", "degree", "coef0")


class KernelKey(NamedTuple):
    """Equal for points with the same kernel."""

    formula: str | None = None
    #: The `id` of each of its Python functions.
    functions: tuple[int, ...] = ()
    #: Whether gamma is "auto", whose value the formula does not show yet.
    is_auto: bool = False
    #: Whether the training rows settle a width.
    is_open: bool = False


@dataclass
class Point:
    """A point of the grid."""

    index: int
    #: Unfitted, with the point's parameters.
    estimator: Any
    kernel: KernelKey | None


@dataclass
class Sweep:
    """Points that differ only in their kernels and in C, nu and epsilon, on some folds."""

    points: list[Point]
    folds: tuple[int, ...]
    #: Equal for sweeps whose pipelines transform the rows alike.
    head: Hashable = ()
    #: If not, each trial is fitted alone.
    shares: bool = True


def plan(
    study: Study, estimator: Any, grid: list[dict[str, Any]], done: Container[tuple[int, int]]
) -> tuple[list[Sweep], list[Sweep]]:
    """Return the sweeps that share, and one sweep for each trial that cannot, leaving out the trials `done`."""
    shared: dict[Hashable, Sweep] = {}
    alone: list[Sweep] = []
    whole_folds = _folds_with_all_classes(study) if is_classifier(estimator) else range(len(study.splits))
    for index, parameters in enumerate(grid):
        configured = clone(estimator).set_params(**clone(parameters, safe=False))
        svm = last_step(configured)
        kernel = _kernel(svm) if _can_share(study, configured) else None
        point = Point(index, configured, kernel)
        folds = [fold for fold in range(len(study.splits)) if (index, fold) not in done]
        sharing = tuple(fold for fold in folds if kernel and fold in whole_folds)
        alone += [Sweep([point], (fold,), shares=False) for fold in folds if fold not in sharing]
        if kernel and sharing:
            head, settings = _keys(configured, parameters)
            differs_by_fold = kernel.is_open or svm is not configured
            for together in [(fold,) for fold in sharing] if differs_by_fold else [sharing]:
                shared.setdefault((head, settings, together), Sweep([], together, head)).points.append(point)
    return list(shared.values()), alone


def tasks(sweeps: list[Sweep], workers: int) -> list[Sweep]:
    """Cut sweeps until all workers have some: first by kernel, which loses no kernel work, and only then by fold."""
    if len(sweeps) < TASKS_PER_WORKER * workers:
        sweeps = [replace(sweep, points=points) for sweep in sweeps for points in _by_kernel(sweep.points)]
    if len(sweeps) < workers:
        sweeps = [replace(sweep, folds=(fold,)) for sweep in sweeps for fold in sweep.folds]
    return sweeps


def weight_parameter(estimator: Any) -> str:
    """Return the name under which `fit` takes the SVM's own weights."""
    return "sample_weight" if last_step(estimator) is estimator else f"{estimator.steps[-1][0]}__sample_weight"


def _by_kernel(points: list[Point]) -> Iterable[list[Point]]:
    groups: dict[Hashable, list[Point]] = {}
    for point in points:
        groups.setdefault(point.kernel, []).append(point)
    return groups.values()


def _keys(estimator: Any, parameters: dict[str, Any]) -> tuple[Hashable, Hashable]:
    """Return a key for the pipeline's head, and one for the SVM's parameters that cannot vary within a sweep."""
    svm = last_step(estimator)
    prefix = "" if svm is estimator else f"{estimator.steps[-1][0]}__"
    may_vary = _OF_FORMULATION if gives_matrix(svm.kernel) else _OF_FORMULATION + _OF_KERNEL
    head: list[Any] = []
    settings: list[Any] = []
    for name, value in parameters.items():
        # The grid keeps its values alive, so no two of them have one `id`.
        key = name, type(value), value if isinstance(value, str | Number) else id(value)
        if not f"{name}__".startswith(prefix):
            head.append(key)
        elif name.removeprefix(prefix).partition("__")[0] not in may_vary:
            settings.append(key)
    return tuple(head), tuple(settings)


def _can_share(study: Study, estimator: Any) -> bool:
    """Whether the estimator ends in one of ours, whose `fit` would get nothing but the usual arguments."""
    svm = last_step(estimator)
    if not isinstance(svm, BaseSVM) or type(svm).fit not in (BaseSVM.fit, OneClassSVM.fit):
        return False
    given = [name for name, value in study.fit_params.items() if value is not None]
    if svm is estimator:
        return set(given) <= {"sample_weight"}
    if estimator.transform_input is not None or svm.kernel == "precomputed":
        return False
    if given and get_config()["enable_metadata_routing"]:
        return False
    head = tuple(f"{name}__" for name, _ in estimator.steps[:-1])
    return all(name.startswith(head) or name == weight_parameter(estimator) for name in given)


def _kernel(svm: Any) -> KernelKey | None:
    """Return None if `fit` would refuse a parameter."""
    functions = svm.kernel.functions if isinstance(svm.kernel, Kernel) else {}
    try:
        check_parameters(svm, svm._checked)
        if gives_matrix(svm.kernel):
            return KernelKey()
        kernel = native_kernel(svm, 1, bind(functions))
    except ValueError:
        return None
    is_open = any(value is None for _, value in kernel.parameters())
    return KernelKey(str(kernel), tuple(map(id, functions.values())), svm.gamma == "auto", is_open)


def _folds_with_all_classes(study: Study) -> Container[int]:
    """A fold that trains on fewer classes has other outputs than a share of the whole would."""
    try:
        classes, places = np.unique(np.ravel(study.y), return_inverse=True)
        return {fold for fold, (train, _) in enumerate(study.splits) if len(np.unique(places[train])) == len(classes)}
    except (TypeError, IndexError):
        return ()
