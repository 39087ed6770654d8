"""Sending tasks to the processes or machines of the joblib backend that the user chose."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

import joblib
from joblib.parallel import get_active_backend
from sklearn.utils.parallel import Parallel, delayed

Data = TypeVar("Data")
Task = TypeVar("Task")
Result = TypeVar("Result")

#: Tasks differ widely in cost, so each worker should get several.
TASKS_PER_WORKER = 4
#: How often in a row the data may be lost before any further task has ended.
_MOST_LOSSES = 3


def worker_count(n_jobs: int | None) -> int:
    """Count the workers of the backend that `joblib.parallel_config` names; 0 if the work stays in this process."""
    backend, _ = get_active_backend(prefer="threads")
    if getattr(backend, "uses_threads", False) or n_jobs == 1:
        return 0
    workers: int = joblib.effective_n_jobs(n_jobs)
    # One worker is this very process, to joblib.
    return workers if workers > 1 else 0


def spread(
    work: Callable[[Data, Task], Result], data: Data, tasks: Sequence[Task], n_jobs: int | None, **options: Any
) -> Iterator[Result]:
    """Yield `work(data, task)` for each task, in any order. `options` are those of `joblib.Parallel`."""
    parcel, left, losses = _Parcel(data), dict(enumerate(tasks)), 0
    while left:
        try:
            for number, result in _results(work, parcel, list(left.items()), n_jobs, options):
                del left[number]
                losses = 0
                yield result
        except CancelledError as error:
            # Dask repeats a stopped worker's tasks itself, but cancels all if that worker alone held the data.
            if (losses := losses + 1) == _MOST_LOSSES:
                raise RuntimeError(f"The cluster cancelled the remaining tasks {losses} times in a row.") from error


class _Parcel:
    """What all tasks read. joblib's backends send an argument once if it is one object, and looks large."""

    def __init__(self, contents: Any) -> None:
        self.contents = contents

    def __sizeof__(self) -> int:
        return 1 << 20


def _results(
    work: Callable[..., Result], parcel: Any, tasks: list[Any], n_jobs: int | None, options: dict[str, Any]
) -> Iterator[tuple[int, Result]]:
    backend, _ = get_active_backend()
    if type(backend).__name__ == "DaskDistributedBackend":
        # Imported late, since it imports Dask.
        from ._dask import DaskBackend

        backend = DaskBackend(backend)
        parcel, options = backend.send(parcel), options | {"backend": backend}
    streams = backend.supports_return_generator
    # Ray answers only when all its tasks have ended. Lots let progress be shown and saved meanwhile.
    lot = len(tasks) if streams else 2 * TASKS_PER_WORKER * joblib.effective_n_jobs(n_jobs)
    with Parallel(n_jobs, return_as="generator_unordered" if streams else "list", batch_size=1, **options) as parallel:
        for start in range(0, len(tasks), lot):
            yield from parallel(delayed(_on_worker)(work, parcel, *task) for task in tasks[start : start + lot])


def _on_worker(work: Callable[..., Result], parcel: Any, number: int, task: Any) -> tuple[int, Result]:
    if not isinstance(parcel, _Parcel):
        # With one worker left, joblib runs the tasks here, where Dask's stand-in is not replaced.
        parcel = parcel.result()
    # A task must not spread its own fits in turn.
    with joblib.parallel_config(backend="threading"):
        return number, work(parcel.contents, task)
