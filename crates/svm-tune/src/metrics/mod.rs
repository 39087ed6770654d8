//! How close predictions are to the truth.
//!
//! A weight means repetition, and zero means absence. [`Confusion`] and [`Residuals`] also take
//! one row at a time, so a stream of any length is judged in bounded memory. A metric that the
//! rows leave undefined, such as the accuracy of no rows, is NaN.

mod confusion;
mod ranking;
mod residuals;

pub use confusion::Confusion;
pub use ranking::auc;
pub use residuals::Residuals;

/// Each row's truth, prediction and weight. Panics if the lengths differ.
fn rows<'a, A: Copy, P: Copy>(
    actual: &'a [A],
    predicted: &'a [P],
    weights: Option<&'a [f64]>,
) -> impl Iterator<Item = (A, P, f64)> {
    assert_eq!(actual.len(), predicted.len(), "one prediction a row");
    assert_eq!(actual.len(), weights.map_or(actual.len(), <[f64]>::len), "one weight a row");
    (0..actual.len()).map(move |i| (actual[i], predicted[i], weights.map_or(1.0, |w| w[i])))
}
