/// Why a problem has no solution to return. One that merely falls short has a [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The kernel matrix failed.
    #[error(transparent)]
    Gram(svm_gram::Error),

    /// The observer asked to stop.
    #[error("cancelled")]
    Cancelled,

    /// A hard margin was asked for, and there is none.
    #[error(
        "the classes are not separable with this kernel: no margin is wider than {margin:.1e}, which is lost in rounding; use a finite C"
    )]
    NotSeparable {
        /// An upper bound on the margin, in the kernel's feature space.
        margin: f64,
    },

    /// nu asks for more support vectors than the smaller class can give.
    #[error("nu = {nu} is infeasible: classes of these sizes allow at most {largest}")]
    InfeasibleNu {
        /// The value that was asked for.
        nu: f64,
        /// The largest feasible one.
        largest: f64,
    },

    /// The classes overlap by more than nu lets the fit ignore.
    #[error(
        "nu = {nu} leaves no margin between the classes, which overlap too much; raise nu, or use C instead"
    )]
    NoMargin {
        /// The value that was asked for.
        nu: f64,
    },

    /// The scores are lost in the rounding of the kernel's values.
    #[error(
        "the kernel's scale is too large: its values reach {largest:.1e}, and their rounding hides the optimum; scale the data, or lower gamma, the degree or any C"
    )]
    KernelScale {
        /// A bound on the kernel's values.
        largest: f64,
    },

    /// An argument is out of its range.
    #[error("{0}")]
    Invalid(String),
}

impl From<svm_gram::Error> for Error {
    fn from(error: svm_gram::Error) -> Self {
        match error {
            svm_gram::Error::Cancelled => Self::Cancelled,
            error => Self::Gram(error),
        }
    }
}

/// Fails with `message` unless `condition` holds.
pub(crate) fn require(condition: bool, message: impl FnOnce() -> String) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::Invalid(message())) }
}
