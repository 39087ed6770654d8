use std::time::Instant;

/// When to stop.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The largest KKT violation to accept, as LIBSVM measures it. 1e-3 by default.
    pub tolerance: f64,
    /// Whether to set aside rows that seem settled. It changes the speed, not the optimum.
    pub shrinking: bool,
    /// The most updates of a pair of coefficients. By default 20 million, or 5,000 a row if
    /// that is more.
    pub max_iterations: Option<u64>,
    /// When to give up. The solver then finishes its round and brings its report up to date.
    pub deadline: Option<Instant>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { tolerance: 1e-3, shrinking: true, max_iterations: None, deadline: None }
    }
}

/// Watches a solve. Any thread may call it. `()` is the observer that does nothing.
pub trait Observer: Sync {
    /// Called once a round.
    fn progress(&self, _progress: &Progress) {}

    /// Whether to stop with [`Error::Cancelled`](crate::Error::Cancelled). Called very often.
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// How far a solve has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The updates of a pair of coefficients so far.
    pub iterations: u64,
    /// The KKT violation among the rows that are not set aside.
    pub violation: f64,
    /// The objective, which falls.
    pub objective: f64,
}
