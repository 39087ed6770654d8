//! Keeping the entries of costly kernels, under one byte budget.
//!
//! The unit is a *segment*: one column on a fixed list of rows, called a *shelf*. Each class has
//! a shelf that all its pairs, folds and values of C share. A view on a small part of a class, as
//! shrinking makes, gets a compact shelf of its own, which ends with the view.

mod block;
mod store;
mod view;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use store::Store;
pub(crate) use view::CachedView;

use crate::simd::Real;
use crate::{Cancel, Costs, Error, Level, Options};

/// Reading an entry from memory takes as long as this many multiply-adds, in order or at random.
const READ_COST: usize = 32;
const GATHER_COST: usize = 128;

/// Small classes share shelves of up to this many rows, since tiles of a few rows are slow.
const SMALL_SHELF: usize = 128;
/// Columns of up to this many rows fit a usual budget.
const MOST_KEPT_ROWS: usize = 30_000;

/// The costs of a cached view on this many rows.
pub(crate) fn costs(rows: usize) -> Costs {
    // Until it gets a compact shelf, a smaller view reads just as much.
    let shrinking = if rows <= MOST_KEPT_ROWS { 0.7 } else { Costs::COMPUTED.shrinking };
    Costs { block: GATHER_COST / READ_COST, shrinking }
}

/// What computes the entries that the cache lacks.
pub(crate) trait Source<T: Real>: Sync {
    /// A list of rows, with whatever makes its columns quick to compute.
    type Rows: Send + Sync;

    fn prepare(&self, rows: &[usize]) -> Self::Rows;

    /// Writes each column's entries on the rows to the start of its equal part of `out`.
    fn fill(
        &self,
        rows: &Self::Rows,
        columns: &[usize],
        out: &mut [T],
        cancel: Cancel<'_>,
    ) -> Result<(), Error>;

    /// Writes the square block of some rows.
    fn fill_square(&self, rows: &[usize], out: &mut [T]) -> Result<(), Error> {
        self.fill(&self.prepare(rows), rows, out, &|| false)
    }
}

/// The cache of one matrix.
pub(crate) struct Cache {
    store: Store,
    pub classes: usize,
    /// The rows of each class, or of some small ones together.
    groups: Vec<Vec<usize>>,
    /// Each row's class, and its place in that class.
    places: Vec<(u32, u32)>,
    level: Level,
}

/// The rows of each class, prepared by a source when a view first needs them.
pub(crate) struct Prepared<R>(Vec<OnceLock<Arc<R>>>);

impl Cache {
    pub fn new(len: usize, options: &Options) -> Result<Self, Error> {
        if let Some(labels) = &options.groups {
            Error::check_count("groups, one a row", len, labels.len())?;
        }
        let mut classes = BTreeMap::<u32, Vec<usize>>::new();
        for row in 0..len {
            let label = options.groups.as_ref().map_or(0, |labels| labels[row]);
            classes.entry(label).or_default().push(row);
        }
        let count = classes.len();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for class in classes.into_values() {
            match groups.last_mut() {
                Some(last) if last.len() + class.len() <= SMALL_SHELF => last.extend(class),
                _ => groups.push(class),
            }
        }
        let mut places = vec![(0, 0); len];
        for (group, rows) in (0..).zip(&groups) {
            (0..).zip(rows).for_each(|(place, &row)| places[row] = (group, place));
        }
        Ok(Self {
            store: Store::new(options.cache_bytes, groups.len()),
            classes: count,
            groups,
            places,
            level: options.level,
        })
    }

    /// Whether there are several pairs of classes, which read the same entries.
    pub fn has_pairs(&self) -> bool {
        self.classes > 2
    }

    pub fn prepared<R>(&self) -> Prepared<R> {
        Prepared(self.groups.iter().map(|_| OnceLock::new()).collect())
    }

    /// Whether the budget holds enough columns of this many bytes for a second use to find any.
    pub fn is_useful(&self, column_bytes: usize) -> bool {
        self.store.budget / column_bytes.max(1) >= 64
    }
}
