"""How a fitted model reads the samples that it is asked about."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.utils import _safe_indexing, assert_all_finite

from . import _native
from ._inputs import (
    Floats,
    Indices,
    Rows,
    as_floats,
    as_matrix,
    as_objects,
    as_rows,
    column_names,
    query_matrix,
    row_count,
    take_rows,
)

#: The most kernel values that a callable is asked for at once, outside the solver.
_BLOCK_VALUES = 1 << 22


class Reader:
    """Turns samples into rows for the model."""

    #: The model's column that holds the samples' first feature.
    first_column = 0

    def predict(self, estimator: Any, model: _native.Model, output: str, X: Any) -> NDArray[Any]:
        """Return one kind of output for all samples, flat."""
        return model.predict(output, self.rows(estimator, model, X), False, estimator.n_jobs)

    def rows(self, estimator: Any, model: _native.Model, X: Any) -> Rows:
        raise NotImplementedError


class Features(Reader):
    """Numbers, with the columns that the estimator recorded."""

    def rows(self, estimator: Any, model: _native.Model, X: Any) -> Rows:
        return as_rows(query_matrix(estimator, X))


class KernelValues(Reader):
    """Kernel values against all training rows."""

    def rows(self, estimator: Any, model: _native.Model, X: Any) -> Rows:
        if sp.issparse(X):
            raise ValueError("Sparse precomputed kernels are not supported.")
        matrix = as_matrix(X)
        rows, found = matrix.shape
        if found != (needed := getattr(estimator, "n_features_in_", found)) and column_names(X) is None:
            assert_all_finite(matrix, input_name="X")
            raise ValueError(
                f"X has {found} features, but {type(estimator).__name__} is expecting {needed} features as input: "
                f"a precomputed kernel is test rows x training rows, {rows} x {needed}, but got {rows} x {found}."
            )
        return as_rows(matrix if type(X) is np.ndarray else query_matrix(estimator, X))


@dataclass
class Objects(Reader):
    """Anything that a callable kernel can compare with the support vectors."""

    kernel: Callable[[Any, Any], Any]
    support: Any

    def predict(self, estimator: Any, model: _native.Model, output: str, X: Any) -> NDArray[Any]:
        X = as_objects(X)
        count, vectors = row_count(X), row_count(self.support)
        results = []
        for rows in row_chunks(count, vectors):
            samples = X if len(rows) == count else take_rows(X, rows)
            block = kernel_block(self.kernel, samples, self.support) if vectors else np.empty((len(rows), 0))
            results.append(model.predict(output, block, True, estimator.n_jobs))
        return np.concatenate(results)


def row_chunks(rows: int, columns: int) -> list[Indices]:
    """Cut the rows of a kernel matrix into runs that a callable can be asked for at once."""
    return np.array_split(np.arange(rows), min(-(-rows * max(columns, 1) // _BLOCK_VALUES), rows))


def kernel_block(kernel: Callable[[Any, Any], Any], A: Any, B: Any) -> Floats:
    """Call a user's kernel, and check what it returns."""
    values = kernel(A, B)
    block = as_floats(_densified(values))
    if block.shape != (shape := (row_count(A), row_count(B))):
        raise ValueError(f"The kernel function must return a matrix of shape {shape}, but returned {block.shape}.")
    if not np.isfinite(block).all():
        raise ValueError("The kernel function returned NaN or infinity.")
    return block


@dataclass
class Indexed(Reader):
    """Numbers, for a model that knows its features only by their indices in a LIBSVM file.

    Such a file usually counts from 1, and scikit-learn then shifts it to 0 without saying so. Unless the user
    tells which is meant, only data that cannot have been shifted is accepted.
    """

    width: int
    #: None while it is in doubt.
    zero_based: bool | None

    def __post_init__(self) -> None:
        self.first_column = int(self.zero_based is False)

    def rows(self, estimator: Any, model: _native.Model, X: Any) -> Rows:
        matrix = as_matrix(X)
        found, needed = matrix.shape[1], self.width - self.first_column
        if self.zero_based is None and (found != needed or _densified(matrix[:, :1]).any()):
            raise ValueError(
                f"The model's features have indices from 1 to {needed - 1}, and X has {found} columns. Call ksvm.load "
                "with zero_based=False if column 0 holds index 1, or with zero_based=True if it holds index 0."
            )
        if isinstance(matrix, np.ndarray):
            if found < needed:
                raise ValueError(f"X has {found} features, but the model uses {needed}.")
            return as_rows(np.pad(matrix, ((0, 0), (1, 0))) if self.first_column else matrix)
        values, indices, offsets, columns = as_rows(matrix)
        return values, indices + np.uint32(self.first_column), offsets, columns + self.first_column


class Table(Reader):
    """A frame with text and missing cells, for a model that the command trained on a table."""

    def rows(self, estimator: Any, model: _native.Model, X: Any) -> Rows:
        X = _densified(X) if hasattr(X, "shape") else np.array(X, dtype=object)
        if len(X.shape) != 2 or X.shape[0] == 0:
            raise ValueError(f"Expected a table with at least one row, got shape {X.shape}.")

        def column(position: int, holds_numbers: bool) -> Floats | list[float | str]:
            cells = np.asarray(_safe_indexing(X, position, axis=1))
            if cells.dtype.kind in ("fiub" if holds_numbers else "f"):
                return as_floats(cells)
            return [_cell(value, holds_numbers) for value in cells.tolist()]

        rows, unseen = model.encode(column_names(X) or X.shape[1], X.shape[0], column)
        if unseen:
            warnings.warn(f"Columns {unseen} hold categories that training never saw.", UserWarning, stacklevel=5)
        return rows


def _densified(X: Any) -> Any:
    return X.toarray() if hasattr(X, "toarray") else X


def _cell(value: Any, holds_numbers: bool) -> float | str:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return np.nan
    return float(value) if isinstance(value, Real if holds_numbers else float) else str(value)
