"""Fast exact kernel SVMs, with scikit-learn's interface and an algebra of kernels.

>>> from ksvm import SVC
>>> from ksvm.kernels import linear, rbf
>>> xor = [[0, 0], [1, 1], [0, 1], [1, 0]]
>>> SVC(kernel=rbf(gamma=2) + 0.1 * linear(), C=10).fit(xor, [0, 0, 1, 1]).predict([[0.9, 0.1]])
array([1])
"""

from . import kernels
from ._classifiers import SVC, NuSVC
from ._learned import AmariWu, MultipleKernel
from ._load import load
from ._native import __version__
from ._one_class import OneClassSVM
from ._regressors import SVR, NuSVR
from ._report import FitReport
from ._search import SearchCV

__all__ = [
    "SVC",
    "SVR",
    "AmariWu",
    "FitReport",
    "MultipleKernel",
    "NuSVC",
    "NuSVR",
    "OneClassSVM",
    "SearchCV",
    "__version__",
    "kernels",
    "load",
]
