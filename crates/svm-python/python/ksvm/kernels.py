"""Kernels that compose. Each function here has the name that it has in a formula.

>>> k = 0.75 * rbf(gamma=2) + 0.25 * linear()
>>> k
0.75*rbf(gamma=2) + 0.25*linear
>>> k([[3, 4]])
array([[7.]])
>>> k == Kernel("0.75*rbf(gamma=2) + 0.25*linear")
True

Below, r is ‖x − z‖. A width is given as `gamma` or as `sigma`; with neither, a fit takes it from the data.
"""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._functions import name_of, quote, vectorized
from ._inputs import Floats, as_floats, as_matrix
from ._kernel import Kernel, MercerReport, Witness

__all__ = [
    "Kernel",
    "MercerReport",
    "Witness",
    "affine",
    "bumps",
    "chi2",
    "constant",
    "custom",
    "intersection",
    "laplacian",
    "laplacian_l1",
    "linear",
    "matern32",
    "matern52",
    "poly",
    "radial",
    "rational_quadratic",
    "rbf",
    "sigmoid",
    "vectorized",
]


def linear() -> Kernel:
    """x·z"""
    return Kernel("linear")


def poly(degree: int = 2, *, gamma: float | Literal["scale"] = 1.0, coef0: float = 0.0) -> Kernel:
    """(γ x·z + c)^d. Proven positive semidefinite for c ≥ 0."""
    return Kernel(_call("poly", degree=degree, gamma=gamma, coef0=coef0))


def sigmoid(*, gamma: float | None = None, coef0: float = 0.0) -> Kernel:
    """tanh(γ x·z + c). Not positive semidefinite in general."""
    return Kernel(_call("sigmoid", gamma=gamma, coef0=coef0))


def rbf(*, gamma: float | None = None, sigma: float | None = None) -> Kernel:
    """The Gaussian, exp(−γ r²) = exp(−r² / 2σ²)."""
    return Kernel(_call("rbf", gamma=gamma, sigma=sigma))


def laplacian(*, gamma: float | None = None, sigma: float | None = None) -> Kernel:
    """exp(−γ r) = exp(−r / σ), with the Euclidean distance."""
    return Kernel(_call("laplacian", gamma=gamma, sigma=sigma))


def laplacian_l1(*, gamma: float | None = None, sigma: float | None = None) -> Kernel:
    """exp(−γ Σ |x − z|), which is scikit-learn's `laplacian_kernel`; γ = 1/σ."""
    return Kernel(_call("laplacian_l1", gamma=gamma, sigma=sigma))


def matern32(*, gamma: float | None = None, sigma: float | None = None) -> Kernel:
    """(1 + s) exp(−s), where s = √3 r / σ."""
    return Kernel(_call("matern32", gamma=gamma, sigma=sigma))


def matern52(*, gamma: float | None = None, sigma: float | None = None) -> Kernel:
    """(1 + s + s²/3) exp(−s), where s = √5 r / σ."""
    return Kernel(_call("matern52", gamma=gamma, sigma=sigma))


def rational_quadratic(*, gamma: float | None = None, sigma: float | None = None, alpha: float = 1.0) -> Kernel:
    """(1 + r² / 2ασ²)^−α"""
    return Kernel(_call("rational_quadratic", gamma=gamma, sigma=sigma, alpha=alpha))


def chi2(*, gamma: float = 1.0) -> Kernel:
    """exp(−γ Σ (x − z)² / (x + z)), for features of 0 or more."""
    return Kernel(_call("chi2", gamma=gamma))


def intersection() -> Kernel:
    """Σ min(x, z), for features of 0 or more."""
    return Kernel("intersection")


def constant(value: float) -> Kernel:
    """The same positive value for all points."""
    return Kernel(f"constant({float(value)!r})")


def custom(k: Callable[[Floats, Floats], float]) -> Kernel:
    """Any symmetric function of two rows. It is called once for each value, so it is slow.

    A function of two matrices is far quicker: give that straight to an estimator's `kernel`.
    """
    return Kernel(f"custom({quote(name_of(k))})", {name_of(k): k})


def radial(*, gamma: float | None = None, sigma: float | None = None) -> str:
    """The g for `Kernel.conformal` that is a Gaussian of ‖x‖. σ is 1 unless given."""
    return _call("radial", gamma=gamma, sigma=sigma)


def affine(weights: ArrayLike, offset: float = 0.0) -> str:
    """The g for `Kernel.conformal` that is weights·x + offset."""
    return _call("affine", f"weights={as_floats(weights).tolist()}", offset=offset)


def bumps(
    centres: Any, heights: ArrayLike | None = None, *, gamma: float | None = None, sigma: float | None = None
) -> str:
    """Amari and Wu's g for `Kernel.conformal`: a sum of Gaussians round the rows of `centres`."""
    matrix = as_matrix(centres)
    if isinstance(matrix, np.ndarray):
        rows = matrix.tolist()
    else:
        spans = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
        rows = [dict(zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True)) for span in spans]
    lists = [f"centres={rows}"] + ([] if heights is None else [f"heights={as_floats(heights).tolist()}"])
    return _call("bumps", *lists, gamma=gamma, sigma=sigma)


def _call(name: str, *lists: str, **numbers: float | str | None) -> str:
    given = [
        f"{key}={value if value == 'scale' else float(value)}" for key, value in numbers.items() if value is not None
    ]
    return f"{name}({', '.join([*lists, *given])})"
