/// Why a kernel matrix cannot be made or used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The kernel is incomplete, or does not accept the points.
    #[error(transparent)]
    Kernel(#[from] svm_kernels::Error),

    /// The kernel's values are infinite or undefined.
    #[error(
        "the kernel overflows, or is not a number, {place}; scale the data, or lower gamma or the degree"
    )]
    NotFinite {
        /// Where that happens, such as "for rows 3 and 7".
        place: String,
    },

    /// A size does not fit the others.
    #[error("expected {expected} {what}, found {found}")]
    Shape {
        /// What was counted.
        what: &'static str,
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },

    /// Two entries that mirror each other differ by more than rounding.
    #[error(
        "the kernel matrix is not symmetric: entry ({row}, {column}) is {value}, but entry ({column}, {row}) is {mirrored}"
    )]
    NotSymmetric {
        /// The first entry's row.
        row: usize,
        /// The first entry's column.
        column: usize,
        /// The first entry.
        value: f64,
        /// The entry across the diagonal.
        mirrored: f64,
    },

    /// The matrix is far from any kernel's.
    #[error(
        "the kernel matrix is not positive semidefinite: on {rows} of its rows, centred, the eigenvalues run from {smallest:.3e} to {largest:.3e}; a kernel measures similarity, so turn a distance d into one, such as exp(-d)"
    )]
    NotDefinite {
        /// The size of the sample.
        rows: usize,
        /// The smallest eigenvalue.
        smallest: f64,
        /// The largest eigenvalue.
        largest: f64,
    },

    /// The caller's own function failed.
    #[error(transparent)]
    Function(Box<dyn std::error::Error + Send + Sync>),

    /// The caller asked to stop.
    #[error("cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn check_count(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Shape { what, expected, found }) }
    }

    /// Checks a row-major table of kernel values; `entry` names the rows behind a row and a column.
    pub(crate) fn check_finite(
        values: &[f64],
        width: usize,
        entry: impl Fn(usize, usize) -> (usize, usize),
    ) -> Result<(), Self> {
        let Some(at) = values.iter().position(|value| !value.is_finite()) else { return Ok(()) };
        let (row, column) = entry(at / width, at % width);
        Err(Self::NotFinite { place: format!("for rows {row} and {column}") })
    }
}
