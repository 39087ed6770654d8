"""joblib's Dask backend, mended where it would wait for ever on a worker that has stopped."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from joblib._dask import DaskDistributedBackend


class DaskBackend(DaskDistributedBackend):
    """A backend with the client and the options of the user's."""

    def __init__(self, chosen: Any) -> None:
        timeout = chosen.wait_for_workers_timeout
        super().__init__(client=chosen.client, wait_for_workers_timeout=timeout, **chosen.submit_kwargs)

    def send(self, data: object) -> Any:
        """Return a stand-in for `data` in tasks. joblib would send it in the background, and miss a failure."""
        try:
            return self.client.scatter(data, hash=False)
        except OSError as error:
            raise CancelledError from error

    def submit(self, task: Any, callback: Callable[[Any], None]) -> Future[Any]:
        """Also pass on the cluster's own errors, such as that a task has killed several workers."""
        future: Future[Any] = super().submit(task, callback)
        future.add_done_callback(lambda done: callback(error) if (error := done.exception()) else None)
        return future
