"""A kernel as a Python object: a formula, and the functions that it names."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from . import _native
from ._functions import Functions, bind, merge, name_of, quote
from ._inputs import Floats, Indices, as_matrix, as_rows, column_names


class Witness(NamedTuple):
    """Rows of the data and a unit vector v such that vᵀKv, the `value`, is negative on them."""

    rows: Indices
    vector: Floats
    value: float


@dataclass(frozen=True, eq=False)
class MercerReport:
    """What `Kernel.check` found."""

    #: The rows that were checked.
    rows: Indices
    #: The eigenvalues of their matrix, rising.
    spectrum: Floats
    #: How far below 0 rounding alone could take an eigenvalue.
    tolerance: float
    #: The proof that the function is no kernel, if there is one.
    witness: Witness | None

    @property
    def passed(self) -> bool:
        """Whether the matrix is positive semidefinite. That proves nothing about other data."""
        return self.witness is None


class Kernel:
    """A kernel function. Combine kernels with `+` and `*`, and call one for its matrix.

    Parameters
    ----------
    formula : str
        Such as `"0.7*rbf(gamma=2) + 0.3*linear"`. A kernel prints as its formula.
    functions : mapping, optional
        The functions that the formula names as `custom("name")`.
    """

    # NumPy then leaves `np.float64(2) * kernel` to this class.
    __array_ufunc__ = None

    def __init__(self, formula: str, functions: Functions | None = None) -> None:
        self.functions = dict(functions or {})
        self.formula = str(_native.Kernel(formula, bind(self.functions)))

    def __repr__(self) -> str:
        return self.formula

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kernel) and (self.formula, self.functions) == (other.formula, other.functions)

    def __add__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Real):
            return self if other == 0 else self + Kernel(f"constant({float(other)!r})")
        return self._combine(_native.Kernel.plus, other) if isinstance(other, Kernel) else NotImplemented

    def __mul__(self, other: "Kernel | float") -> "Kernel":
        if isinstance(other, Real):
            return Kernel(str(self._parse().scaled(float(other))), self.functions)
        return self._combine(_native.Kernel.times, other) if isinstance(other, Kernel) else NotImplemented

    __radd__ = __add__
    __rmul__ = __mul__

    def conformal(self, g: Callable[[Any], Any] | str) -> "Kernel":
        """Return g(x) k(x, z) g(z).

        `g` is a function from one row to a number, a `vectorized` function, or what `radial`, `affine`
        or `bumps` returns. Only the last three are saved inside a model file.
        """
        if isinstance(g, str):
            return Kernel(f"conformal({self}, {g})", self.functions)
        if not callable(g):
            raise TypeError(f"g must be a function or a formula, not {type(g).__name__}.")
        call, functions = merge(self.functions, f"custom({quote(name_of(g))})", {name_of(g): g})
        return Kernel(f"conformal({self}, {call})", functions)

    def normalize(self) -> "Kernel":
        """Return k(x, z) / √(k(x, x) k(z, z)), which is 0 where either is not positive."""
        return Kernel(f"normalize({self})", self.functions)

    def columns(self, *columns: int | str | slice | Iterable[int | str]) -> "Kernel":
        """Return the kernel of some columns alone: numbers from 0, a frame's names, slices, or lists of these."""
        return Kernel(f"columns({self}, {', '.join(map(_column_text, columns))})", self.functions)

    def __call__(self, X: Any, Z: Any = None) -> Floats:
        """Return the matrix of k(x, z) for the rows x of X and z of Z, which is X unless given."""
        rows, names = as_matrix(X), column_names(X)
        others = rows if Z is None else as_matrix(Z)
        if rows.shape[1] != others.shape[1]:
            raise ValueError(f"X has {rows.shape[1]} features, but Z has {others.shape[1]}.")
        if names and column_names(Z) not in (None, names):
            raise ValueError("X and Z must have the same columns, in the same order.")
        return self._parse(rows.shape[1], names).matrix(as_rows(rows), as_rows(others))

    @property
    def is_proven_psd(self) -> bool:
        """Whether the closure rules prove that the kernel is positive semidefinite on all data."""
        return self._parse().is_proven_psd()

    def check(self, X: Any, *, max_rows: int = 500, seed: int = 0) -> MercerReport:
        """Test Mercer's condition by the eigenvalues of the matrix on a sample of X."""
        rows = as_matrix(X)
        found = self._parse(rows.shape[1], column_names(X)).check(as_rows(rows), max_rows, seed)
        proof = found["witness"]
        witness = None if proof is None else Witness(np.array(proof[0]), np.array(proof[1]), proof[2])
        return MercerReport(np.array(found["rows"]), np.array(found["spectrum"]), found["tolerance"], witness)

    def get_params(self, deep: bool = True) -> dict[str, float | str]:
        """Return every number of the formula by name, such as `rbf__gamma`; `"scale"` if the data will give it."""
        parameters = self._parse().parameters()
        return {name.replace(".", "__"): "scale" if value is None else value for name, value in parameters}

    def set_params(self, **parameters: float | str) -> Self:
        """Change numbers in place. A name's last word is enough where only one part has it."""
        kernel = self._parse()
        for key, value in parameters.items():
            name = key.replace("__", ".")
            if not isinstance(value, str):
                kernel = kernel.with_parameter(name, value)
            elif value != "scale" or not any(
                number is None and f".{known}".endswith(f".{name}") for known, number in kernel.parameters()
            ):
                raise ValueError(f"{key} of {self} must be a number, not {value!r}.")
        self.formula = str(kernel)
        return self

    def __sklearn_clone__(self) -> "Kernel":
        return Kernel(self.formula, self.functions)

    def _parse(self, width: int = 0, names: list[str] | None = None) -> _native.Kernel:
        kernel = _native.Kernel(self.formula, bind(self.functions, width))
        return kernel if names is None else kernel.with_named_columns(names)

    def _combine(self, rule: Callable[[_native.Kernel, _native.Kernel], _native.Kernel], other: "Kernel") -> "Kernel":
        formula, functions = merge(self.functions, other.formula, other.functions)
        return Kernel(str(rule(self._parse(), _native.Kernel(formula, bind(functions)))), functions)


def _column_text(column: Any) -> str:
    if isinstance(column, str):
        return quote(column)
    if isinstance(column, bool | np.bool_):
        raise TypeError("Columns are given by number or by name, not by a mask.")
    if isinstance(column, slice | range) and column.step in (None, 1):
        return f"{column.start or 0}..{'' if column.stop is None else column.stop}"
    if isinstance(column, Iterable):
        return ", ".join(map(_column_text, column))
    return str(operator.index(column))


def gives_matrix(kernel: object) -> bool:
    """Whether an estimator's `kernel` is a callable or precomputed, and so no formula."""
    return not isinstance(kernel, str | Kernel) or kernel == "precomputed"
