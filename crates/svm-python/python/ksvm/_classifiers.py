"""Support vector classification, one class against another."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state, compute_class_weight
from sklearn.utils.metaestimators import available_if

from ._base import BaseSVM
from ._inputs import Floats, Targets, as_labels
from ._parameters import DEFAULT_CACHE_MB, ClassWeight, Gamma, KernelLike, Settings

_PARAMETERS = """\
    probability : bool, default=False
        Whether to fit probabilities too, by five-fold cross-validation. `predict` still follows the scores.
    class_weight : dict or "balanced", default=None
        A factor on the weights of each class's rows. "balanced" gives all classes the same total weight.
    decision_function_shape : "ovr" or "ovo", default="ovr"
        Whether `decision_function` gives a score for each class or for each pair.
    break_ties : bool, default=False
        Whether a tied vote goes to the larger "ovr" score instead of the earlier class.
    random_state : int or RandomState, default=None
        Chooses the folds behind the probabilities. Nothing else is random."""


class BaseSVC(ClassifierMixin, BaseSVM):
    """What `SVC` and `NuSVC` share."""

    _checked = (
        *BaseSVM._checked,
        "probability",
        "class_weight",
        "decision_function_shape",
        "break_ties",
        "random_state",
    )
    _documented = f"{BaseSVM._documented}\n{_PARAMETERS}"
    classes_: NDArray[Any]

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the class of each sample: the one that wins most pairs."""
        fitted = self._require_fit()
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        if self.break_ties and len(self.classes_) > 2:
            return self.classes_.take(self.decision_function(X).argmax(axis=1))
        return self.classes_.take(fitted.predict(self, "classes", X))

    def decision_function(self, X: Any) -> Floats:
        """Return the scores of each sample.

        With two classes there is one, positive for `classes_[1]`. With more there is one for each class, or with
        `decision_function_shape="ovo"` one for each pair, positive for its first class.
        """
        fitted, classes = self._require_fit(), len(self.classes_)
        if classes == 2:
            return -fitted.predict(self, "scores", X)
        if self.decision_function_shape == "ovr":
            return fitted.predict(self, "ovr", X).reshape(-1, classes)
        return fitted.predict(self, "scores", X).reshape(-1, classes * (classes - 1) // 2)

    def _wants_probabilities(self) -> bool:
        return self.probability != "deprecated" and bool(self.probability)

    def _check_probabilities(self) -> bool:
        if not self._wants_probabilities():
            raise AttributeError("predict_proba is not available when probability=False")
        return True

    @available_if(_check_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """Return the probability of each of `classes_`. Near a boundary the largest may not be `predict`'s class."""
        if not self._require_fit().model.has_probabilities():
            raise NotFittedError("predict_proba is not available when fitted with probability=False")
        return self._predict("probabilities", X).reshape(-1, len(self.classes_))

    @available_if(_check_probabilities)
    def predict_log_proba(self, X: Any) -> Floats:
        """Return the logarithm of `predict_proba`."""
        probabilities: Floats = self.predict_proba(X)
        return np.log(probabilities)

    @property
    def n_iter_(self) -> NDArray[np.int32]:
        """The solver's iterations for each pair of classes."""
        return self._require_fit().n_iter

    @property
    def class_weight_(self) -> Floats:
        """The factor on each class's weights."""
        return self._require_fit().class_weight

    @property
    def probA_(self) -> Floats:
        """The slope of each pair's sigmoid; empty without probabilities."""
        return self._require_fit().sigmoids[0]

    @property
    def probB_(self) -> Floats:
        """The offset of each pair's sigmoid; empty without probabilities."""
        return self._require_fit().sigmoids[1]

    def _targets(self, y: Any, rows: int) -> Targets:
        self.classes_, places = as_labels(self, y, rows)
        return self.classes_.tolist(), places

    def _settings(self) -> Settings:
        settings = super()._settings()
        settings.balanced = self.class_weight == "balanced"
        if isinstance(self.class_weight, dict):
            factors = compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_)
            settings.class_weights = factors.tolist()
        if self._wants_probabilities():
            settings.probability_seed = check_random_state(self.random_state).randint(2**31 - 1)
        return settings


class SVC(BaseSVC):
    """Support vector classification with a price C on margin errors.

    Parameters
    ----------
    C : float, default=1.0
        The price. With infinity the margin is hard, and classes that overlap raise a ValueError.
    {shared}
    """

    _kind = "C-SVC"
    _checked = (*BaseSVC._checked, "C")

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: KernelLike = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = DEFAULT_CACHE_MB,
        class_weight: ClassWeight = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: Literal["ovr", "ovo"] = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        warm_start: bool = False,
        time_limit: float | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.warm_start = warm_start
        self.time_limit = time_limit


class NuSVC(BaseSVC):
    """Support vector classification with a bound nu on the share of margin errors.

    Parameters
    ----------
    nu : float, default=0.5
        At most this share of each pair's rows are margin errors, and at least this share support vectors.
    {shared}
    """

    _kind = "nu-SVC"
    _checked = (*BaseSVC._checked, "nu")

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: KernelLike = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = 1e-3,
        cache_size: float = DEFAULT_CACHE_MB,
        class_weight: ClassWeight = None,
        verbose: bool | int = False,
        max_iter: int = -1,
        decision_function_shape: Literal["ovr", "ovo"] = "ovr",
        break_ties: bool = False,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
        warm_start: bool = False,
        time_limit: float | None = None,
    ) -> None:
        self.nu = nu
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.warm_start = warm_start
        self.time_limit = time_limit
