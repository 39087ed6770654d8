//! Rust errors as the exceptions that Python programmers expect.

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use svm_model::Error;

/// Turns the error of any of the crates into an exception.
pub trait OrRaise<T> {
    /// `OSError` for a file, and otherwise `ValueError`.
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(error.into()))
    }
}

/// A `ValueError` with this message.
pub fn value_error(message: impl ToString) -> PyErr {
    PyValueError::new_err(message.to_string())
}

fn exception(error: Error) -> PyErr {
    match &error {
        // Given the system's number, Python picks the subclass, such as `FileNotFoundError`.
        Error::Io { path, cause } => match cause.raw_os_error().filter(|_| cfg!(unix)) {
            Some(number) => {
                PyOSError::new_err((number, cause.to_string(), path.clone().into_os_string()))
            }
            None => std::io::Error::new(cause.kind(), error.to_string()).into(),
        },
        // These open with scikit-learn's words, which users' code may look for.
        Error::Kernel(svm_kernels::Error::NotFinite { value, .. }) => {
            let what = if value.is_nan() { "NaN" } else { "infinity" };
            value_error(format!("Input X contains {what}: {error}"))
        }
        Error::InfeasibleNu { .. } => value_error(format!("specified nu is infeasible: {error}")),
        _ => value_error(error),
    }
}
