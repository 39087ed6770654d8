//! A model's outputs for many rows.

use numpy::IntoPyArray;
use pyo3::prelude::*;
use svm_model::{Model, Queries};

use crate::arrays::Slices;
use crate::chunks::in_chunks;
use crate::error::{OrRaise, value_error};
use crate::job::Job;
use crate::kernel::{entry_cost, shareable};

/// A model and the rows that it is asked about.
pub struct Request<'a> {
    /// The model.
    pub model: &'a Model,
    /// What is wanted: `classes`, `scores`, `ovr` or `probabilities`.
    pub output: &'a str,
    /// The rows.
    pub rows: Slices<'a>,
    /// Whether the rows are kernel values against the support vectors alone.
    pub against_support: bool,
    /// The estimator's `n_jobs`.
    pub n_jobs: Option<i64>,
}

impl Request<'_> {
    /// The output for all rows, as a flat array.
    pub fn answer<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let values = match self.output {
            "classes" => {
                let classes = self.run(py, |model, rows| model.class_indices(rows))?;
                return Ok(classes.into_pyarray(py).into_any());
            }
            "scores" => self.run(py, |model, rows| model.scores(rows)),
            "ovr" => self.run(py, |model, rows| model.ovr_scores(rows)),
            "probabilities" => self.run(py, |model, rows| Ok(model.probabilities(rows)?.values)),
            other => Err(value_error(format!("there is no output {other:?}"))),
        };
        Ok(values?.into_pyarray(py).into_any())
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        predict: fn(&Model, Queries) -> svm_model::Result<Vec<T>>,
    ) -> PyResult<Vec<T>> {
        let (model, row_cost) = (self.model, self.row_cost());
        let cost = self.rows.rows as f64 * row_cost;
        let cost = model.kernel().map_or(cost, |kernel| shareable(kernel, cost));
        Job { cost, n_jobs: self.n_jobs, on_progress: None }.run(py, |watch| {
            let points = self.rows.points()?;
            // Checked whole, so that an error counts rows from the caller's first, not a chunk's.
            if let (Some(kernel), None) = (model.kernel(), model.scaling()) {
                kernel.check_points(&points).or_raise()?;
            }
            // Scores keep their chunks, so that no bit can depend on the threads. Labels need not,
            // and are found in low precision.
            let speed = if self.output == "classes" { 2 * rayon::current_num_threads() } else { 1 };
            in_chunks(&points, row_cost / speed as f64, watch, |chunk| match self.against_support {
                true => predict(model, Queries::SupportKernel(chunk)),
                false => predict(model, Queries::Rows(chunk)),
            })
        })
    }

    fn row_cost(&self) -> f64 {
        let sums = self.model.expansion().coefficients().len() + 32 * self.model.outputs();
        let kernel_values = self.model.kernel().zip(self.model.support_vectors());
        let kernel_values = kernel_values.map_or(0.0, |(kernel, vectors)| {
            let count = vectors.len() as f64;
            count * entry_cost(kernel, vectors.values().len() as f64 / count.max(1.0))
        });
        self.rows.width() + sums as f64 + kernel_values
    }
}
