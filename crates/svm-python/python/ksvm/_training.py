"""An estimator's `kernel` with its training samples: a formula on features, a matrix, or a callable on anything."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.utils import assert_all_finite

from . import _native
from ._functions import Function, bind
from ._inputs import Floats, Indices, Matrix, Targets, as_objects, as_rows, row_count, take_rows, training_matrix
from ._kernel import Kernel
from ._pairs import ManyClasses, should_spread
from ._parameters import Settings, invalid_parameter
from ._readers import Features, KernelValues, Objects, Reader, kernel_block, row_chunks


@dataclass(slots=True)
class MatrixSamples:
    """Rows of features or, with no kernel, of kernel values."""

    X: Matrix
    kernel: _native.Kernel | None
    functions: dict[str, Function]

    def fit(self, settings: Settings, targets: Targets, weights: Floats | None) -> _native.Model:
        if isinstance(targets, tuple) and should_spread(settings, len(targets[0])):
            formula = None if self.kernel is None else str(self.kernel)
            return ManyClasses(settings, formula, self.functions, self.X, targets, weights).fit()
        return _native.fit((settings, self.kernel, as_rows(self.X), targets, weights))

    def reader(self, model: _native.Model) -> Reader:
        return KernelValues() if self.kernel is None else Features()

    def matrix(self, megabytes: float) -> Matrix:
        return self.X


@dataclass(slots=True)
class ObjectSamples:
    """Any objects, and a function that gives blocks of their kernel matrix."""

    X: Any
    kernel: Any
    functions: dict[str, Function]

    def fit(self, settings: Settings, targets: Targets, weights: Floats | None) -> _native.Model:
        def block(rows: Indices, columns: Indices) -> Floats:
            return kernel_block(self.kernel, take_rows(self.X, rows), take_rows(self.X, columns))

        return _native.fit_blocks(settings, block, row_count(self.X), targets, weights)

    def reader(self, model: _native.Model) -> Reader:
        return Objects(self.kernel, take_rows(self.X, model.support()))

    def matrix(self, megabytes: float) -> Matrix:
        """Return all kernel values, if they fit in so many megabytes."""
        count = row_count(self.X)
        if 8 * count**2 > megabytes * 2**20:
            raise MemoryError(f"The kernel matrix of {count} samples exceeds {megabytes} MB.")
        matrix = np.empty((count, count))
        for rows in row_chunks(count, count):
            matrix[rows] = kernel_block(self.kernel, take_rows(self.X, rows), self.X)
        return matrix


def training_samples(estimator: Any, X: Any) -> MatrixSamples | ObjectSamples:
    """Convert X as the estimator's kernel needs it, and record its features on the estimator."""
    kernel = estimator.kernel
    if not isinstance(kernel, str | Kernel):
        for stale in ("n_features_in_", "feature_names_in_"):
            vars(estimator).pop(stale, None)
        return ObjectSamples(as_objects(X), kernel, {})
    if kernel == "precomputed":
        if sp.issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported.")
        matrix = training_matrix(estimator, X)
        if matrix.shape[0] != matrix.shape[1]:
            assert_all_finite(matrix, input_name="X")
            shape = "x".join(map(str, matrix.shape))
            raise ValueError(f"Precomputed matrix must be a square matrix. Input is a {shape} matrix.")
        return MatrixSamples(matrix, None, {})
    matrix = training_matrix(estimator, X)
    functions = bind(kernel.functions, matrix.shape[1]) if isinstance(kernel, Kernel) else {}
    return MatrixSamples(matrix, native_kernel(estimator, matrix.shape[1], functions), functions)


def native_kernel(estimator: Any, width: int, functions: dict[str, Function]) -> _native.Kernel:
    """Join `kernel`, `gamma`, `degree` and `coef0` into one kernel, for data with `width` features."""
    gamma = 1 / width if estimator.gamma == "auto" else estimator.gamma
    try:
        kernel = _native.Kernel(_formula(estimator, gamma), functions)
        if gamma != "scale":
            for name, value in kernel.parameters():
                kernel = kernel.with_parameter(name, gamma) if value is None else kernel
    except ValueError as error:
        complaint = f"must be 'precomputed', a callable or a valid formula. Got {estimator.kernel!r} instead: {error}"
        raise invalid_parameter(estimator, "kernel", complaint) from None
    names = getattr(estimator, "feature_names_in_", None)
    return kernel if names is None else kernel.with_named_columns(names.tolist())


def _formula(estimator: Any, gamma: float | str) -> str:
    name = estimator.kernel
    if isinstance(name, Kernel):
        return name.formula
    # scikit-learn allows these. A constant kernel's value does not change any score.
    if (name in ("rbf", "poly", "sigmoid") and gamma == 0) or (name == "poly" and estimator.degree == 0):
        return "constant(1)"
    if name == "poly":
        return f"poly(degree={int(estimator.degree)}, gamma=scale, coef0={float(estimator.coef0)})"
    if name == "sigmoid":
        return f"sigmoid(coef0={float(estimator.coef0)})"
    return f"chi2(gamma={float(gamma)})" if name == "chi2" and gamma != "scale" else str(name)
