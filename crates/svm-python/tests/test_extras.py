"""What scikit-learn's classes lack: the report, progress and warm starts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from ksvm import SVC, SVR, NuSVC, NuSVR, OneClassSVM, _report
from ksvm.kernels import rbf


def test_the_report_describes_the_solution(two_classes):
    model = SVC(gamma=0.2, tol=1e-6).fit(*two_classes)
    report, beta = model.fit_report_, model.dual_coef_[0]
    objective = beta @ rbf(gamma=0.2)(model.support_vectors_) @ beta / 2 - np.abs(beta).sum()
    assert report.objective == pytest.approx(objective, rel=1e-5)
    assert (report.status, report.kernel, report.support_vectors) == ("converged", "rbf(gamma=0.2)", len(beta))
    assert report.iterations == model.n_iter_[0] > 0
    assert report.violation <= 1e-6
    assert abs(report.duality_gap) < 1e-3


def test_only_verbose_prints(iris, capfd):
    SVC().fit(*iris)
    assert capfd.readouterr() == ("", "")
    model = SVC(verbose=True).fit(*iris)
    assert str(model.fit_report_) in capfd.readouterr().out


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_long_fit_shows_progress(n_jobs, rng, monkeypatch):
    def stop_at_the_first_line(printer, line):
        raise InterruptedError(line)

    monkeypatch.setattr(_report.ProgressPrinter, "print", stop_at_the_first_line)
    X, y = rng.normal(size=(100_000, 10)), rng.integers(0, 3, 100_000)
    with pytest.raises(InterruptedError, match=r"iteration \d+, violation"):
        SVC(C=1e4, verbose=True, n_jobs=n_jobs).fit(X, y)


@pytest.mark.parametrize("estimator", [SVC, NuSVC, SVR, NuSVR, OneClassSVM])
def test_a_warm_start_saves_iterations_and_changes_no_result(estimator, four_classes):
    X, y = four_classes
    model = estimator(tol=1e-8, warm_start=True).fit(X, y)
    cold_iterations, cold = model.fit_report_.iterations, model.dual_coef_
    assert model.fit(X, y).fit_report_.iterations < cold_iterations / 2
    assert_allclose(model.dual_coef_, cold, atol=1e-5)


def test_a_warm_start_survives_other_data(iris, two_classes):
    model = SVC(tol=1e-8, warm_start=True).fit(*iris).set_params(C=5).fit(*two_classes)
    assert_allclose(model.dual_coef_, SVC(tol=1e-8, C=5).fit(*two_classes).dual_coef_, atol=1e-5)


@pytest.mark.parametrize("parameters", [{"n_jobs": 0}, {"time_limit": -1}, {"warm_start": None}], ids=str)
def test_bad_values_are_refused(parameters, iris):
    with pytest.raises(ValueError, match=next(iter(parameters))):
        SVC(**parameters).fit(*iris)


def test_numpy_scalars_serve_as_parameters(iris):
    given = {"C": np.float32(2), "gamma": np.float64(0.5), "degree": np.int8(2), "max_iter": np.int64(-1)}
    given |= {"n_jobs": np.int32(1), "shrinking": np.True_, "time_limit": np.inf, "kernel": np.str_("poly")}
    assert SVC(**given).fit(*iris).fit_report_.kernel == "poly(degree=2, gamma=0.5, coef0=0)"
