"""Users' functions inside a kernel's formula, as the extension calls them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._inputs import Floats, Rows, as_floats, from_rows

Functions: TypeAlias = Mapping[str, Callable[..., Any]]
_Entries: TypeAlias = tuple[Floats, NDArray[np.uint32] | None]


@dataclass(frozen=True)
class vectorized:
    """Marks a g that takes a matrix of rows, dense or CSR as the data are, and returns a value for each."""

    g: Callable[[Any], Any]

    def __call__(self, X: Any) -> Any:
        return self.g(X)


@dataclass
class Function:
    """A g or a base kernel, and the number of features that it expects, which a sparse row does not tell."""

    call: Callable[..., Any]
    width: int = 0

    def factors(self, rows: Rows) -> Floats:
        """Return g of each row."""
        if isinstance(rows, np.ndarray):
            matrix, each = from_rows(rows), iter(rows)
        else:
            values, indices, offsets, columns = rows
            matrix = from_rows((values, indices, offsets, max(columns, self.width)))
            spans = map(slice, offsets[:-1], offsets[1:])
            each = (self._dense((values[span], indices[span])) for span in spans)
        results = as_floats(self.call(matrix) if isinstance(self.call, vectorized) else [self.call(x) for x in each])
        if results.shape not in ((matrix.shape[0],), (matrix.shape[0], 1)):
            raise ValueError(
                f"g must give one number a row, but gave shape {results.shape} for {matrix.shape[0]} rows."
            )
        if not np.isfinite(results).all():
            raise ValueError(f"g must give finite numbers, but gave {results[~np.isfinite(results)][0]}.")
        return results.ravel()

    def value(self, x: _Entries, z: _Entries) -> float:
        """Return k(x, z)."""
        return float(self.call(self._dense(x), self._dense(z)))

    def _dense(self, entries: _Entries) -> Floats:
        values, indices = entries
        if indices is None:
            return values
        row = np.zeros(max(self.width, int(indices.max(initial=0)) + 1))
        row[indices] = values
        return row


def bind(functions: Functions, width: int = 0) -> dict[str, Function]:
    """Make functions ready for data with `width` features."""
    return {name: Function(call, width) for name, call in functions.items()}


def name_of(function: Callable[..., Any]) -> str:
    """Return the name that a function has in formulas."""
    inner = function.g if isinstance(function, vectorized) else function
    name = str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")
    return name if name.isidentifier() else "function"


def merge(known: Functions, formula: str, functions: Functions) -> tuple[str, dict[str, Callable[..., Any]]]:
    """Add a formula's functions to those known, renaming any whose name is taken. Return its new text, and all."""
    merged = dict(known)
    for name, function in functions.items():
        free, number = name, 1
        while merged.get(free, function) != function or (free != name and free in functions):
            number += 1
            free = f"{name}_{number}"
        merged[free] = function
        formula = formula.replace(f"custom({quote(name)})", f"custom({quote(free)})")
    return formula, merged


def quote(name: str) -> str:
    """Write a name as formulas do."""
    return '"' + name.replace('"', '""') + '"'
