"""Support vector regression."""

from typing import Any

from sklearn.base import RegressorMixin

from ._base import BaseSVM
from ._inputs import Floats, Targets, as_targets
from ._parameters import DEFAULT_CACHE_MB, Gamma, KernelLike


class BaseSVR(RegressorMixin, BaseSVM):
    """What `SVR` and `NuSVR` share."""

    def predict(self, X: Any) -> Floats:
        """Return the value of each sample."""
        return self._predict("scores", X)

    def _targets(self, y: Any, rows: int) -> Targets:
        return as_targets(self, y, rows)


class SVR(BaseSVR):
    """Support vector regression within a tube of a given width.

    Parameters
    ----------
    C : float, default=1.0
        The price of a unit of error beyond the tube.
    epsilon : float, default=0.1
        The tube's half-width.
    {shared}
    """

    _kind = "epsilon-SVR"
    _checked = (*BaseSVR._checked, "C", "epsilon")

    def __init__(
        self,
        *,
        kernel: KernelLike = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        shrinking: bool = True,
        cache_size: float = DEFAULT_CACHE_MB,
        verbose: bool | int = False,
        max_iter: int = -1,
        n_jobs: int | None = None,
        warm_start: bool = False,
        time_limit: float | None = None,
    ) -> None:
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.C = C
        self.epsilon = epsilon
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.warm_start = warm_start
        self.time_limit = time_limit


class NuSVR(BaseSVR):
    """Support vector regression within a tube that leaves out a given share of the rows.

    Parameters
    ----------
    nu : float, default=0.5
        At most this share of the rows fall outside the tube, and at least this share are support vectors.
    C : float, default=1.0
        The price of a unit of error beyond the tube.
    {shared}
    """

    _kind = "nu-SVR"
    _checked = (*BaseSVR._checked, "C", "nu")

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: KernelLike = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        tol: float = 1e-3,
        cache_size: float = DEFAULT_CACHE_MB,
        verbose: bool | int = False,
        max_iter: int = -1,
        n_jobs: int | None = None,
        warm_start: bool = False,
        time_limit: float | None = None,
    ) -> None:
        self.nu = nu
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.tol = tol
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.warm_start = warm_start
        self.time_limit = time_limit
