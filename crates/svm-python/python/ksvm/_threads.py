"""How many threads `n_jobs` stands for. The extension asks only when a job is large enough to share."""

import os
import threading
from functools import cache

import joblib
from joblib.parallel import get_active_backend


def thread_count(n_jobs: int | None) -> int:
    """Return `n_jobs` as joblib counts it, or for None this process's fair share of the cores."""
    if n_jobs is not None:
        return n_jobs if n_jobs > 0 else max(_cores() + 1 + n_jobs, 1)
    backend, _ = get_active_backend()
    in_worker = bool(backend.nesting_level)
    if in_worker and threading.current_thread() is not threading.main_thread():
        return 1
    # joblib tells each of its worker processes its share through this variable.
    share = os.environ.get("OMP_NUM_THREADS", "")
    if share.isdecimal() and int(share) > 0:
        return min(int(share), _cores())
    return 1 if in_worker else _cores()


@cache
def _cores() -> int:
    return int(joblib.cpu_count())
