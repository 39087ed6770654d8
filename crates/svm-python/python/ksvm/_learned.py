"""Estimators that learn their kernel from the data."""

from operator import attrgetter
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from ._base import BaseSVM
from ._inputs import Floats
from ._kernel import Kernel, gives_matrix
from ._parameters import check_parameters, invalid_parameter


def _delegated(name: str) -> Any:
    """Return a method that asks the fitted SVM, and exists only if the SVM has it."""

    def method(self: "LearnedKernel", *args: Any, **options: Any) -> Any:
        check_is_fitted(self)
        return getattr(self.estimator_, name)(*args, **options)

    method.__name__, method.__doc__ = name, f"Call `{name}` of `estimator_`."
    return available_if(lambda self: hasattr(self.estimator, name))(method)


class LearnedKernel(MetaEstimatorMixin, BaseEstimator):
    """An SVM whose kernel is adapted in each fit, and so inside each fold of a cross-validation."""

    #: The parameter that the extension's method takes. Its name also selects the method.
    _parameter: ClassVar[str]

    def fit(self, X: Any, y: Any = None, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the kernel, and fit a copy of the estimator with it."""
        check_parameters(self, [self._parameter])
        if not isinstance(self.estimator, BaseSVM):
            raise invalid_parameter(self, "estimator", f"must be an SVM of ksvm. Got {self.estimator!r} instead.")
        kernel = self.estimator.kernel
        if gives_matrix(kernel):
            raise invalid_parameter(self, "estimator", f"must have a formula as its kernel. Got {kernel!r} instead.")
        svm = clone(self.estimator)._fit(X, y, sample_weight, (self._parameter, getattr(self, self._parameter)))
        self.kernel_ = Kernel(svm.fit_report_.kernel, getattr(kernel, "functions", None))
        self.estimator_: Any = svm.set_params(kernel=clone(self.kernel_))
        return self

    predict = _delegated("predict")
    decision_function = _delegated("decision_function")
    predict_proba = _delegated("predict_proba")
    predict_log_proba = _delegated("predict_log_proba")
    score_samples = _delegated("score_samples")
    save = _delegated("save")
    classes_ = property(attrgetter("estimator_.classes_"))
    n_features_in_ = property(attrgetter("estimator_.n_features_in_"))
    feature_names_in_ = property(attrgetter("estimator_.feature_names_in_"))
    fit_report_ = property(attrgetter("estimator_.fit_report_"))

    @available_if(lambda self: hasattr(self.estimator, "score"))
    def score(self, X: Any, y: Any, sample_weight: Floats | None = None) -> float:
        """Return the accuracy, or R² for a regression."""
        check_is_fitted(self)
        return self.estimator_.score(X, y, sample_weight=sample_weight)

    def __sklearn_tags__(self) -> Any:
        return get_tags(self.estimator)


class MultipleKernel(LearnedKernel):
    """Learns the positive weights of a sum of kernels.

    Parameters
    ----------
    estimator : estimator
        One of ksvm's SVMs, whose kernel is a sum.
    norm : float, default=1.0
        The p, at least 1, of the norm that bounds the weights. 1 drives the weights of useless terms towards 0, and
        a larger p keeps them more equal.

    Attributes
    ----------
    kernel_ : Kernel
        The sum with its learned weights.
    estimator_ : estimator
        The SVM, fitted with that kernel.
    """

    _parameter = "norm"

    def __init__(self, estimator: BaseSVM, *, norm: float = 1.0) -> None:
        self.estimator = estimator
        self.norm = norm


class AmariWu(LearnedKernel):
    """Fits, magnifies the kernel round the support vectors, and fits again.

    Parameters
    ----------
    estimator : estimator
        One of ksvm's SVMs, whose kernel is a formula.
    spread : float, default=1.0
        A factor on the width of the bump round each support vector.

    Attributes
    ----------
    kernel_ : Kernel
        `conformal(k, bumps(...))`, where k is the estimator's kernel.
    estimator_ : estimator
        The SVM of the second pass.
    """

    _parameter = "spread"

    def __init__(self, estimator: BaseSVM, *, spread: float = 1.0) -> None:
        self.estimator = estimator
        self.spread = spread
