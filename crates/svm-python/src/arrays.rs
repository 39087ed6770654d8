//! NumPy's arrays as [`Points`], and back.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use svm_kernels::Points;

use crate::error::{OrRaise, value_error};

/// Rows as `ksvm._inputs.as_rows` gives them: an array, or the parts of a CSR matrix.
pub enum Rows<'py> {
    /// C-ordered values.
    Dense(PyReadonlyArray2<'py, f64>),
    /// Values, indices, offsets and the number of columns.
    Sparse(Csr<'py>),
}

type Csr<'py> =
    (PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, u32>, PyReadonlyArray1<'py, usize>, usize);

impl<'py> FromPyObject<'_, 'py> for Rows<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match object.cast::<PyArray2<f64>>() {
            Ok(array) if array.is_c_contiguous() => Ok(Self::Dense(array.try_readonly()?)),
            Ok(_) => Err(value_error("the array is not C-ordered")),
            Err(_) => object.extract().map(Self::Sparse),
        }
    }
}

impl Rows<'_> {
    /// The arrays' memory, which other threads may read without the GIL.
    pub fn slices(&self) -> PyResult<Slices<'_>> {
        Ok(match self {
            Self::Dense(array) => {
                let (rows, columns) = (array.shape()[0], array.shape()[1]);
                Slices { values: array.as_slice()?, pattern: None, rows, columns }
            }
            Self::Sparse((values, indices, offsets, columns)) => Slices {
                values: values.as_slice()?,
                pattern: Some((offsets.as_slice()?, indices.as_slice()?)),
                rows: offsets.len().saturating_sub(1),
                columns: *columns,
            },
        })
    }
}

/// Borrowed rows whose values are not yet checked, since that takes a pass over them.
#[derive(Clone, Copy)]
pub struct Slices<'a> {
    values: &'a [f64],
    pattern: Option<(&'a [usize], &'a [u32])>,
    /// The number of rows.
    pub rows: usize,
    columns: usize,
}

impl<'a> Slices<'a> {
    /// Checks the rows, and copies nothing.
    pub fn points(self) -> PyResult<Points<'a>> {
        match self.pattern {
            None => Points::dense(self.values, self.rows, self.columns),
            Some((offsets, indices)) => Points::sparse(offsets, indices, self.values, self.columns),
        }
        .or_raise()
    }

    /// The mean number of stored values in a row.
    pub fn width(self) -> f64 {
        self.values.len() as f64 / self.rows.max(1) as f64
    }
}

/// A copy of the points in the form of [`Rows`].
pub fn to_python<'py>(py: Python<'py>, points: &Points) -> PyResult<Bound<'py, PyAny>> {
    let values = PyArray1::from_slice(py, points.values());
    let Some((offsets, indices)) = points.pattern() else {
        return Ok(values.reshape([points.len(), points.columns()])?.into_any());
    };
    let (indices, offsets) = (PyArray1::from_slice(py, indices), PyArray1::from_slice(py, offsets));
    Ok((values, indices, offsets, points.columns()).into_pyobject(py)?.into_any())
}

/// Positions, in the type that NumPy indexes with.
pub fn positions<'py>(py: Python<'py>, positions: &[usize]) -> Bound<'py, PyArray1<isize>> {
    PyArray1::from_iter(py, positions.iter().map(|&position| position as isize))
}

/// A copy of a one-dimensional array.
pub fn to_vec<T: Element + Copy>(array: &Bound<'_, PyAny>) -> PyResult<Vec<T>> {
    let array: PyReadonlyArray1<T> = array.extract()?;
    Ok(array.as_array().to_vec())
}
