//! Classes and targets.

use numpy::PyReadonlyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyTuple};
use svm_model::{Label, Labels, Targets};

use crate::arrays::to_vec;
use crate::error::OrRaise;

/// Reads `None`, an array of values, or a pair: the classes, and each row's place among them.
pub fn targets(object: &Bound<'_, PyAny>) -> PyResult<Targets> {
    if object.is_none() {
        return Ok(Targets::None);
    }
    if !object.is_instance_of::<PyTuple>() {
        return to_vec(object).map(Targets::Values);
    }
    let (classes, places): (Vec<Bound<PyAny>>, PyReadonlyArray1<isize>) = object.extract()?;
    let classes = classes.iter().map(label).collect::<PyResult<_>>()?;
    let places = places.as_slice()?.iter().map(|&place| place.try_into().unwrap_or(u32::MAX));
    Labels::from_indices(classes, places.collect()).or_raise().map(Targets::Labels)
}

/// Anything but a float or a 64-bit integer is known by its text.
fn label(object: &Bound<'_, PyAny>) -> PyResult<Label> {
    if let Ok(number) = object.cast::<PyFloat>() {
        return Ok(number.value().into());
    }
    match object.extract() {
        Ok(number) => Ok(Label::Integer(number)),
        Err(_) => Ok(Label::Text(object.str()?.to_string_lossy().into_owned())),
    }
}

/// An `int`, a `float` or a `str`.
pub fn to_python(py: Python<'_>, label: &Label) -> PyResult<Py<PyAny>> {
    match label {
        Label::Integer(number) => number.into_py_any(py),
        Label::Real(number) => number.into_py_any(py),
        Label::Text(text) => text.into_py_any(py),
    }
}
