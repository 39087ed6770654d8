"""How a fit went: the report afterwards, and the lines that `verbose` prints meanwhile."""

from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._native import Standing


@dataclass(frozen=True)
class FitReport:
    """How a fit ended, over all its pairs of classes."""

    #: The worst pair's: "converged", "iteration limit", "time limit" or "stalled".
    status: str
    #: The solver's steps.
    iterations: int
    #: The dual objective as a minimum, which is LIBSVM's `obj`.
    objective: float
    #: The primal objective's excess over the dual's.
    duality_gap: float
    #: The largest violation of the optimality conditions, to compare with `tol`.
    violation: float
    #: The number of support vectors.
    support_vectors: int
    #: The kernel's formula with every width settled; None for a matrix or a callable.
    kernel: str | None
    #: Whether the kernel is proven positive semidefinite. If not, the result may be only a stationary point.
    proven_psd: bool

    @property
    def converged(self) -> bool:
        """Whether every pair met the tolerance."""
        return self.status == "converged"

    def __str__(self) -> str:
        doubt = "" if self.proven_psd else "; the kernel is not proven positive semidefinite"
        return (
            f"{self.status} after {self.iterations} iterations: {self.support_vectors} support vectors, objective "
            f"{self.objective:.6g}, duality gap {self.duality_gap:.2g}, violation {self.violation:.2g}{doubt}"
        )


class ProgressPrinter:
    """Prints at most a line a second."""

    def __init__(self) -> None:
        self._started = self._printed = monotonic()

    def __call__(self, standing: "Standing") -> None:
        pairs = f"{standing['solved']} of {standing['problems']} pairs solved, " if standing["problems"] > 1 else ""
        self.tick(f"{pairs}iteration {standing['iterations']}, violation {standing['violation']:.2g}")

    def tick(self, line: str) -> None:
        """Print a line, unless one was printed within the last second."""
        if monotonic() - self._printed >= 1:
            self.print(line)

    def print(self, line: object) -> None:
        """Print one line with the time since the fit began."""
        self._printed = monotonic()
        print(f"[ksvm {self._printed - self._started:.1f} s] {line}", flush=True)
