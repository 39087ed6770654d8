/// Why points or a kernel were refused. Rows and columns count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Lengths, offsets or indices do not fit together.
    #[error("{0}")]
    Shape(String),
    /// A feature is NaN or infinite.
    #[error("row {row}, column {column} is {value:?}; features must be finite")]
    NotFinite {
        /// The point's row; 0 for a lone point.
        row: usize,
        /// The feature's column.
        column: u32,
        /// What it holds.
        value: f64,
    },
    /// A kernel of histograms met a negative feature.
    #[error("row {row}, column {column} is {value:?}; `{kernel}` needs features of 0 or more")]
    Negative {
        /// The base kernel's name.
        kernel: &'static str,
        /// The point's row; 0 for a lone point.
        row: usize,
        /// The feature's column.
        column: u32,
        /// What it holds.
        value: f64,
    },
    /// A parameter is outside its domain.
    #[error("{name} is {value:?}; it must be {allowed}")]
    Domain {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// Its domain.
        allowed: &'static str,
    },
    /// A name fits no parameter or column, or too many.
    #[error("{0}")]
    Name(String),
    /// A formula cannot be read.
    #[error("{cause}, at character {} of the formula\n{excerpt}", position + 1)]
    Formula {
        /// What is wrong.
        cause: String,
        /// The number of characters before the fault.
        position: usize,
        /// The text around the fault, and below it a line with a caret.
        excerpt: String,
    },
    /// A formula names a user's function that was not supplied.
    #[error("the kernel needs the user's function {0:?}, which was not supplied")]
    MissingFunction(String),
    /// A kernel is past one of the [`limits`](crate::limits).
    #[error("the kernel has more than {limit} {what}")]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// A width or a column's name has yet to be looked up in the data.
    #[error("{0}")]
    Unresolved(String),
    /// A width was left to data whose variance overflows or underflows.
    #[error("the features are spread too {0} to give gamma; scale them by their range")]
    Spread(&'static str),
    /// The kernel's value is NaN or infinite.
    #[error("the kernel overflows or is undefined on rows {0} and {1}; try scaling the data")]
    Overflow(usize, usize),
    /// A user's function changes when its arguments are swapped.
    #[error("the function is no kernel: k(x, z) and k(z, x) differ on rows {0} and {1}")]
    NotSymmetric(usize, usize),
    /// The eigenvalue iteration did not converge.
    #[error("the eigenvalues of the kernel matrix did not converge")]
    Eigenvalues,
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    value: f64,
    allowed: &'static str,
) -> Result<f64, Error> {
    if holds { Ok(value) } else { Err(Error::Domain { name, value, allowed }) }
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    require(value > 0.0 && value.is_finite(), name, value, "positive and finite")
}

pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64, Error> {
    require(value.is_finite(), name, value, "finite")
}
