//! How a fit ended.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Formulation;

/// Why the solver stopped. A greater status is a worse one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    /// The tolerance is met.
    #[default]
    Converged,
    /// The iteration limit came first.
    IterationLimit,
    /// The time limit came first.
    TimeLimit,
    /// The arithmetic allows no further progress.
    Stalled,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Converged => "converged",
            Self::IterationLimit => "stopped at the iteration limit",
            Self::TimeLimit => "stopped at the time limit",
            Self::Stalled => "stalled",
        })
    }
}

/// The end of one quadratic program: a pair of classes, a regression or a one-class problem.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Why the solver stopped.
    pub status: Status,
    /// The solver's steps.
    pub iterations: u64,
    /// The dual objective, as a minimum: LIBSVM's `obj`.
    pub objective: f64,
    /// The primal objective's excess over the dual's.
    pub duality_gap: f64,
    /// The largest violation of the optimality conditions, to compare with the tolerance.
    pub violation: f64,
    /// Rows with a coefficient.
    pub support_vectors: usize,
    /// Rows whose coefficient is at its upper bound.
    pub bounded: usize,
    /// For nu-SVC, LIBSVM's `r`: the equivalent C-SVC has C = 1/r.
    pub margin: Option<f64>,
    /// For nu-SVR, the half-width of the tube that was found.
    pub epsilon: Option<f64>,
}

/// What was fitted, and how well it was solved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The problem and its parameters. Epsilon is in the targets' own unit.
    pub formulation: Formulation,
    /// The tolerance asked for.
    pub tolerance: f64,
    /// The number of rows given, those of weight 0 included.
    pub rows: usize,
    /// The weight of each class; empty unless the task is to classify.
    pub class_weights: Vec<f64>,
    /// The unit of a regression's C, tolerance and violation; 1 unless the targets were scaled.
    pub target_scale: f64,
    /// Whether the kernel is proven positive semidefinite. If it is not, the solution may be
    /// only a stationary point.
    pub proven_psd: bool,
    /// One outcome for each of the model's scores.
    pub outcomes: Vec<Outcome>,
}

impl Report {
    /// The worst status.
    pub fn status(&self) -> Status {
        self.outcomes.iter().map(|outcome| outcome.status).max().unwrap_or_default()
    }

    /// The sum of all iterations.
    pub fn iterations(&self) -> u64 {
        self.outcomes.iter().fold(0, |sum, outcome| sum.saturating_add(outcome.iterations))
    }

    /// The sum of the objectives.
    pub fn objective(&self) -> f64 {
        self.outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.objective)
    }

    /// The sum of the duality gaps.
    pub fn duality_gap(&self) -> f64 {
        self.outcomes.iter().fold(0.0, |sum, outcome| sum + outcome.duality_gap)
    }

    /// The largest violation.
    pub fn violation(&self) -> f64 {
        self.outcomes.iter().map(|outcome| outcome.violation).fold(0.0, f64::max)
    }
}
