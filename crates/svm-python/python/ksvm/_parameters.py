"""What each constructor parameter may be, and the form in which the extension takes them.

scikit-learn's own checker takes longer than a small fit, so these rules are plain predicates.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from sklearn.utils._param_validation import InvalidParameterError

if TYPE_CHECKING:
    from . import _native
    from ._report import ProgressPrinter

DEFAULT_CACHE_MB = 1024

Gamma: TypeAlias = float | Literal["scale", "auto"]
ClassWeight: TypeAlias = dict[Any, float] | Literal["balanced"] | None
#: A name, a formula, a `Kernel`, or a function from two collections of samples to their matrix.
KernelLike: TypeAlias = str | Callable[[Any, Any], Any]
#: The formulation's name, C, nu and epsilon.
Formulation: TypeAlias = tuple[str, float, float, float]
#: The name and value of the parameter of a method that learns the kernel.
Learning: TypeAlias = tuple[str, float] | None

_WHOLE = (int, np.integer)
_REAL = (float, int, np.floating, np.integer)
_BOOLEAN = (bool, np.bool_)


@dataclass(slots=True)
class Settings:
    """Everything about a fit but its kernel and its data."""

    formulation: Formulation
    tolerance: float
    shrinking: bool
    max_iterations: int | None
    time_limit: float | None
    cache_megabytes: float
    n_jobs: int | None
    balanced: bool = False
    #: One for each class, in the classes' order.
    class_weights: list[float] | None = None
    #: None for a fit without probabilities.
    probability_seed: int | None = None
    warm_start: "_native.Model | None" = None
    on_progress: "ProgressPrinter | None" = None
    learning: Learning = None


class Rule(NamedTuple):
    accepts: Callable[[Any], object]
    wanted: str


def _is_one_of(value: object, *words: str) -> bool:
    return isinstance(value, str) and value in words


_FLAG = Rule(lambda v: isinstance(v, _BOOLEAN), "True or False")
_POSITIVE = Rule(lambda v: isinstance(v, _REAL) and 0 < v < inf, "a float in the range (0.0, inf)")
_NOT_NEGATIVE = Rule(lambda v: isinstance(v, _REAL) and 0 <= v < inf, "a float in the range [0.0, inf)")

RULES = {
    "C": Rule(lambda v: isinstance(v, _REAL) and v > 0, "a float in the range (0.0, inf]"),
    "nu": Rule(lambda v: isinstance(v, _REAL) and 0 < v <= 1, "a float in the range (0.0, 1.0]"),
    "epsilon": _NOT_NEGATIVE,
    "kernel": Rule(lambda v: isinstance(v, str) or callable(v), "a name, a formula, a Kernel or a callable"),
    "degree": Rule(lambda v: isinstance(v, _WHOLE) and 0 <= v < 2**31, "an int in the range [0, 2**31)"),
    "gamma": Rule(
        lambda v: _is_one_of(v, "scale", "auto") or _NOT_NEGATIVE.accepts(v),
        "'scale', 'auto' or a float in the range [0.0, inf)",
    ),
    "coef0": Rule(lambda v: isinstance(v, _REAL) and -inf < v < inf, "a finite float"),
    "tol": _POSITIVE,
    "norm": Rule(lambda v: isinstance(v, _REAL) and 1 <= v < inf, "a float in the range [1.0, inf)"),
    "spread": _POSITIVE,
    "cache_size": _POSITIVE,
    "shrinking": _FLAG,
    "break_ties": _FLAG,
    "warm_start": _FLAG,
    # "deprecated" is scikit-learn's default, so it arrives with parameters copied from there.
    "probability": Rule(lambda v: isinstance(v, _BOOLEAN) or _is_one_of(v, "deprecated"), "True or False"),
    "class_weight": Rule(
        lambda v: v is None or isinstance(v, dict) or _is_one_of(v, "balanced"), "'balanced', a dict or None"
    ),
    "verbose": Rule(lambda v: isinstance(v, _BOOLEAN) or (isinstance(v, _WHOLE) and v >= 0), "a bool or an int >= 0"),
    "max_iter": Rule(lambda v: isinstance(v, _WHOLE) and -1 <= v < 2**63, "an int in the range [-1, 2**63)"),
    "decision_function_shape": Rule(lambda v: _is_one_of(v, "ovr", "ovo"), "'ovr' or 'ovo'"),
    "random_state": Rule(
        lambda v: v is None or isinstance(v, np.random.RandomState) or (isinstance(v, _WHOLE) and 0 <= v < 2**32),
        "an int in the range [0, 2**32), a RandomState or None",
    ),
    "n_jobs": Rule(
        lambda v: v is None or (isinstance(v, _WHOLE) and 0 < abs(int(v)) <= 4096),
        "None or an int other than 0 in the range [-4096, 4096]",
    ),
    "time_limit": Rule(lambda v: v is None or (isinstance(v, _REAL) and v > 0), "None or a number of seconds above 0"),
}


def check_parameters(estimator: object, names: Iterable[str]) -> None:
    """Raise scikit-learn's `InvalidParameterError` for the first named parameter that breaks its rule."""
    for name in names:
        accepts, wanted = RULES[name]
        if not accepts(value := getattr(estimator, name)):
            raise invalid_parameter(estimator, name, f"must be {wanted}. Got {value!r} instead.")


def invalid_parameter(estimator: object, name: str, complaint: str) -> Exception:
    """Word an error about a parameter as scikit-learn does."""
    error: Exception = InvalidParameterError(f"The {name!r} parameter of {type(estimator).__name__} {complaint}")
    return error
