//! The seam between kernel matrices and solvers.

use crate::{Error, Level};

/// A symmetric matrix K, read in batches through views on some of its rows.
///
/// One `Gram` serves all class pairs, folds and values of C of a fit, from many threads at once.
pub trait Gram: Sync {
    /// The number of rows, and of columns.
    fn len(&self) -> usize;

    /// Whether the matrix has no rows.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entries K(i, i).
    fn diagonal(&self) -> &[f64];

    /// How large the entries are, and how far off views of this precision may have them.
    fn accuracy(&self, _precision: Precision) -> Accuracy {
        let largest = self.diagonal().iter().fold(0.0, |most, entry| entry.abs().max(most));
        Accuracy { largest, error: f64::EPSILON * largest }
    }

    /// The share of that error which the entries of one column can have.
    fn error_share(&self, _column: usize) -> f64 {
        1.0
    }

    /// If other rows are known to equal this one, the first of them all.
    fn twin(&self, _row: usize) -> Option<usize> {
        None
    }

    /// Where each row lies, if most entries vanish. Views are quickest on rows in that order.
    fn locations(&self) -> Option<&[Location]> {
        None
    }

    /// What a view on this many rows costs.
    fn costs(&self, _rows: usize) -> Costs {
        Costs::COMPUTED
    }

    /// Whether views in f32 only read their entries, while those in f64 compute them at great cost.
    fn is_double_costly(&self) -> bool {
        false
    }

    /// Does work that many views share, unless it is done. A solver calls this first; so should
    /// whoever starts many solvers at once, or each would do that work.
    fn prepare(&self, _cancel: Cancel<'_>) -> Result<(), Error> {
        Ok(())
    }

    /// A view on `rows`, in at least the given precision.
    fn view(&self, rows: &[usize], precision: Precision, usage: Usage) -> Box<dyn View + '_>;
}

/// Some rows of a [`Gram`].
pub trait View: Send {
    /// The square block of the rows at these positions in the view. Positions may repeat.
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error>;

    /// Adds K(rows, columns) · coefficients to `sums`, which has one value per row of the view.
    /// The columns are indices into the whole matrix.
    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error>;
}

/// Asked now and then during long work, which ends in [`Error::Cancelled`] once it says yes.
pub type Cancel<'a> = &'a (dyn Fn() -> bool + Sync);

pub(crate) fn proceed(cancel: Cancel<'_>) -> Result<(), Error> {
    if cancel() { Err(Error::Cancelled) } else { Ok(()) }
}

/// A square block, row after row, in the precision of its view.
#[derive(Clone, Copy, Debug)]
pub enum Block<'a> {
    /// Entries in `f32`.
    Single(&'a [f32]),
    /// Entries in `f64`.
    Double(&'a [f64]),
}

/// The arithmetic in which entries are computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// `f32`: twice as fast, in half the memory.
    Single,
    /// `f64`.
    Double,
}

/// Whether a view should keep what it computes for its later calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// The view gets one call.
    Once,
    /// The view gets many.
    Repeated,
}

/// Bounds that hold for every entry of a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// A bound on an entry's magnitude.
    pub largest: f64,
    /// A bound on an entry's rounding error; infinite if the precision cannot hold the values.
    pub error: f64,
}

impl Accuracy {
    /// Whether the largest entries keep three digits, which makes a precision worth trying.
    pub fn is_useful(&self) -> bool {
        self.error < 1e-3 * self.largest
    }
}

/// Where a row lies under a narrow kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// Entries between two islands are below the rounding of `f32`.
    pub island: u16,
    /// The rows of a cell are near each other.
    pub cell: u16,
}

/// What guides a solver's steps. So that results repeat, it depends on neither threads nor memory.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    /// How many times dearer an entry is in a block than in [`View::accumulate`].
    pub block: usize,
    /// The share of its rows that a view must lose before a new one pays.
    pub shrinking: f64,
}

impl Costs {
    /// For entries that are computed each time.
    pub const COMPUTED: Self = Self { block: 1, shrinking: 0.2 };
}

/// How a [`Gram`] may use the machine.
#[derive(Clone, Debug)]
pub struct Options {
    /// The most memory that cached entries may take. Only what is used is reserved.
    pub cache_bytes: usize,
    /// The class of each row. Columns are cached in one segment per class, which all the class
    /// pairs share.
    pub groups: Option<Vec<u32>>,
    /// The vector instructions to use; by default the best that the CPU has.
    pub level: Level,
}

impl Default for Options {
    fn default() -> Self {
        Self { cache_bytes: 2000 << 20, groups: None, level: Level::new() }
    }
}
