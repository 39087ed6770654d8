//! Watching a fit, and stopping it.

pub use svm_solver::Progress;

/// Hears of a fit's progress and can cancel it. Any thread may call it. `()` ignores everything.
pub trait Observer: Sync {
    /// The state of one of the problems being solved.
    fn progress(&self, _progress: &Progress) {}

    /// `done` of the fit's `total` scores (pairs of classes) are finished.
    fn solved(&self, _done: usize, _total: usize) {}

    /// Whether to stop with [`Error::Cancelled`](crate::Error::Cancelled). Asked very often.
    fn cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// The part of an observer that the solver knows.
pub(super) struct ForSolver<'a>(pub &'a dyn Observer);

impl svm_solver::Observer for ForSolver<'_> {
    fn progress(&self, progress: &Progress) {
        self.0.progress(progress);
    }

    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}
