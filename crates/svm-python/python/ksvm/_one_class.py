"""Outlier detection."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin

from ._base import BaseSVM
from ._inputs import Floats, Indices, Targets
from ._parameters import DEFAULT_CACHE_MB, Gamma, KernelLike

_INLIER_OR_OUTLIER = np.array([1, -1], dtype=np.intp)


class OneClassSVM(OutlierMixin, BaseSVM):
    """The region where the training rows lie.

    Parameters
    ----------
    nu : float, default=0.5
        At most this share of the rows fall outside, and at least this share are support vectors.
    {shared}
    """

    _kind = "one-class"
    _checked = (*BaseSVM._checked, "nu")

    def __init__(
        self,
        *,
        kernel: KernelLike = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        nu: float = 0.5,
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
        self.nu = nu
        self.shrinking = shrinking
        self.cache_size = cache_size
        self.verbose = verbose
        self.max_iter = max_iter
        self.n_jobs = n_jobs
        self.warm_start = warm_start
        self.time_limit = time_limit

    def fit(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the region. `y` is ignored, and a weight of 2 is the same as giving the row twice."""
        return self._fit(X, None, sample_weight)

    def predict(self, X: Any) -> Indices:
        """Return 1 for each sample inside the region, and -1 for an outlier."""
        return _INLIER_OR_OUTLIER.take(self._predict("classes", X))

    def decision_function(self, X: Any) -> Floats:
        """Return the score of each sample: positive inside the region."""
        return self._predict("scores", X)

    def score_samples(self, X: Any) -> Floats:
        """Return `decision_function` plus `offset_`."""
        return self.decision_function(X) + self.offset_

    @property
    def offset_(self) -> Floats:
        """The value of `score_samples` on the region's boundary."""
        return -self.intercept_

    def _targets(self, y: Any, rows: int) -> Targets:
        return None
