"""A fit of many classes, with its pairs spread over a cluster."""

from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from . import _native
from ._cluster import TASKS_PER_WORKER, spread, worker_count
from ._functions import Function
from ._inputs import Floats, Indices, Matrix, aligned, as_rows
from ._parameters import Settings


@dataclass
class ManyClasses:
    """The arguments of a fit, in a form that pickles."""

    settings: Settings
    formula: str | None
    functions: dict[str, Function]
    X: Matrix
    targets: tuple[list[object], Indices]
    weights: Floats | None

    def fit(self) -> _native.Model:
        """Solve the pairs on the workers, and join them here."""
        n_jobs, show = self.settings.n_jobs, self.settings.on_progress
        sent = replace(self, settings=replace(self.settings, n_jobs=None, warm_start=None, on_progress=None))
        tasks = tiles(len(self.targets[0]), TASKS_PER_WORKER * worker_count(n_jobs))
        shares, solved, pairs = [], 0, sum(map(len, tasks))
        for count, share in spread(ManyClasses._fit_share, sent, tasks, n_jobs):
            shares.append(share)
            solved += count
            if show:
                show.tick(f"{solved} of {pairs} pairs solved")
        return _native.join_pairs(sent._problem(), shares)

    def _fit_share(self, pairs: list[int]) -> tuple[int, bytes]:
        return len(pairs), _native.fit_pairs(self._problem(), pairs)

    def _problem(self) -> "_native.Problem":
        kernel = None if self.formula is None else _native.Kernel(self.formula, self.functions)
        (classes, places), weights = self.targets, None if self.weights is None else aligned(self.weights)
        return self.settings, kernel, as_rows(self.X), (classes, aligned(places)), weights


def should_spread(settings: Settings, classes: int) -> bool:
    """Whether the user asked for it. Without `n_jobs`, the fits inside a cluster's own tasks would spread too."""
    return classes > 2 and settings.n_jobs is not None and not settings.learning and worker_count(settings.n_jobs) > 0


def tiles(classes: int, wanted: int) -> list[list[int]]:
    """Cut the triangle of pairs into about `wanted` squares. A square's pairs have few classes, so they share most."""
    sides = min(isqrt(2 * wanted), classes)
    side_of = np.arange(classes) * sides // classes
    first, second = np.triu_indices(classes, 1)
    tile_of = side_of[first] * sides + side_of[second]
    return sorted((np.flatnonzero(tile_of == tile).tolist() for tile in np.unique(tile_of)), key=len, reverse=True)
