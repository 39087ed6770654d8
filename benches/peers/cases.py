"""The cases: public data sets, prepared as their users would, with the usual parameters."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.datasets import load_svmlight_files
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import MinMaxScaler, StandardScaler

DECOMPRESS: dict[str, Callable[[bytes], bytes]] = {
    "": bytes,
    ".bz2": bz2.decompress,
    ".gz": gzip.decompress,
    ".xz": lzma.decompress,
}


class Split(NamedTuple):
    x: Any
    y: np.ndarray
    x_test: Any


@dataclass(frozen=True)
class Case:
    file: str
    estimator: str  # a class of sklearn.svm
    params: dict[str, Any]
    scaler: Any = None
    sparse: bool = False
    rows: int | None = None  # train on a sample of so many, and test on the rest instead of on FILE.t

    def files(self, folder: Path) -> list[Path] | None:
        """The case's files, if the folder has them all."""
        parts = [""] if self.rows else ["", ".t"]
        for scaled, suffix in product(["", ".scale"], DECOMPRESS):
            paths = [folder / f"{self.file}{scaled}{part}{suffix}" for part in parts]
            if all(path.is_file() for path in paths):
                return paths
        return None

    def load(self, files: list[Path]) -> Split:
        texts = [BytesIO(DECOMPRESS.get(path.suffix, bytes)(path.read_bytes())) for path in files]
        x, y, *test = load_svmlight_files(texts, zero_based=False)
        if self.estimator.endswith("SVR"):
            y = (y - y.mean()) / y.std()
        if self.rows:
            train, rest = np.split(np.random.default_rng(0).permutation(len(y)), [self.rows])
            x, y, test = x[train], y[train], [x[rest[: self.rows]]]
        x, x_test = (part if self.sparse else part.toarray() for part in (x, test[0]))
        if self.scaler is None:
            return Split(x, y, x_test)
        scaler = clone(self.scaler).fit(x)
        return Split(scaler.transform(x), y, scaler.transform(x_test))


SIGNED = MinMaxScaler((-1, 1))
CASES = {
    "heart": Case("heart_scale", "SVC", {"C": 1, "gamma": 1 / 13}, rows=220),
    "svmguide1": Case("svmguide1", "SVC", {"C": 2, "gamma": 2}, SIGNED),
    "ijcnn1": Case("ijcnn1", "SVC", {"C": 32, "gamma": 2}),
    "covtype": Case("covtype", "SVC", {"C": 32, "gamma": 32}, MinMaxScaler(), rows=50_000),
    "a9a": Case("a9a", "SVC", {"C": 32, "gamma": 2**-7}, sparse=True),
    "w8a": Case("w8a", "SVC", {"C": 5, "gamma": 0.05}, sparse=True, rows=40_000),
    "letter": Case("letter", "SVC", {"C": 16, "gamma": 4}, SIGNED),
    "news20": Case("news20", "SVC", {"C": 10, "gamma": 0.5}, TfidfTransformer(sublinear_tf=True), sparse=True),
    "usps-poly": Case("usps", "SVC", {"kernel": "poly", "C": 10, "gamma": 1 / 256, "coef0": 1}),
    "a9a-linear": Case("a9a", "SVC", {"kernel": "linear", "C": 1}, sparse=True),
    "ijcnn1-nu": Case("ijcnn1", "NuSVC", {"nu": 0.05, "gamma": 2}),
    "cadata-svr": Case("cadata", "SVR", {"C": 10, "gamma": 0.5, "epsilon": 0.1}, StandardScaler(), rows=16_000),
    "cpusmall-nusvr": Case("cpusmall", "NuSVR", {"C": 10, "gamma": 0.1, "nu": 0.5}, StandardScaler(), rows=6_500),
    "ijcnn1-oneclass": Case("ijcnn1", "OneClassSVM", {"nu": 0.1, "gamma": 2}),
}
