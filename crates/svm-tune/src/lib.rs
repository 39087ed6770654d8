//! Choosing a model: cross-validated search, and kernels learned from the data.
//!
//! ```
//! use svm_model::{Folds, Formulation, Svm};
//! use svm_tune::{Grid, Metric, Search};
//!
//! let rows = Vec::from_iter((0..60).map(|row| [f64::from(row) / 10.0]));
//! let labels = Vec::from_iter(rows.iter().map(|[x]| u32::from((3.0 * x).sin() > 0.0)));
//! let search = Search::new(Svm::c_svc(1.0), &rows, &labels, Folds::stratified(&labels, 5, 0)?)?;
//!
//! let grid = Grid::new(Formulation::CSvc { c: 1.0 }).axis("C", [1.0, 100.0]);
//! let results = search.run(&grid.axis("gamma", [0.01, 4.0]).candidates()?, Metric::Accuracy)?;
//! let best = &results.points[results.best().expect("some point has a score")];
//! assert_eq!(search.refit(&best.candidate)?.kernel(), Some(&"rbf(gamma=4)".parse()?));
//! # Ok::<(), svm_model::Error>(())
//! ```
//!
//! - A [`Grid`] lists the [`Candidate`]s to try.
//! - A [`Search`] holds the rows and the folds. [`Search::run`] gives [`Results`] by a [`Metric`];
//!   [`Search::sweep`] hands each [`Trial`] to a judge of your own.
//! - [`Learning`] adapts the kernel to the training rows, in one fit or inside each fold.
//! - [`metrics`] say how good predictions are.
//!
//! Work runs on the ambient rayon pool, whose size never changes a score.

mod grid;
mod learning;
mod metric;
pub mod metrics;
mod plan;
mod record;
mod results;
mod search;
mod sensible;
mod sweep;
mod trial;

pub use grid::{Candidate, Grid, MAX_CANDIDATES};
pub use learning::Learning;
pub use metric::Metric;
pub use results::{FoldScore, Results, Scored};
pub use search::Search;
pub use trial::{Fitted, Trial};

/// [`svm_model::Error::Data`] with this message, unless the condition holds.
fn require(holds: bool, otherwise: impl FnOnce() -> String) -> svm_model::Result<()> {
    if holds { Ok(()) } else { Err(svm_model::Error::Data(otherwise())) }
}
