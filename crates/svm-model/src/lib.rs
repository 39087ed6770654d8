//! Fit, save, load and apply kernel support vector machines.
//!
//! ```
//! # #[cfg(feature = "train")] {
//! use svm_model::{Model, Svm};
//!
//! let points = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
//! let labels = ["same", "same", "different", "different"];
//! let model = Svm::c_svc(10.0).kernel("rbf(gamma=0.5)".parse()?).fit(&points, &labels)?;
//!
//! let model = Model::from_bytes(&model.to_bytes()?)?;
//! assert_eq!(model.labels(&[[0.9, -1.2]])?[0].to_string(), "different");
//! # }
//! # Ok::<(), svm_model::Error>(())
//! ```
//!
//! - [`Model`] predicts, and reads and writes its own file format and LIBSVM's. Its
//!   [`Expansion`] holds the coefficients and its [`Report`] says how the fit ended.
//! - `Svm` holds the parameters, and fits. `Folds` splits rows for cross-validation.
//! - `Prepared` and `Fit` are the steps of a fit, for a search that shares one kernel matrix or
//!   a cluster that shares out the pairs of classes.
//!
//! Fitting needs the default feature `train`. Work runs on the ambient rayon pool.

mod atomic;
mod error;
mod expansion;
mod file;
mod formulation;
mod given;
mod input;
mod label;
mod libsvm;
mod model;
mod pairs;
mod predict;
mod probability;
mod report;
mod scaling;
pub mod schema;
mod single;
#[cfg(feature = "train")]
mod train;

pub use atomic::write_atomically;
pub use error::{Error, Result};
pub use expansion::Expansion;
pub use formulation::{Formulation, Kind, Task};
pub use input::{IntoPoints, IntoQueries, Queries, Row};
pub use label::Label;
pub use model::{MAX_CLASSES, Model};
pub use pairs::{pair_count, pairs};
pub use predict::{Predictions, Probabilities};
pub use probability::{Calibration, Sigmoid};
pub use report::{Outcome, Report, Status};
pub use scaling::{ColumnScale, Scale, Scaling};
pub use single::{Prediction, Scratch};
pub use svm_kernels::{Functions, Kernel, Point, Points};
#[cfg(feature = "train")]
pub use train::{
    ClassWeights, Fit, Folds, Followed, IntoTargets, Labels, Observer, OutOfFold, Path, Prepared,
    Progress, Svm, TargetScale, Targets,
};
