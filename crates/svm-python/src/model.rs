//! A fitted model: its outputs, its parts and its files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;
use svm_kernels::Points;
use svm_model::{Calibration, Formulation, Outcome, Status};

use crate::arrays::{self, Rows, positions};
use crate::error::{OrRaise, value_error};
use crate::job::Job;
use crate::kernel::{PythonFunctions, wrap};
use crate::predict::Request;
use crate::{labels, table};

/// A fitted model. It never changes, so threads may share it.
#[pyclass(frozen, module = "ksvm._native")]
pub struct Model(pub svm_model::Model);

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// `ksvm._native.Report`. The lists have an entry for each of the model's scores.
#[derive(IntoPyObject)]
struct Report<'py> {
    parameters: BTreeMap<&'static str, f64>,
    rows: usize,
    class_weights: Array<'py, f64>,
    proven_psd: bool,
    iterations: Array<'py, u64>,
    objective: Array<'py, f64>,
    duality_gap: Array<'py, f64>,
    violation: Array<'py, f64>,
}

/// What Python calls a status.
pub fn status_name(status: Status) -> &'static str {
    match status {
        Status::Converged => "converged",
        Status::IterationLimit => "iteration limit",
        Status::TimeLimit => "time limit",
        Status::Stalled => "stalled",
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8], functions: PythonFunctions) -> PyResult<Self> {
        let read = || svm_model::Model::from_bytes_with(bytes, &wrap(functions));
        Job::default().run(py, |_| read().or_raise()).map(Self)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, functions: PythonFunctions) -> PyResult<Self> {
        let read = || svm_model::Model::load_with(path, &wrap(functions));
        Job::default().run(py, |_| read().or_raise()).map(Self)
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        Job::default().run(py, |_| self.0.to_bytes().or_raise())
    }

    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        notes: BTreeMap<String, String>,
        names: Option<Vec<String>>,
        label: Option<String>,
    ) -> PyResult<()> {
        Job::default().run(py, |_| {
            let mut model = self.0.clone();
            model.notes_mut().extend(notes);
            if let Some(names) = names {
                model.set_schema(Some(table::schema_of_frame(&self.0, names, label)?));
            }
            model.save(path).or_raise()
        })
    }

    /// Writes column j as the index j + `first_index`. A schema is dropped if it only names columns.
    fn save_libsvm(
        &self,
        py: Python<'_>,
        path: PathBuf,
        first_index: u32,
        keep_schema: bool,
    ) -> PyResult<()> {
        Job::default().run(py, |_| {
            let mut model = self.0.clone();
            model.set_schema(self.0.schema().filter(|_| keep_schema).cloned());
            if let Some(vectors) = self.0.support_vectors().filter(|_| first_index > 0) {
                let shift =
                    |(column, value): (u32, f64)| (column.saturating_add(first_index), value);
                let shifted = vectors.iter().map(|vector| vector.entries().map(shift));
                model
                    .set_support_vectors(Points::from_sparse_rows(shifted).or_raise()?)
                    .or_raise()?;
            }
            model.save_libsvm(path).or_raise()
        })
    }

    fn predict<'py>(
        &self,
        py: Python<'py>,
        output: &str,
        rows: Rows,
        against_support: bool,
        n_jobs: Option<i64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Request { model: &self.0, output, rows: rows.slices()?, against_support, n_jobs }.answer(py)
    }

    fn encode<'py>(
        &self,
        header: &Bound<'py, PyAny>,
        rows: usize,
        column: &Bound<'py, PyAny>,
    ) -> PyResult<(Bound<'py, PyAny>, Vec<String>)> {
        let schema = self.0.schema().ok_or_else(|| value_error("the model has no schema"))?;
        let (points, unseen) = table::encode(schema, header, rows, column)?;
        Ok((arrays::to_python(header.py(), &points)?, unseen))
    }

    fn kind(&self) -> String {
        self.0.kind().to_string()
    }

    fn formula(&self) -> Option<String> {
        self.0.kernel().map(ToString::to_string)
    }

    fn classes(&self, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        self.0.classes().iter().map(|class| labels::to_python(py, class)).collect()
    }

    fn notes(&self) -> &BTreeMap<String, String> {
        self.0.notes()
    }

    /// The names of the table's columns that give features.
    fn columns(&self) -> Option<Vec<&str>> {
        let used = self.0.schema()?.columns().iter().filter(|column| column.features() > 0);
        Some(used.map(|column| column.name.as_str()).collect())
    }

    /// The support vectors' number of columns, and whether any has a value in the first.
    fn extent(&self) -> Option<(usize, bool)> {
        let vectors = self.0.support_vectors()?;
        let mut first_entries = vectors.iter().filter_map(|vector| vector.entries().next());
        Some((vectors.columns(), first_entries.any(|(column, value)| column == 0 && value != 0.0)))
    }

    fn is_scaled(&self) -> bool {
        self.0.scaling().is_some()
    }

    fn support<'py>(&self, py: Python<'py>) -> Array<'py, isize> {
        positions(py, self.0.expansion().support())
    }

    fn class_sizes<'py>(&self, py: Python<'py>) -> Array<'py, isize> {
        positions(py, self.0.expansion().class_sizes())
    }

    fn coefficients<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        PyArray1::from_slice(py, self.0.expansion().coefficients())
    }

    fn biases<'py>(&self, py: Python<'py>) -> Array<'py, f64> {
        PyArray1::from_slice(py, self.0.expansion().biases())
    }

    fn support_vectors<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.support_vectors().map(|vectors| arrays::to_python(py, vectors)).transpose()
    }

    fn linear_weights<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        arrays::to_python(py, &Job::default().run(py, |_| self.0.linear_weights().or_raise())?)
    }

    /// Platt's A and B for each pair of classes; empty without probabilities.
    fn sigmoids(&self) -> Vec<(f64, f64)> {
        match self.0.calibration() {
            Some(Calibration::Sigmoids(all)) => all.iter().map(|one| (one.a, one.b)).collect(),
            _ => Vec::new(),
        }
    }

    fn has_probabilities(&self) -> bool {
        self.0.calibration().is_some()
    }

    fn status(&self) -> &'static str {
        status_name(self.0.report().map(svm_model::Report::status).unwrap_or_default())
    }

    fn report<'py>(&self, py: Python<'py>) -> Option<Report<'py>> {
        let report = self.0.report()?;
        let each =
            |field: fn(&Outcome) -> f64| PyArray1::from_iter(py, report.outcomes.iter().map(field));
        let epsilon = match report.formulation {
            Formulation::EpsilonSvr { epsilon, .. } => Some(epsilon),
            _ => None,
        };
        let (c, nu) = (report.formulation.c(), report.formulation.nu());
        let parameters =
            [("C", c), ("nu", nu), ("epsilon", epsilon), ("tol", Some(report.tolerance))];
        Some(Report {
            parameters: parameters
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?)))
                .collect(),
            rows: report.rows,
            class_weights: PyArray1::from_slice(py, &report.class_weights),
            proven_psd: report.proven_psd,
            iterations: PyArray1::from_iter(py, report.outcomes.iter().map(|one| one.iterations)),
            objective: each(|one| one.objective),
            duality_gap: each(|one| one.duality_gap),
            violation: each(|one| one.violation),
        })
    }
}
