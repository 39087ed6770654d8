"""Times ksvm against other exact SVMs on a folder of LIBSVM data sets, and checks its answers."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from cases import CASES, Case, Split
from entrant import MODULES, Entrant, Result
from optimality import violation

OUTRUN = 3.0  # a peer is stopped at this multiple of the best peer's time
MOST_DENSE_COLUMNS = 2000
MOST_VIOLATION = 2e-3  # twice the tolerance
MOST_DIFFERING = 0.003


def is_installed(library: str) -> bool:
    return find_spec(MODULES[library].partition(".")[0]) is not None


def other_peers(case: Case, split: Split) -> list[Entrant]:
    """Each installed peer besides scikit-learn, in each form that might be its fastest."""
    layouts = [False] * (split.x.shape[1] <= MOST_DENSE_COLUMNS) + [True] * case.sparse
    onedal = [Entrant("oneDAL", sparse, dtype) for sparse in layouts for dtype in ("float32", "float64")]
    peers = [*onedal * (case.estimator != "OneClassSVM"), Entrant("LIBSVM", True), Entrant("ThunderSVM", case.sparse)]
    return [peer for peer in peers if is_installed(peer.library)]


def judge(case: Case, split: Split, result: Result, reference: Result) -> tuple[float, float]:
    """The KKT violation, and the share of predictions unlike the reference's. NaN where unknown."""
    kkt = differing = np.nan
    if result.coefficients is not None:
        kkt = float(violation(case.estimator, split.x, split.y, result.coefficients, case.params))
    if result.predictions is not None and reference.predictions is not None:
        # A regression's targets are standardised, and labels are whole numbers.
        differing = float(np.mean(~np.isclose(result.predictions, reference.predictions, rtol=0, atol=0.01)))
    return kkt, differing


def show(entrant: Entrant, result: Result, kkt: float, differing: float) -> None:
    figures = [(result.fit, ".3g"), (result.predict, ".3g"), (kkt, ".1e"), (differing, ".2%")]
    cells = [format(value, form) if np.isfinite(value) else "-" for value, form in figures]
    print_row(str(entrant), *cells, *["crashed"] * result.crashed, *["infeasible"] * (kkt == np.inf))


def print_row(name: str, *cells: str) -> None:
    print(f"{name:30}", *(f"{cell:>10}" for cell in cells), flush=True)


def compare(case: Case, split: Split, limit: float) -> tuple[float, float] | None:
    """Prints each library's figures. Returns ksvm's speed-ups in fitting and predicting, if it is right."""

    def enter(entrant: Entrant, limit: float, reference: Result | None) -> tuple[Result, float, float]:
        result = entrant.run(case, split, limit)
        kkt, differing = judge(case, split, result, reference or result)
        show(entrant, result, kkt, differing)
        return result, kkt, differing

    reference, reference_kkt, _ = enter(Entrant("scikit-learn", case.sparse), limit, None)
    fit, predict = reference.fit, reference.predict
    for peer in other_peers(case, split):
        result, _, _ = enter(peer, min(limit, OUTRUN * max(fit, predict) + 1), reference)
        fit, predict = min(fit, result.fit), min(predict, result.predict)
    ours, kkt, differing = enter(Entrant("ksvm", case.sparse), limit, reference)

    # scikit-learn keeps its kernel values in f32, and so can miss the tolerance itself.
    allowed = max(MOST_VIOLATION, 2 * reference_kkt if np.isfinite(reference_kkt) else 0)
    if np.isnan(differing):
        print("FAULT: ksvm or scikit-learn did not finish, so the answer is unchecked")
    elif not kkt <= allowed:
        print(f"FAULT: ksvm's KKT violation is over {allowed:.1e}")
    elif differing > max(MOST_DIFFERING, 1 / split.x_test.shape[0]):
        print("FAULT: too many of ksvm's predictions differ from scikit-learn's")
    else:
        print(f"ksvm against the fastest peer: fit {fit / ours.fit:.1f}x, predict {predict / ours.predict:.1f}x")
        return fit / ours.fit, predict / ours.predict
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the data sets, plain or compressed")
    parser.add_argument("names", nargs="*", metavar="case", help=f"{', '.join(CASES)}; by default all in the folder")
    parser.add_argument("--limit", type=float, default=600, help="the most seconds for one fit or prediction")
    args = parser.parse_args()
    found = {name: files for name, case in CASES.items() if (files := case.files(args.folder))}
    if missing := [name for name in args.names or CASES if name not in found]:
        message = f"{args.folder} has no data for {', '.join(missing)}"
        if args.names or not found:
            parser.error(f"{message}; the cases with data are: {', '.join(found) or 'none'}")
        print(message)
    if not 0 < args.limit < 1e6:
        parser.error("--limit must be above 0 and below a million")
    if not is_installed("ksvm"):
        parser.error("ksvm is not installed")
    if absent := [library for library in MODULES if not is_installed(library)]:
        print(f"not installed, so not compared: {', '.join(absent)}")

    outcomes = []
    for name in args.names or found:
        split = CASES[name].load(found[name])
        print_row(
            f"\n{name}, {split.x.shape[0]} × {split.x.shape[1]}".ljust(31), "fit, s", "predict, s", "KKT", "differing"
        )
        outcomes.append(compare(CASES[name], split, args.limit))
    if faults := outcomes.count(None):
        print(f"\n{faults} of {len(outcomes)} cases had a fault")
        return 1
    print()
    for job, ratios in zip(["fit", "predict"], zip(*filter(None, outcomes), strict=True), strict=True):
        print(f"{job}: geometric mean {geometric_mean(ratios):.1f}x, worst {min(ratios):.1f}x")
    return 0


if __name__ == "__main__":
    sys.exit(main())
