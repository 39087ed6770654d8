//! Everything that can go wrong, each with its place and cause.

use std::{io, path::PathBuf};

use crate::Label;

/// The result of fitting, predicting, saving or loading.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be fitted, applied, saved or loaded. Rows count from 0.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter lies outside its domain.
    #[error("{name} must be {allowed}, not {value}")]
    Parameter {
        /// The parameter.
        name: String,
        /// The value given.
        value: f64,
        /// Its domain, in words.
        allowed: &'static str,
    },
    /// One row has an unusable weight, label or target.
    #[error("row {row}: {cause}")]
    Row {
        /// The caller's row.
        row: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The data do not fit each other, the task or the model.
    #[error("{0}")]
    Data(String),
    /// A pair of classes is too unbalanced for this nu.
    #[error(
        "nu = {nu} is infeasible for classes {first} and {second}: the largest nu is {largest}"
    )]
    InfeasibleNu {
        /// The value given.
        nu: f64,
        /// The largest value that every pair allows.
        largest: f64,
        /// The first class of the most unbalanced pair.
        first: Label,
        /// Its second class.
        second: Label,
    },
    /// The solver found no model, as when a hard margin meets overlapping classes.
    #[cfg(feature = "train")]
    #[error("{}{cause}", name_pair(.pair.as_deref()))]
    Solver {
        /// The classes that it worked on.
        pair: Option<Box<(Label, Label)>>,
        /// What it found.
        cause: svm_solver::Error,
    },
    /// The observer stopped the fit.
    #[error("the fit was cancelled")]
    Cancelled,
    /// A kernel or a set of points is invalid.
    #[error(transparent)]
    Kernel(#[from] svm_kernels::Error),
    /// Kernel values could not be computed, or are no kernel's.
    #[error(transparent)]
    Gram(svm_gram::Error),
    /// The bytes are no model, or a damaged one.
    #[error("not a valid model: {0}")]
    Damaged(String),
    /// The file comes from a later release.
    #[error("the model has format version {found}; this release reads up to version {supported}")]
    NewerVersion {
        /// The file's version.
        found: u32,
        /// The newest version known here.
        supported: u32,
    },
    /// The model has a part that the chosen format lacks.
    #[error("{format} cannot hold {part}")]
    CannotHold {
        /// The format.
        format: &'static str,
        /// The part.
        part: String,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", .path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        cause: io::Error,
    },
}

#[cfg(feature = "train")]
fn name_pair(pair: Option<&(Label, Label)>) -> String {
    pair.map_or(String::new(), |(first, second)| format!("classes {first} and {second}: "))
}

impl From<svm_gram::Error> for Error {
    fn from(error: svm_gram::Error) -> Self {
        match error {
            svm_gram::Error::Cancelled => Self::Cancelled,
            svm_gram::Error::Kernel(error) => Self::Kernel(error),
            error => Self::Gram(error),
        }
    }
}

/// Returns `Error::Data` with the formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Data(format!($($message)+)));
        }
    };
}
pub(crate) use require;

/// Refuses a loaded model unless `holds`.
pub(crate) fn intact(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Damaged(otherwise.into())) }
}
