//! A kernel, whose formula may name Python functions.

use std::collections::HashMap;
use std::sync::Arc;

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2};
use pyo3::intern;
use pyo3::prelude::*;
use svm_kernels::{Custom, CustomFactor, Functions, MercerCheck, Metric, Node, Point, Points};

use crate::arrays::{self, Rows};
use crate::chunks::in_chunks;
use crate::error::{OrRaise, value_error};
use crate::interrupt::Interrupt;
use crate::job::Job;

/// The rows given to a Python g at once. An interrupt is noticed between calls.
const ROWS_PER_CALL: usize = 2048;

/// Instances of `ksvm._functions.Function`, by the names that a formula knows them by.
pub type PythonFunctions = HashMap<String, Py<PyAny>>;

/// A parsed formula.
#[pyclass(frozen, module = "ksvm._native")]
pub struct Kernel(pub svm_kernels::Kernel);

/// The fields of `ksvm.kernels.MercerReport`.
#[derive(IntoPyObject)]
struct Spectrum {
    rows: Vec<usize>,
    spectrum: Vec<f64>,
    tolerance: f64,
    witness: Option<(Vec<usize>, Vec<f64>, f64)>,
}

#[pymethods]
impl Kernel {
    #[new]
    fn new(formula: &str, functions: PythonFunctions) -> PyResult<Self> {
        svm_kernels::Kernel::parse_with(formula, &wrap(functions)).or_raise().map(Self)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0)
    }

    fn times(&self, other: &Self) -> Self {
        Self(&self.0 * &other.0)
    }

    fn scaled(&self, weight: f64) -> PyResult<Self> {
        self.0.scaled(weight).or_raise().map(Self)
    }

    fn is_proven_psd(&self) -> bool {
        self.0.is_proven_psd()
    }

    fn parameters(&self) -> Vec<(String, Option<f64>)> {
        self.0.parameters().into_iter().map(|parameter| (parameter.name, parameter.value)).collect()
    }

    fn with_parameter(&self, name: &str, value: f64) -> PyResult<Self> {
        self.0.with_parameter(name, value).or_raise().map(Self)
    }

    fn with_named_columns(&self, names: Vec<String>) -> PyResult<Self> {
        self.0.with_named_columns(&names).or_raise().map(Self)
    }

    fn matrix<'py>(
        &self,
        py: Python<'py>,
        rows: Rows,
        columns: Rows,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let (rows, columns) = (rows.slices()?, columns.slices()?);
        let row_cost = columns.rows as f64 * entry_cost(&self.0, columns.width());
        let job = Job { cost: shareable(&self.0, rows.rows as f64 * row_cost), ..Job::default() };
        let values = job.run(py, |watch| {
            let (rows, columns) = (rows.points()?, columns.points()?);
            self.0.check_points(&rows).or_raise()?;
            // The transpose, stored column by column, is the matrix stored row by row.
            in_chunks(&rows, row_cost, watch, |chunk| {
                Ok(svm_gram::cross_matrix(&self.0, &columns, &chunk)?.data.into())
            })
        })?;
        let matrix = Array2::from_shape_vec((rows.rows, columns.rows), values);
        Ok(matrix.map_err(value_error)?.into_pyarray(py))
    }

    fn check(&self, py: Python<'_>, rows: Rows, max_rows: usize, seed: u64) -> PyResult<Spectrum> {
        let (rows, check) = (rows.slices()?, MercerCheck { max_rows, seed });
        let report = Job::default().run(py, |_| check.run(&self.0, &rows.points()?).or_raise())?;
        Ok(Spectrum {
            rows: report.rows,
            spectrum: report.spectrum,
            tolerance: report.tolerance,
            witness: report.witness.map(|witness| (witness.rows, witness.vector, witness.value)),
        })
    }
}

/// Offers each function to the parser both as a g and as a base kernel.
pub fn wrap(functions: PythonFunctions) -> Functions {
    functions.into_iter().fold(Functions::new(), |all, (name, function)| {
        let function = Arc::new(function);
        let twin = function.clone();
        all.with_factor(CustomFactor::batched(&name, move |points| factors(&function, points)))
            .with_kernel(Custom::new(&name, move |x, z| value(&twin, x, z)))
    })
}

fn factors(g: &Py<PyAny>, points: &Points) -> Vec<f64> {
    let rows = Vec::from_iter(0..points.len());
    let call = |rows| {
        Interrupt::current().call(|py| {
            let rows = arrays::to_python(py, &points.select(rows))?;
            arrays::to_vec::<f64>(&g.bind(py).call_method1(intern!(py, "factors"), (rows,))?)
        })
    };
    rows.chunks(ROWS_PER_CALL).map_while(call).flatten().collect()
}

fn value(kernel: &Py<PyAny>, x: Point, z: Point) -> f64 {
    let value = Interrupt::current().call(|py| {
        let entries = |point: Point| match point {
            Point::Dense(values) => (PyArray1::from_slice(py, values), None),
            Point::Sparse { indices, values } => {
                (PyArray1::from_slice(py, values), Some(PyArray1::from_slice(py, indices)))
            }
        };
        kernel.bind(py).call_method1(intern!(py, "value"), (entries(x), entries(z)))?.extract()
    });
    value.unwrap_or(f64::NAN)
}

/// Roughly the multiply-adds of one kernel value, for rows that store `width` values.
pub fn entry_cost(kernel: &svm_kernels::Kernel, width: f64) -> f64 {
    let of_leaf = |node: &Node| match node {
        Node::Base(base) => match base.metric() {
            Metric::Dot | Metric::SquaredDistance => width + 16.0,
            _ => 8.0 * width + 16.0,
        },
        _ => 1.0,
    };
    leaves(kernel).into_iter().map(of_leaf).sum()
}

/// `cost`, or none of it if every kernel value needs the GIL.
pub fn shareable(kernel: &svm_kernels::Kernel, cost: f64) -> f64 {
    if leaves(kernel).iter().any(|leaf| matches!(leaf, Node::Custom(_))) { 0.0 } else { cost }
}

fn leaves(kernel: &svm_kernels::Kernel) -> Vec<&Node> {
    match kernel.node() {
        Node::Sum(terms) => terms.iter().flat_map(|(_, term)| leaves(term)).collect(),
        Node::Product(factors) => factors.iter().flat_map(leaves).collect(),
        Node::Conformal(k, _) | Node::Normalize(k) | Node::Columns(k, _) => leaves(k),
        leaf => vec![leaf],
    }
}
