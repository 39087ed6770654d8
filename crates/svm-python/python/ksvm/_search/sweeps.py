"""Running sweeps.

The extension reports only the fits that succeed. Every other trial is then fitted alone, so that it fails with the
estimator's own error, or succeeds if the fault lay in a row that it does not use.
"""

from collections.abc import Callable, Hashable, Iterator

from .. import _native
from .._inputs import as_rows
from .._threads import thread_count
from .plan import Sweep
from .prepared import Prepared
from .rows import rows_for
from .trials import Study, Trial


def run(study: Study, sweeps: list[Sweep], n_jobs: int | None, report: Callable[[Trial], None]) -> None:
    """Run sweeps on this process's threads, and report each trial, on the calling thread, as it ends."""
    left = {(point.index, fold): point for sweep in sweeps for point in sweep.points for fold in sweep.folds}

    def receive(sweep: Prepared, ended: "_native.Ended") -> None:
        report(trial := sweep.trial(ended))
        del left[trial.point, trial.fold]

    for lot in _lots(_prepared(study, sweeps), thread_count(n_jobs)):
        try:
            _native.sweep([(as_rows(sweep.matrix), sweep) for sweep in lot], n_jobs, receive)
        except Exception:
            # A user's function in one kernel has stopped them all.
            if not any(sweep.calls_python for sweep in lot):
                raise
    for (index, fold), point in left.items():
        report(Trial(index, fold, study.fit_alone(point.estimator, fold)))


def run_task(study: Study, sweep: Sweep) -> list[Trial]:
    """Run one sweep on a worker."""
    trials: list[Trial] = []
    run(study, [sweep], None, trials.append)
    return trials


def _lots(sweeps: Iterator[Prepared], threads: int) -> Iterator[list[Prepared]]:
    """Gather sweeps until each thread has a path along C to follow."""
    lot: list[Prepared] = []
    for sweep in sweeps:
        lot.append(sweep)
        # A thread may leave a fit to help another sweep, which a time limit would count against that fit.
        if sum(len(one.kernels) * len(one.splits) for one in lot) >= threads or sweep.settings.time_limit:
            yield lot
            lot = []
    if lot:
        yield lot


def _prepared(study: Study, sweeps: list[Sweep]) -> Iterator[Prepared]:
    """Prepare the sweeps that can be, one by one, since each may hold a copy of the data."""
    alike: dict[Hashable, list[Sweep]] = {}
    for sweep in sweeps:
        if sweep.shares:
            alike.setdefault((sweep.head, sweep.folds), []).append(sweep)
    for group in alike.values():
        rows = None
        for sweep in group:
            try:
                rows = rows or rows_for(study, sweep.points[0].estimator, sweep.folds)
                prepared = Prepared(study, sweep, rows)
            except Exception:
                continue
            yield prepared
