//! Fitting, on rows of features, on a matrix of kernel values, or on blocks that Python computes.

use std::time::Duration;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use svm_gram::FnGram;
use svm_kernels::Points;
use svm_model::{ClassWeights, Formulation, Svm, Targets};
use svm_tune::Learning;

use crate::arrays::{Rows, Slices, positions};
use crate::error::{OrRaise, value_error};
use crate::interrupt::Interrupt;
use crate::job::Job;
use crate::kernel::{Kernel, entry_cost, shareable};
use crate::labels;
use crate::model::Model;

/// `ksvm._parameters.Settings`: an estimator's parameters, apart from its kernel.
#[derive(FromPyObject)]
pub struct Settings {
    /// The problem to solve.
    #[pyo3(from_py_with = formulation)]
    pub formulation: Formulation,
    tolerance: f64,
    shrinking: bool,
    max_iterations: Option<u64>,
    time_limit: Option<f64>,
    /// The budget for kernel values.
    pub cache_megabytes: f64,
    n_jobs: Option<i64>,
    balanced: bool,
    class_weights: Option<Vec<f64>>,
    probability_seed: Option<u64>,
    warm_start: Option<Py<Model>>,
    on_progress: Option<Py<PyAny>>,
    #[pyo3(from_py_with = learning)]
    learning: Learning,
}

/// Reads `None`, or the name and the value of a method's parameter.
fn learning(object: &Bound<'_, PyAny>) -> PyResult<Learning> {
    let Some((name, value)) = object.extract::<Option<(String, f64)>>()? else {
        return Ok(Learning::Fixed);
    };
    match name.as_str() {
        "norm" => Ok(Learning::Weights { norm: value }),
        "spread" => Ok(Learning::Conformal { spread: value }),
        _ => Err(value_error(format!("no way to learn a kernel has the parameter {name:?}"))),
    }
}

/// Reads the formulation's name, C, nu and epsilon.
pub fn formulation(object: &Bound<'_, PyAny>) -> PyResult<Formulation> {
    let (name, c, nu, epsilon): (String, f64, f64, f64) = object.extract()?;
    Ok(match name.as_str() {
        "C-SVC" => Formulation::CSvc { c },
        "nu-SVC" => Formulation::NuSvc { nu },
        "one-class" => Formulation::OneClass { nu },
        "epsilon-SVR" => Formulation::EpsilonSvr { c, epsilon },
        "nu-SVR" => Formulation::NuSvr { c, nu },
        _ => return Err(value_error(format!("there is no formulation {name:?}"))),
    })
}

impl Settings {
    /// The trainer that these settings describe, for the classes of these targets.
    pub fn svm(&self, targets: &Targets) -> Svm<'_> {
        let class_weights = match (&self.class_weights, targets) {
            (Some(factors), Targets::Labels(labels)) => {
                ClassWeights::Given(labels.classes().iter().cloned().zip(factors.clone()).collect())
            }
            _ if self.balanced => ClassWeights::Balanced,
            _ => ClassWeights::Equal,
        };
        Svm::new(self.formulation)
            .class_weights(class_weights)
            .class_weights_as_costs(matches!(self.formulation, Formulation::CSvc { .. }))
            .probabilities(self.probability_seed.is_some())
            .seed(self.probability_seed.unwrap_or_default())
            .tolerance(self.tolerance)
            .shrinking(self.shrinking)
            .max_iterations(self.max_iterations)
            .time_limit(self.time_limit.and_then(|limit| Duration::try_from_secs_f64(limit).ok()))
            .cache_bytes((self.cache_megabytes * f64::from(1 << 20)) as usize)
            .warm_start(self.warm_start.as_ref().map(|model| &model.get().0))
    }

    /// A job of this cost, with these settings' threads and progress.
    pub fn job(&self, cost: f64) -> Job<'_> {
        Job { cost, n_jobs: self.n_jobs, on_progress: self.on_progress.as_ref() }
    }
}

/// `ksvm._native.Problem`: a fit of rows of features or, with no kernel, of kernel values.
#[derive(FromPyObject)]
pub struct Problem<'py> {
    #[pyo3(item(0))]
    settings: Settings,
    #[pyo3(item(1))]
    kernel: Option<Py<Kernel>>,
    #[pyo3(item(2))]
    rows: Rows<'py>,
    #[pyo3(item(3), from_py_with = labels::targets)]
    targets: Targets,
    #[pyo3(item(4))]
    weights: Option<PyReadonlyArray1<'py, f64>>,
}

impl Problem<'_> {
    /// Runs `work` as a job, with the trainer that the settings describe.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(Svm, Points, Targets) -> svm_model::Result<T> + Send,
    ) -> PyResult<T> {
        let (rows, kernel) =
            (self.rows.slices()?, self.kernel.as_ref().map(|kernel| &kernel.get().0));
        let weights = self.weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
        let (svm, targets) = (self.settings.svm(&self.targets).weights(weights), self.targets);
        let svm = match kernel {
            Some(kernel) => svm.kernel(kernel.clone()),
            None => svm.precomputed(),
        };
        let job = self.settings.job(cost(kernel, rows));
        job.run(py, |watch| work(svm.observer(watch), rows.points()?, targets).or_raise())
    }
}

/// Roughly the multiply-adds of a fit that threads could share.
pub fn cost(kernel: Option<&svm_kernels::Kernel>, rows: Slices) -> f64 {
    let entries = (rows.rows as f64).powi(2);
    kernel.map_or(entries * 8.0, |k| shareable(k, entries * entry_cost(k, rows.width())))
}

/// Fits a [`Problem`].
#[pyfunction]
pub fn fit(py: Python<'_>, problem: Problem) -> PyResult<Model> {
    let learning = problem.settings.learning;
    let model = problem.run(py, |svm, points, targets| match learning {
        Learning::Fixed => svm.fit(points, targets),
        _ => learning.fit(&svm, points, targets),
    });
    model.map(Model)
}

/// Fits on `count` objects whose kernel values `block(rows, columns)` gives.
///
/// It runs on the calling thread alone, so `block` need not be safe for threads.
#[pyfunction]
pub fn fit_blocks(
    py: Python<'_>,
    settings: Settings,
    block: Py<PyAny>,
    count: usize,
    #[pyo3(from_py_with = labels::targets)] targets: Targets,
    weights: Option<PyReadonlyArray1<f64>>,
) -> PyResult<Model> {
    let weights = weights.as_ref().map(|weights| weights.as_slice()).transpose()?;
    let svm = settings.svm(&targets).weights(weights);
    svm.check(count, &targets).or_raise()?;
    let fill = |rows: &[usize], columns: &[usize], out: &mut [f64]| {
        let filled = Interrupt::current().call(|py| {
            let values = block.bind(py).call1((positions(py, rows), positions(py, columns)))?;
            out.copy_from_slice(values.extract::<PyReadonlyArray2<f64>>()?.as_slice()?);
            Ok(())
        });
        filled.ok_or_else(|| "the kernel function raised an exception".into())
    };
    let model = settings.job(0.0).run(py, |watch| {
        let gram = FnGram::from_blocks(count, fill, &svm.gram_options(&targets)).or_raise()?;
        svm.observer(watch).fit_gram(&gram, targets).or_raise()
    });
    model.map(Model)
}
