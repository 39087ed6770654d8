"""What the five estimators share: the steps of a fit, the fitted attributes, and saving."""

import warnings
from os import PathLike
from typing import Any, ClassVar, Literal, Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning, NotFittedError

from . import _save
from ._fitted import Fitted
from ._inputs import Floats, Matrix, Targets, as_weights, row_count
from ._parameters import Formulation, Learning, Settings, check_parameters
from ._report import FitReport, ProgressPrinter
from ._training import MatrixSamples, training_samples

_PARAMETERS = """\
    kernel : str, Kernel or callable, default="rbf"
        "linear", "poly", "rbf", "sigmoid" or "precomputed"; a formula such as "rbf + 0.1*linear"; an object from
        `ksvm.kernels`; or a function from two collections of samples to the matrix of their kernel values.
    degree : int, default=3
        The degree of "poly".
    gamma : "scale", "auto" or float, default="scale"
        The gamma of a named kernel, and of each part of a formula that leaves its width open. "scale" is
        1 / (features * variance of X), and "auto" is 1 / features.
    coef0 : float, default=0.0
        The constant in "poly" and "sigmoid".
    tol : float, default=1e-3
        The largest violation of the optimality conditions that counts as solved.
    shrinking : bool, default=True
        Whether the solver sets settled rows aside. It only affects speed.
    cache_size : float, default=1024
        The most megabytes of kernel values to keep. Only what is used is reserved.
    verbose : bool, default=False
        Whether to print progress, and the report at the end.
    max_iter : int, default=-1
        The most iterations for each pair of classes, or -1 for the solver's own generous limit.
    n_jobs : int, default=None
        The number of threads, counted as in joblib. None means all cores, or a joblib worker's share of them.
        If it is given within `joblib.parallel_config(backend=...)`, many classes' pairs go to that backend's workers.
    warm_start : bool, default=False
        Whether to start from the last fit. The result is the same, and comes sooner if little has changed.
    time_limit : float, default=None
        Seconds after which the solver stops, warns, and keeps what it has."""


class BaseSVM(BaseEstimator):
    """A kernel SVM. Subclasses name a formulation, and add their targets and outputs."""

    #: The formulation, as the extension names it.
    _kind: ClassVar[str]
    #: The parameters that `fit` checks.
    _checked: ClassVar[tuple[str, ...]] = (
        *("kernel", "degree", "gamma", "coef0", "tol", "shrinking", "cache_size"),
        *("verbose", "max_iter", "n_jobs", "warm_start", "time_limit"),
    )
    #: What stands for `{shared}` in a subclass's docstring.
    _documented: ClassVar[str] = _PARAMETERS
    _fitted: Fitted | None = None

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.__doc__ = cls.__doc__ and cls.__doc__.replace("{shared}", cls._documented.lstrip())

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None) -> Self:
        """Fit the model. If this fails or is interrupted, the estimator stays as it was.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
            For "precomputed", the square kernel matrix. For a callable kernel, any sequence.
        y : array-like of shape (n_samples,)
            The labels or the values to learn.
        sample_weight : array-like of shape (n_samples,), default=None
            A weight of 2 is the same as giving the row twice, and 0 as leaving it out.
        """
        return self._fit(X, y, sample_weight)

    def save(
        self, path: str | PathLike[str], format: Literal["ksvm", "libsvm"] = "ksvm", *, zero_based: bool | None = None
    ) -> None:
        """Write the model to a file for `ksvm.load` and the command. A failure leaves an older file whole.

        Parameters
        ----------
        path : str or path
        format : "ksvm" or "libsvm", default="ksvm"
            LIBSVM's format holds only its own kernels, and only whole numbers as labels.
        zero_based : bool, optional
            For LIBSVM's format, whether column 0 is written as index 0 or as index 1.
        """
        _save.save(self, self._require_fit(), path, format, zero_based)

    @property
    def support_(self) -> NDArray[np.int32]:
        """The training row of each support vector, class by class."""
        return self._require_fit().support

    @property
    def support_vectors_(self) -> Matrix:
        """The support vectors; empty for a precomputed or callable kernel."""
        return self._require_fit().support_vectors

    @property
    def n_support_(self) -> NDArray[np.int32]:
        """The number of support vectors of each class."""
        return self._require_fit().n_support

    @property
    def dual_coef_(self) -> Matrix:
        """The signed coefficients, of shape (n_classes - 1, n_support_vectors)."""
        return self._require_fit().dual_coef

    @property
    def intercept_(self) -> Floats:
        """The bias of each pair of classes."""
        return self._require_fit().intercept

    @property
    def coef_(self) -> Matrix:
        """For the linear kernel, the weights of the features for each pair of classes."""
        return self._require_fit().coef

    @property
    def n_iter_(self) -> Any:
        """The solver's iterations."""
        return self._require_fit().report.iterations

    @property
    def fit_report_(self) -> FitReport:
        """How the fit ended."""
        return self._require_fit().report

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = not tags.input_tags.pairwise
        return tags

    def _fit(self, X: Any, y: Any, sample_weight: ArrayLike | None, learning: Learning = None) -> Self:
        check_parameters(self, self._checked)
        printer = ProgressPrinter() if self.verbose else None
        before = vars(self).copy()
        try:
            self._fitted = fitted = self._solve(X, y, sample_weight, printer, learning)
        except BaseException:
            self.__dict__ = before
            raise
        status = fitted.model.status()
        self.fit_status_ = int(status != "converged")
        if printer:
            printer.print(fitted.report)
        if self.fit_status_:
            advice = "Consider pre-processing your data with StandardScaler or MinMaxScaler."
            warnings.warn(
                f"Solver terminated early ({self._cause(status)}).  {advice}", ConvergenceWarning, stacklevel=3
            )
        return self

    def _cause(self, status: str) -> str:
        if status == "time limit":
            return f"time_limit={self.time_limit}"
        if status == "stalled":
            return "tol is finer than the arithmetic resolves at this kernel's scale"
        return "too slow at this C and kernel scale" if self.max_iter == -1 else f"max_iter={self.max_iter}"

    def _solve(
        self, X: Any, y: Any, sample_weight: ArrayLike | None, printer: ProgressPrinter | None, learning: Learning
    ) -> Fitted:
        samples = training_samples(self, X)
        rows = row_count(samples.X)
        self.shape_fit_ = getattr(samples.X, "shape", (rows,))
        targets = self._targets(y, rows)
        settings = self._settings()
        settings.on_progress, settings.learning = printer, learning
        if self.warm_start and self._fitted is not None:
            settings.warm_start = self._fitted.model
        model = samples.fit(settings, targets, as_weights(sample_weight, rows))
        sparse = isinstance(samples, MatrixSamples) and sp.issparse(samples.X)
        name = getattr(y, "name", None)
        return Fitted(
            model,
            samples.reader(model),
            samples.functions,
            sparse=sparse,
            label_name=name if isinstance(name, str) else None,
        )

    def _targets(self, y: Any, rows: int) -> Targets:
        """Convert y, and record on the estimator what predictions need from it."""
        raise NotImplementedError

    def _formulation(self) -> Formulation:
        return self._kind, getattr(self, "C", 0), getattr(self, "nu", 0), getattr(self, "epsilon", 0)

    def _settings(self) -> Settings:
        """Gather the checked parameters. Call it after `_targets`."""
        return Settings(
            formulation=self._formulation(),
            tolerance=self.tol,
            shrinking=bool(self.shrinking),
            max_iterations=None if self.max_iter == -1 else self.max_iter,
            time_limit=self.time_limit,
            cache_megabytes=self.cache_size,
            n_jobs=self.n_jobs,
        )

    def _predict(self, output: str, X: Any) -> NDArray[Any]:
        return self._require_fit().predict(self, output, X)

    def _require_fit(self) -> Fitted:
        if self._fitted is None:
            raise NotFittedError(
                f"This {type(self).__name__} instance is not fitted yet. "
                "Call 'fit' with appropriate arguments before using this estimator."
            )
        return self._fitted
