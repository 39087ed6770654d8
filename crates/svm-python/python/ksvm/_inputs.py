"""Users' data as the arrays that the extension reads.

Plain arrays and CSR matrices take a short cut, because scikit-learn's validation costs more than a small
prediction. Everything else goes through that validation, so errors and warnings are the familiar ones.
The extension itself refuses values that are not finite, and names their place.
"""

from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import _safe_indexing, assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
#: Rows of float64: a C-ordered array, or CSR whose indices rise within each row.
Matrix: TypeAlias = "Floats | sp.csr_array[np.float64] | sp.csr_matrix[np.float64]"
#: A `Matrix` as the extension takes and gives it. CSR is its values, indices, offsets and number of columns.
Rows: TypeAlias = Floats | tuple[Floats, NDArray[np.uint32], NDArray[np.uintp], int]
#: The classes with each row's place among them, a regression's values, or nothing.
Targets: TypeAlias = tuple[list[Any], Indices] | Floats | None

_MOST_COLUMNS = 2**32 - 1
#: Up to this many rows, a list or a frame is first tried as a plain array.
_FEW_ROWS = 100
_CSR = (sp.csr_matrix, sp.csr_array)
_NUMBER_KINDS = "fiub"
_CHECKS = {"accept_sparse": "csr", "dtype": np.float64, "order": "C", "ensure_all_finite": False}


def as_matrix(X: Any) -> Matrix:
    """Convert any table of numbers, copying only if its type or layout differs."""
    return _tidy(X if _is_plain(X) else check_array(X, input_name="X", **_CHECKS))


def training_matrix(estimator: Any, X: Any) -> Matrix:
    """Convert as `as_matrix` does, and record the number and names of the features on the estimator."""
    if not _is_plain(X) or hasattr(estimator, "feature_names_in_"):
        matrix = _tidy(check_array(X, input_name="X", estimator=estimator, **_CHECKS))
        validate_data(estimator, X, skip_check_array=True)
        return matrix
    estimator.n_features_in_ = X.shape[1]
    return _tidy(X)


def query_matrix(estimator: Any, X: Any) -> Matrix:
    """Convert as `as_matrix` does, and check the features against those that the estimator recorded."""
    names = getattr(estimator, "feature_names_in_", None)
    if names is None:
        plain: Any = np.asarray(X) if type(X) is list and len(X) <= _FEW_ROWS else X
    else:
        plain = X.to_numpy() if column_names(X) == names.tolist() and _is_short_frame(X) else None
    if not _is_plain(plain) or plain.shape[1] != estimator.n_features_in_:
        plain = validate_data(estimator, X, reset=False, **_CHECKS)
    return _tidy(plain)


def _is_short_frame(X: Any) -> bool:
    return hasattr(X, "to_numpy") and len(X) <= _FEW_ROWS


def _is_plain(X: Any) -> bool:
    return (type(X) is np.ndarray or type(X) in _CSR) and X.ndim == 2 and X.dtype.kind in _NUMBER_KINDS and all(X.shape)


def _tidy(X: Any) -> Matrix:
    if isinstance(X, np.ndarray):
        return as_floats(X)
    matrix: Any = X.astype(np.float64, copy=False)
    if not matrix.has_canonical_format:
        matrix = matrix.copy() if matrix is X else matrix
        matrix.sum_duplicates()
    return matrix


def as_rows(matrix: Matrix) -> Rows:
    """Take a matrix apart for the extension. Values and 32-bit indices are shared, not copied."""
    if isinstance(matrix, np.ndarray):
        return aligned(matrix)
    if (columns := matrix.shape[1]) > _MOST_COLUMNS:
        raise ValueError(f"X has {columns} features; the limit is {_MOST_COLUMNS}.")
    stored = matrix.indptr[-1]
    indices: NDArray[Any] = aligned(np.ascontiguousarray(matrix.indices[:stored]))
    if indices.dtype != np.int32:
        if ((indices < 0) | (indices >= columns)).any():
            raise ValueError(f"X has {columns} features, but indices from {indices.min()} to {indices.max()}.")
        indices = indices.astype(np.uint32)
    return as_floats(matrix.data[:stored]), indices.view(np.uint32), matrix.indptr.astype(np.uintp), columns


def from_rows(rows: Rows) -> Matrix:
    """Reverse `as_rows`."""
    if isinstance(rows, np.ndarray):
        return rows
    values, indices, offsets, columns = rows
    index = np.int32 if max(columns, len(values)) < 2**31 else np.int64
    return sp.csr_array((values, indices.astype(index), offsets.astype(index)), shape=(len(offsets) - 1, columns))


def column_names(X: Any) -> list[str] | None:
    """Return the names of a frame's columns, if they are all strings."""
    names = list(getattr(X, "columns", ()))
    return names if names and all(isinstance(name, str) for name in names) else None


def as_floats(values: ArrayLike) -> Floats:
    """Return the values as aligned, C-ordered float64."""
    return aligned(np.asarray(values, dtype=np.float64, order="C"))


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """Copy an array that Rust may not read in place, such as one that lies in a network's buffer."""
    return array if array.flags.aligned else array.copy()


def as_objects(X: Any) -> Any:
    """Return the input of a callable kernel, which may hold anything, in a form whose rows can be picked."""
    if hasattr(X, "tocsr"):
        return X.tocsr()
    if isinstance(X, str | bytes) or not hasattr(X, "__len__"):
        raise TypeError(f"Expected a sequence of samples for the kernel function, got {type(X).__name__}.")
    if len(X) == 0:
        raise ValueError("Found 0 samples while a minimum of 1 is required.")
    return X


def row_count(X: Any) -> int:
    """Count the rows of a matrix, a frame or a sequence."""
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def take_rows(X: Any, rows: Indices) -> Any:
    """Pick rows by position, keeping the container's type."""
    return X[rows] if isinstance(X, np.ndarray) else _safe_indexing(X, rows)


def as_labels(estimator: object, y: Any, rows: int) -> tuple[NDArray[Any], Indices]:
    """Return the sorted classes, and each row's place among them."""
    y = _as_column(estimator, y, rows)
    classes = np.unique(y) if y.dtype.kind in _NUMBER_KINDS else None
    # With many classes for its rows, `y` may be meant for regression: scikit-learn then warns.
    if classes is None or 2 * len(classes) > rows or not _are_whole(classes):
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        classes = np.unique(y)
    if len(classes) < 2:
        raise ValueError(f"The number of classes has to be greater than one; got {len(classes)} class")
    return classes, classes.searchsorted(y)


def _are_whole(numbers: NDArray[Any]) -> bool:
    return numbers.dtype.kind != "f" or all(number.is_integer() for number in numbers.tolist())


def as_targets(estimator: object, y: Any, rows: int) -> Floats:
    """Return a regression's targets."""
    y = _as_column(estimator, y, rows)
    if y.dtype.kind not in _NUMBER_KINDS or not np.isfinite(y).all():
        y = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y", estimator=estimator)
    return as_floats(y)


def _as_column(estimator: object, y: Any, rows: int) -> NDArray[Any]:
    if y is None:
        raise ValueError(
            f"This {type(estimator).__name__} estimator requires y to be passed, but the target y is None."
        )
    column: NDArray[Any] = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if len(column) != rows:
        raise ValueError(f"Found input variables with inconsistent numbers of samples: [{rows}, {len(column)}]")
    return column


def as_weights(sample_weight: ArrayLike | None, rows: int) -> Floats | None:
    """Return one weight for each row, or None for equal weights. The extension checks the values."""
    if sample_weight is None:
        return None
    weights = as_floats(sample_weight)
    if weights.shape == (0,):
        return None
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight and X have incompatible shapes: {weights.shape} for {rows} rows.")
    if not weights.any():
        raise ValueError("Every sample weight is zero; at least one must be positive.")
    return weights
