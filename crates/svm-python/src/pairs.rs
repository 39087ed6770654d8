//! A fit of many classes in shares: some pairs on each worker, and then all joined.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use svm_model::Fit;

use crate::fit::Problem;
use crate::model::Model;

/// Solves the pairs of classes at these positions.
#[pyfunction]
pub fn fit_pairs(py: Python<'_>, problem: Problem, pairs: Vec<usize>) -> PyResult<Vec<u8>> {
    problem.run(py, |svm, points, targets| {
        let data = svm.prepare(points, targets)?;
        svm.fit_pairs(&*data.gram()?, data.targets(), &pairs)?.to_bytes()
    })
}

/// The model of what [`fit_pairs`] returned for all pairs.
#[pyfunction]
pub fn join_pairs(py: Python<'_>, problem: Problem, shares: Vec<PyBackedBytes>) -> PyResult<Model> {
    problem.run(py, |svm, points, targets| {
        let fits = shares.iter().map(|share| Fit::from_bytes(share));
        let whole = Fit::merge(fits.collect::<Result<Vec<_>, _>>()?)?;
        svm.prepare(points, targets)?.model(whole).map(Model)
    })
}
