"""Finished trials in a file, a line of JSON each, so that a search can resume.

A line's key is a digest of everything that its scores depend on. Lines of other searches are thus never used, and
never in the way.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any

from .._native import __version__
from .digest import digest
from .trials import Study, Trial

_HEADER = b'{"ksvm.SearchCV checkpoint": 1}\n'


class Checkpoint:
    def __init__(self, path: str | PathLike[str], study: Study, estimator: Any, grid: list[dict[str, Any]]) -> None:
        self._path = Path(path)
        # The scorer is left out, since `scoring` and the estimator determine it.
        common = digest((__version__, estimator, vars(study) | {"splits": None, "scorer": None}))
        self._folds = [digest((common, split)) for split in study.splits]
        self._points = [digest(parameters) for parameters in grid]

    def open(self) -> list[Trial]:
        """Return this search's finished trials, and make the file ready for more."""
        with self._path.open("a+b") as file:
            file.seek(0)
            header = file.readline(len(_HEADER))
            if header not in (b"", _HEADER):
                raise ValueError(f"{self._path} is not a checkpoint of SearchCV. Name a new file.")
            lines = file.readlines()
            # A crash may have cut the last line short.
            file.write(_HEADER if not header else b"\n" if lines and not lines[-1].endswith(b"\n") else b"")
        known = dict(_entries(lines))
        keys = ((point, fold) for point in range(len(self._points)) for fold in range(len(self._folds)))
        return [Trial(*key, known[self._key(*key)]) for key in keys if self._key(*key) in known]

    def add(self, trial: Trial) -> None:
        """Keep a trial, unless it failed: its cause, such as a lack of memory, may be gone next time."""
        if trial.result["fit_error"] is None:
            line = json.dumps({"key": self._key(trial.point, trial.fold), "result": trial.result}, default=float)
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")

    def _key(self, point: int, fold: int) -> str:
        return f"{self._folds[fold]}-{self._points[point]}"


def _entries(lines: list[bytes]) -> Iterator[tuple[str, dict[str, Any]]]:
    for line in lines:
        with suppress(ValueError, KeyError, TypeError):
            entry = json.loads(line)
            yield entry["key"], entry["result"]
