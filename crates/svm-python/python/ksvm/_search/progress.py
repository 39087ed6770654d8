"""Showing how far a search has come: by `verbose`, and to scikit-learn's callbacks."""

from typing import Any, Self

from .._report import ProgressPrinter
from .trials import Study, Trial


class Progress:
    def __init__(self, search: Any, study: Study, grid: list[dict[str, Any]]) -> None:
        self._search, self._grid, self._folds = search, grid, len(study.splits)
        self._total, self._done = len(grid) * self._folds, 0
        self._printer = ProgressPrinter()
        self._hooks = {"estimator": search, "X": study.X, "y": study.y}
        self._context = search._init_callback_context(max_subtasks=self._total, sequential_subtasks=False)

    def __enter__(self) -> Self:
        self._context.call_on_fit_task_begin(**self._hooks)
        return self

    def __exit__(self, *_: object) -> None:
        self._context.call_on_fit_task_end(**self._hooks)

    def begin(self, resumed: int) -> None:
        """Note how many trials a checkpoint has supplied."""
        self._done = resumed
        if self._search.verbose:
            known = f", of which the checkpoint holds {resumed}" if resumed else ""
            print(
                f"Fitting {self._folds} folds for each of {len(self._grid)} candidates, "
                f"totalling {self._total} fits{known}"
            )

    def add(self, trial: Trial) -> None:
        """Note a trial that has ended."""
        self._done += 1
        standing = f"{self._done} of {self._total} fits"
        if self._search.verbose > 1:
            point = ", ".join(f"{name}={value}" for name, value in self._grid[trial.point].items())
            outcome = f"{trial.result['status']}, score {trial.result['test_scores']}"
            self._printer.print(f"{standing}: {point} on fold {trial.fold}: {outcome}")
        elif self._search.verbose:
            (self._printer.print if self._done == self._total else self._printer.tick)(standing)
        if getattr(self._search, "_skl_callbacks", None):
            number = trial.point * self._folds + trial.fold
            context = self._context.subcontext(task_name="candidate-split-evaluation", task_id=number)
            context.call_on_fit_task_begin(estimator=self._search).call_on_fit_task_end(estimator=self._search)
