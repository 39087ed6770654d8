//! The public API of `svm-kernels`, as a user meets it.

mod custom;
mod laws;
mod mercer;
mod parameters;
mod points;
mod resolve;
mod text;
mod values;

use svm_kernels::{Kernel, Points};

fn kernel(formula: &str) -> Kernel {
    formula.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// The gamma that a bare `rbf` takes from these rows.
fn scale_gamma(points: &Points, weights: Option<&[f64]>) -> f64 {
    kernel("rbf").resolve(points, weights).unwrap().parameters()[0].value.unwrap()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    let close = (actual - expected).abs() <= 256.0 * f64::EPSILON * expected.abs();
    assert!(close, "{actual} is not {expected}");
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, cause: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}
