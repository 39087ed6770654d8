//! The shared fits of `ksvm.SearchCV`.

use std::sync::Arc;
use std::time::Instant;

use pyo3::prelude::*;
use rayon::prelude::*;
use svm_kernels::Points;
use svm_model::{Folds, Formulation, Result, Svm, Targets};
use svm_tune::{Candidate, Search, Trial};

use crate::arrays::{Rows, Slices, to_vec};
use crate::fit::{self, Settings};
use crate::job::{Job, Watch};
use crate::kernel::Kernel;
use crate::labels;
use crate::metrics::{Metric, measure};
use crate::model::{Model, status_name};

/// `ksvm._search.prepared.Prepared`: candidates and splits of one set of rows.
#[derive(FromPyObject)]
struct Sweep {
    settings: Settings,
    kernels: Vec<Option<Py<Kernel>>>,
    candidates: Vec<Point>,
    #[pyo3(from_py_with = labels::targets)]
    targets: Targets,
    weights: Option<Vec<f64>>,
    splits: Vec<Split>,
    /// `None` if Python scores the models.
    metrics: Option<Vec<Metric>>,
    score_weights: Option<Vec<f64>>,
    scores_training: bool,
}

/// A formulation, and a place among the kernels.
#[derive(FromPyObject)]
struct Point(#[pyo3(from_py_with = fit::formulation)] Formulation, usize);

/// The training rows and the held-out rows.
#[derive(FromPyObject)]
struct Split(#[pyo3(from_py_with = rows)] Vec<usize>, #[pyo3(from_py_with = rows)] Vec<usize>);

fn rows(array: &Bound<'_, PyAny>) -> PyResult<Vec<usize>> {
    Ok(to_vec(array)?.into_iter().map(isize::cast_unsigned).collect())
}

/// `ksvm._native.Ended`: a fit that succeeded.
#[derive(IntoPyObject)]
struct Ended {
    candidate: usize,
    split: usize,
    status: &'static str,
    fit_seconds: f64,
    score_seconds: f64,
    /// The metrics of the held-out rows, and then perhaps of the training rows.
    scores: Vec<Vec<f64>>,
    model: Option<Model>,
}

/// Runs sweeps side by side, and calls `receive(sweep, ended)` on this thread as each fit ends.
///
/// A fit that fails is left out, and so is a sweep that cannot begin.
#[pyfunction]
pub fn sweep(
    py: Python<'_>,
    sweeps: Vec<(Rows, Bound<PyAny>)>,
    n_jobs: Option<i64>,
    receive: Py<PyAny>,
) -> PyResult<()> {
    let (mut lot, mut cost) = (Vec::new(), 0.0);
    for (rows, object) in &sweeps {
        let (rows, mut sweep) = (rows.slices()?, object.extract::<Sweep>()?);
        sweep.settings.cache_megabytes /= sweeps.len() as f64;
        cost += sweep.cost(rows);
        lot.push((rows, sweep, Arc::new((receive.clone_ref(py), object.clone().unbind()))));
    }
    Job { cost, n_jobs, on_progress: None }.run(py, |watch| {
        lot.par_iter().for_each(|(rows, sweep, python)| {
            let report = |ended: Ended| {
                let python = python.clone();
                watch.on_caller(move |py| python.0.call1(py, (&python.1, ended)).map(drop));
            };
            rows.points().ok().and_then(|points| sweep.run(points, watch, report).ok());
        });
        watch.check()
    })
}

impl Sweep {
    fn kernel(&self, place: usize) -> Option<&svm_kernels::Kernel> {
        self.kernels[place].as_ref().map(|kernel| &kernel.get().0)
    }

    fn cost(&self, rows: Slices) -> f64 {
        let each =
            self.candidates.iter().map(|&Point(_, place)| fit::cost(self.kernel(place), rows));
        each.sum::<f64>() * self.splits.len() as f64
    }

    fn run(&self, points: Points, watch: &Watch, report: impl Fn(Ended) + Sync) -> Result<()> {
        let svm = self.settings.svm(&self.targets).weights(self.weights.as_deref());
        let svm = svm.clone().formulation(self.mildest(&svm));
        let settle = |place| self.kernel(place).map(|kernel| self.settle(&svm, &points, kernel));
        let kernels = Vec::from_iter((0..self.kernels.len()).map(settle));
        let candidate = |(number, &Point(formulation, place)): (usize, &Point)| {
            let kernel = kernels[place].as_ref().map(Result::as_ref).transpose().ok()?;
            Some((number, Candidate::new(formulation, kernel.cloned())))
        };
        let (numbers, candidates): (Vec<_>, Vec<_>) =
            self.candidates.iter().enumerate().filter_map(candidate).unzip();

        let splits = self.splits.iter().map(|split| (split.0.clone(), split.1.clone()));
        let folds = Folds::listed(points.len(), splits.collect())?;
        let svm = if self.kernel(0).is_some() { svm } else { svm.precomputed() };
        let search = Search::new(svm, points, self.targets.clone(), folds)?.observer(watch);
        let judge = |trial: Trial| self.ended(numbers[trial.candidate], trial).map(&report);
        search.sweep(&candidates, judge).map(drop)
    }

    /// The formulation with which to check the rows, so that one bad candidate does not stop all.
    fn mildest(&self, svm: &Svm) -> Formulation {
        let all = self.candidates.iter().map(|point| point.0);
        let valid = all.filter(|&one| svm.clone().formulation(one).check_parameters().is_ok());
        let nu = |one: &Formulation| one.nu().unwrap_or_default();
        valid.min_by(|a, b| nu(a).total_cmp(&nu(b))).unwrap_or(self.settings.formulation)
    }

    /// Gives an open gamma the value that a fit of the training rows would. There is then one split.
    fn settle(
        &self,
        svm: &Svm,
        points: &Points,
        kernel: &svm_kernels::Kernel,
    ) -> Result<svm_kernels::Kernel> {
        if kernel.check_resolved().is_ok() {
            return Ok(kernel.clone());
        }
        let mut weights = vec![0.0; points.len()];
        for &row in &self.splits[0].0 {
            weights[row] += self.weights.as_ref().map_or(1.0, |given| given[row]);
        }
        let svm = svm.clone().kernel(kernel.clone()).weights(&weights[..]);
        let prepared = svm.prepare(points.view(), self.targets.clone())?;
        Ok(prepared.kernel().unwrap_or(kernel).clone())
    }

    fn ended(&self, candidate: usize, trial: Trial) -> Option<Ended> {
        let (fitted, started) = (trial.fitted.ok()?, Instant::now());
        let (mut scores, mut model) = (Vec::new(), None);
        match &self.metrics {
            Some(metrics) => {
                let parts = [trial.held_out, trial.training];
                for rows in &parts[..1 + usize::from(self.scores_training)] {
                    let weights = self.score_weights.as_deref();
                    scores.push(measure(metrics, &fitted, rows, &self.targets, weights).ok()?);
                }
            }
            None => model = Some(Model(fitted.model().ok()?)),
        }
        Some(Ended {
            candidate,
            split: trial.fold,
            status: status_name(fitted.status()),
            fit_seconds: trial.seconds,
            score_seconds: started.elapsed().as_secs_f64(),
            scores,
            model,
        })
    }
}
