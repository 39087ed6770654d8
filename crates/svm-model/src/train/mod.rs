//! Fitting. [`Svm`] holds the parameters; [`Prepared`] the scaled rows and the settled kernel;
//! `job` solves one machine for each score on a kernel matrix; [`Fit`] gathers them into a model.

mod assemble;
mod calibrate;
mod check;
mod entry;
mod fit;
mod folds;
mod job;
mod machine;
mod observer;
mod path;
mod platt;
mod precomputed;
mod prepared;
mod searching;
mod start;
mod statistics;
mod svm;
mod targets;
mod validate;
mod weights;

pub use fit::Fit;
pub use folds::Folds;
pub use observer::{Observer, Progress};
pub use path::{Followed, Path};
pub use prepared::Prepared;
pub use svm::{Svm, TargetScale};
pub use targets::{IntoTargets, Labels, Targets};
pub use validate::OutOfFold;
pub use weights::ClassWeights;
