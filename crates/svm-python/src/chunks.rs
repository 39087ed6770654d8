//! Long work on rows in short runs, so that Ctrl-C is noticed between them.

use pyo3::prelude::*;
use svm_kernels::Points;

use crate::error::OrRaise;
use crate::job::Watch;

/// Multiply-adds that one core does in about a tenth of a second.
const CHUNK_COST: f64 = 2e9;

/// Joins the results of `work` on runs of rows that each take a fraction of a second.
pub fn in_chunks<T>(
    points: &Points,
    row_cost: f64,
    watch: &Watch,
    work: impl Fn(Points) -> svm_model::Result<Vec<T>>,
) -> PyResult<Vec<T>> {
    let chunks = (points.len() as f64 * row_cost / CHUNK_COST).ceil() as usize;
    if chunks <= 1 {
        return work(points.view()).or_raise();
    }
    let (step, mut all) = (points.len().div_ceil(chunks), Vec::new());
    for start in (0..points.len()).step_by(step) {
        watch.check()?;
        all.append(&mut work(points.slice(start..points.len().min(start + step))).or_raise()?);
    }
    Ok(all)
}
