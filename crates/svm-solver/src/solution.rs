use std::fmt;
use std::sync::Arc;

use svm_gram::Gram;

use crate::{Error, Product};

/// The expansion f(x) = Σ βᵢ k(xᵢ, x) + b that a solve found, and how good it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// β, one per row of the problem; for classes, α times the label's sign. As in LIBSVM, nu-SVC
    /// is rescaled to the equivalent C-SVC, and one-class coefficients sum to nu times the weight.
    pub coefficients: Vec<f64>,
    /// b, which is LIBSVM's −rho.
    pub bias: f64,
    /// Whether the tolerance was met.
    pub status: Status,
    /// The dual objective, as a minimum.
    pub objective: f64,
    /// The primal objective's distance from the dual one, which bounds that from the optimum.
    pub duality_gap: f64,
    /// The largest KKT violation, which the tolerance bounds.
    pub violation: f64,
    /// The updates of a pair of coefficients.
    pub iterations: u64,
    /// For nu-SVC, the margin r before rescaling. The equivalent C is 1 / r.
    pub margin: Option<f64>,
    /// For nu-SVR, the half width of the tube.
    pub epsilon: Option<f64>,
    /// For [`Problem::knowing`](crate::Problem::knowing).
    pub product: Arc<Product>,
}

impl Solution {
    /// f on the `queries` of a matrix, given the `rows` that the problem had.
    pub fn scores(
        &self,
        gram: &dyn Gram,
        rows: &[usize],
        queries: &[usize],
    ) -> Result<Vec<f64>, Error> {
        let sums = svm_gram::multiply(gram, queries, rows, &self.coefficients)?;
        Ok(sums.into_iter().map(|sum| sum + self.bias).collect())
    }
}

/// How a solve ended. A worse ending is greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The tolerance is met.
    Converged,
    /// The iterations ran out first.
    IterationLimit,
    /// The time ran out first.
    TimeLimit,
    /// Even f64 cannot resolve the tolerance on this problem.
    Stalled,
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Converged => "converged",
            Self::IterationLimit => "stopped at the iteration limit",
            Self::TimeLimit => "stopped at the time limit",
            Self::Stalled => "stalled, since the kernel's scale hides the tolerance in rounding",
        })
    }
}
