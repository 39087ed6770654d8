"""A fitted model in scikit-learn's layout and signs. Each attribute is made when it is first asked for."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn import get_config

from . import _native
from ._functions import Function
from ._inputs import Floats, Matrix, Rows, from_rows
from ._readers import Reader
from ._report import FitReport


class Fitted:
    """The extension's model, with what Python must remember beside it."""

    def __init__(
        self,
        model: _native.Model,
        reader: Reader,
        functions: dict[str, Function],
        *,
        sparse: bool,
        label_name: str | None = None,
    ) -> None:
        self.model, self.reader, self.functions, self.label_name = model, reader, functions, label_name
        #: The type of sparse attributes, or None if they are dense.
        self.csr: Any = None
        if sparse:
            self.csr = sp.csr_array if get_config()["sparse_interface"] == "sparray" else sp.csr_matrix

    def __getstate__(self) -> dict[str, Any]:
        kept = {key: value for key, value in vars(self).items() if not hasattr(type(self), key)}
        return kept | {"model": self.model.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, model=_native.Model.from_bytes(state["model"], state["functions"]))

    def predict(self, estimator: Any, output: str, X: Any) -> NDArray[Any]:
        """Return "classes", "scores", "ovr" or "probabilities", flat, and with LIBSVM's signs."""
        try:
            return self.reader.predict(estimator, self.model, output, X)
        except BaseException:
            if self.functions:
                # The model keeps g of its support vectors from the first call, even from a g that was cut short.
                self.model = _native.Model.from_bytes(self.model.to_bytes(), self.functions)
            raise

    @cached_property
    def support(self) -> NDArray[np.int32]:
        return self._by_vector(self.model.support()).astype(np.int32)

    @cached_property
    def n_support(self) -> NDArray[np.int32]:
        return self._by_class(self.model.class_sizes()).astype(np.int32)

    @cached_property
    def support_vectors(self) -> Matrix:
        vectors = self.model.support_vectors()
        return np.empty((0, 0)) if vectors is None else self._layout(self._by_vector(self._features(vectors)))

    @cached_property
    def dual_coef(self) -> Matrix:
        coefficients = self._sign * self._coefficients()
        if self.csr is None:
            return coefficients
        # Zeros are stored too, as in scikit-learn, whose users read `dual_coef_.data`.
        rows, columns = coefficients.shape
        parts = coefficients.ravel(), np.tile(np.arange(columns), rows), columns * np.arange(rows + 1)
        return self._layout(sp.csr_array(parts, shape=(rows, columns)))

    @cached_property
    def intercept(self) -> Floats:
        return self._sign * self._by_pair(self.model.biases(), signed=True)

    @cached_property
    def coef(self) -> Matrix:
        if self.model.formula() != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = self._layout(self._sign * self._by_pair(self._features(self.model.linear_weights()), signed=True))
        (weights if isinstance(weights, np.ndarray) else weights.data).flags.writeable = False
        return weights

    @cached_property
    def sigmoids(self) -> tuple[Floats, Floats]:
        slopes, offsets = np.reshape(self.model.sigmoids(), (-1, 2)).T.copy()
        return (self._by_pair(slopes), self._by_pair(offsets, signed=True)) if len(slopes) else (slopes, offsets)

    @cached_property
    def n_iter(self) -> NDArray[np.int32]:
        return self._by_pair(self._record["iterations"]).clip(max=2**31 - 1).astype(np.int32)

    @cached_property
    def class_weight(self) -> Floats:
        return self._by_class(self._record["class_weights"])

    @cached_property
    def report(self) -> FitReport:
        return FitReport(
            status=self.model.status(),
            iterations=int(self._record["iterations"].sum()),
            objective=float(self._record["objective"].sum()),
            duality_gap=float(self._record["duality_gap"].sum()),
            violation=float(self._record["violation"].max(initial=0)),
            support_vectors=len(self.support),
            kernel=self.model.formula(),
            proven_psd=self._record["proven_psd"],
        )

    @cached_property
    def _record(self) -> "_native.Report":
        if (record := self.model.report()) is None:
            raise AttributeError("A LIBSVM file does not record how its model was fitted.")
        return record

    @property
    def _sign(self) -> float:
        """With two classes, scikit-learn's score is positive for the second."""
        return -1.0 if len(self.n_support) == 2 else 1.0

    def _features(self, rows: Rows) -> Matrix:
        return from_rows(rows)[:, 1:] if self.reader.first_column else from_rows(rows)

    def _layout(self, matrix: Matrix) -> Matrix:
        return matrix if self.csr is None else self.csr(matrix)

    # A model whose classes are in another order overrides the rest.

    def _coefficients(self) -> Floats:
        rows = 1 if len(self.model.biases()) == 1 else len(self.n_support) - 1
        return self.model.coefficients().reshape(rows, len(self.support))

    def _by_vector(self, values: Any) -> Any:
        return values

    def _by_class(self, values: Any) -> Any:
        return values

    def _by_pair(self, values: Any, *, signed: bool = False) -> Any:
        return values


class Reordered(Fitted):
    """A loaded model whose classes are not sorted, shown as if they were.

    The model itself keeps its order, because a tied vote goes to its earliest class.
    """

    def sort_classes(self, order: NDArray[np.intp]) -> None:
        """Say which of the model's classes each sorted class is."""
        count = len(order)
        first, second = (order[side] for side in np.triu_indices(count, 1))
        low, high = np.minimum(first, second), np.maximum(first, second)
        self.order, self.rank = order, np.argsort(order)
        self.pairs = low * count - low * (low + 1) // 2 + high - low - 1
        self.signs = np.where(first < second, 1.0, -1.0)
        self.owners = np.repeat(np.arange(count), self.model.class_sizes())
        self.vectors = np.argsort(self.rank[self.owners], kind="stable")

    def predict(self, estimator: Any, output: str, X: Any) -> NDArray[Any]:
        values = super().predict(estimator, output, X)
        if output == "classes":
            return self.rank[values]
        if output == "scores":
            return np.ravel(values.reshape(-1, len(self.pairs))[:, self.pairs] * self.signs)
        return np.ravel(values.reshape(-1, len(self.order))[:, self.order])

    def _coefficients(self) -> Floats:
        # A vector has a row of coefficients for each class but its own, in the classes' order.
        owners = self.owners[self.vectors]
        rows = np.arange(len(self.order) - 1)[:, None]
        sorted_rivals = rows + (rows >= self.rank[owners])
        rivals = self.order[sorted_rivals]
        values = super()._coefficients()[rivals - (rivals > owners), self.vectors]
        return np.where((rivals > owners) == (sorted_rivals > self.rank[owners]), values, -values)

    def _by_vector(self, values: Any) -> Any:
        return values[self.vectors]

    def _by_class(self, values: Any) -> Any:
        return values[self.order]

    def _by_pair(self, values: Any, *, signed: bool = False) -> Any:
        return sp.diags_array(self.signs) @ values[self.pairs] if signed else values[self.pairs]
