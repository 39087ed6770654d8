use std::sync::OnceLock;

use svm_kernels::{Kernel, Points};

use crate::cache::{self, Cache, CachedView, Prepared, Source};
use crate::cells::{Cells, share_above};
use crate::direct_view::DirectView;
use crate::fill::{fill, fill_square};
use crate::near_view::NearView;
use crate::simd::{Buffer, Real};
use crate::stored_view::StoredView;
use crate::tile::{Engine, Strips};
use crate::{
    Accuracy, Cancel, Costs, Error, Gram, Location, Options, Precision, Usage, View, parallel,
    twins,
};

/// An entry that takes fewer multiply-adds than this is quicker computed than read from memory.
const WORTH_CACHING: usize = 96;
/// A view this small is solved as a single block, and reads nothing twice.
const FEW_ROWS: usize = 256;
/// Pairs of classes with fewer rows gain nothing from entries in f32.
const LEAST_WHOLE: usize = 64;
/// The whole matrix of this many rows takes 16 MB.
const MOST_WHOLE: usize = 2048;
/// A kernel is narrow if most entries are below this share of the diagonal.
const NARROW: f64 = 0.01;

/// The matrix of a kernel formula on some points, computed in vector tiles.
pub struct KernelGram<'a> {
    kernel: Kernel,
    engine: Engine<'a>,
    cache: Cache,
    /// All entries, if the rows are few and wide.
    whole: Option<OnceLock<Buffer<f32>>>,
    cells: Option<Cells>,
    single: Prepared<Strips<f32>>,
    double: Prepared<Strips<f64>>,
    twins: Vec<Option<u32>>,
    diagonal: OnceLock<Vec<f64>>,
    /// Empty if all are 1.
    error_shares: Vec<f64>,
}

impl<'a> KernelGram<'a> {
    /// Fails if the kernel lacks a parameter, does not accept the points, or overflows on them.
    pub fn new(kernel: &Kernel, points: &'a Points<'_>, options: &Options) -> Result<Self, Error> {
        let mut engine = Engine::new(kernel, points.view().into(), options.level)?;
        let is_costly = engine.cost() >= WORTH_CACHING && points.len() > FEW_ROWS;
        if is_costly && engine.falls_with_distance() && share_above(kernel, points, NARROW) < 0.5 {
            // Otherwise f32 leaves the sums of all support vectors in doubt, and here that is nearly
            // all rows. Checking them in f64 costs more than differences do.
            engine.avoid_cancellation();
        }
        let cache = Cache::new(points.len(), options)?;
        let whole = is_best_whole(&engine, cache.classes).then(OnceLock::new);
        if whole.is_none() {
            engine.remember_rows();
        }
        let mut gram = Self {
            error_shares: Vec::new(),
            kernel: kernel.clone(),
            twins: twins::find(points, engine.conversion_work(points.len()) / 4),
            cells: engine.falls_with_distance().then(|| Cells::new(kernel, points)).flatten(),
            single: cache.prepared(),
            double: cache.prepared(),
            diagonal: OnceLock::new(),
            whole,
            cache,
            engine,
        };
        if !gram.accuracy(Precision::Double).largest.is_finite() {
            Error::check_finite(gram.diagonal(), 1, |row, _| (row, row))?;
        }
        if kernel.is_proven_psd() && gram.engine.grows_with_points() {
            // |k(x, z)| ≤ √(k(x, x) k(z, z)), so one huge row does not blur all the others.
            let largest = gram.diagonal().iter().fold(f64::MIN_POSITIVE, |a, &b| a.max(b));
            gram.error_shares = gram.diagonal().iter().map(|own| (own / largest).sqrt()).collect();
        }
        Ok(gram)
    }

    fn is_worth_caching(&self, rows: usize) -> bool {
        let is_read_again = rows > FEW_ROWS || self.cache.has_pairs();
        self.engine.cost() >= WORTH_CACHING && !self.engine.is_linear() && is_read_again
    }

    fn view_in<T: Real>(
        &self,
        prepared: &Prepared<Strips<T>>,
        rows: &[usize],
        usage: Usage,
    ) -> Box<dyn View + '_> {
        // A single call in f64 checks or scores a fit, which will have been cached in f32.
        let is_check = usage == Usage::Once && T::PRECISION == Precision::Double;
        let fits = self.cache.is_useful(rows.len() * size_of::<T>());
        if let Some(cells) = &self.cells
            && rows.len() > FEW_ROWS
        {
            Box::new(NearView::<T>::new(&self.engine, cells, rows, usage))
        } else if self.is_worth_caching(rows.len()) && fits && !is_check {
            Box::new(CachedView::new(&self.cache, &self.engine, prepared, rows, usage))
        } else {
            Box::new(DirectView::<T>::new(&self.engine, rows, usage))
        }
    }
}

/// Where features outnumber rows, most rows become support vectors. Half the matrix, in one go,
/// then costs less than their columns do.
fn is_best_whole(engine: &Engine<'_>, classes: usize) -> bool {
    let (len, cost) = (engine.rows.points.len(), engine.cost());
    let accuracy = engine.accuracy::<f32>(&engine.extent);
    let is_used = 2 * len / classes.max(2) >= LEAST_WHOLE && accuracy.is_useful();
    is_used && cost >= WORTH_CACHING && len <= MOST_WHOLE.min(2 * cost)
}

impl Gram for KernelGram<'_> {
    fn len(&self) -> usize {
        self.engine.rows.points.len()
    }

    fn diagonal(&self) -> &[f64] {
        if let Some(diagonal) = self.diagonal.get() {
            return diagonal;
        }
        // Computed outside the lock: a worker that waits for a part may start a task that needs it.
        let points = &self.engine.rows.points;
        let diagonal =
            parallel::collect(points.len(), self.engine.conversion_work(points.len()), |row| {
                self.kernel.eval(points.row(row), points.row(row))
            });
        self.diagonal.get_or_init(|| diagonal)
    }

    fn accuracy(&self, precision: Precision) -> Accuracy {
        match precision {
            Precision::Single => self.engine.accuracy::<f32>(&self.engine.extent),
            Precision::Double => self.engine.accuracy::<f64>(&self.engine.extent),
        }
    }

    fn error_share(&self, column: usize) -> f64 {
        self.error_shares.get(column).copied().unwrap_or(1.0)
    }

    fn twin(&self, row: usize) -> Option<usize> {
        self.twins[row].map(|first| first as usize)
    }

    fn locations(&self) -> Option<&[Location]> {
        Some(&self.cells.as_ref()?.locations)
    }

    fn costs(&self, rows: usize) -> Costs {
        match &self.cells {
            Some(cells) => {
                Costs { block: (1.0 / cells.density).min(16.0) as usize, ..Costs::COMPUTED }
            }
            None if self.whole.is_none() && self.is_worth_caching(rows) => cache::costs(rows),
            None => Costs::COMPUTED,
        }
    }

    fn is_double_costly(&self) -> bool {
        self.whole.is_some()
    }

    fn prepare(&self, cancel: Cancel<'_>) -> Result<(), Error> {
        // Computed outside the lock, as the diagonal is.
        if let Some(whole) = self.whole.as_ref().filter(|whole| whole.get().is_none()) {
            let mut entries = Buffer::zeros(self.len() * self.len());
            fill_square(&self.engine, &Vec::from_iter(0..self.len()), &mut entries, cancel)?;
            whole.get_or_init(|| entries);
        }
        Ok(())
    }

    fn view(&self, rows: &[usize], precision: Precision, usage: Usage) -> Box<dyn View + '_> {
        match (precision, self.whole.as_ref().and_then(OnceLock::get)) {
            (Precision::Single, Some(whole)) => {
                Box::new(StoredView::new(whole, self.len(), rows, |row| row))
            }
            (Precision::Single, None) => self.view_in(&self.single, rows, usage),
            (Precision::Double, _) => self.view_in(&self.double, rows, usage),
        }
    }
}

impl<T: Real> Source<T> for Engine<'_> {
    type Rows = Strips<T>;

    fn prepare(&self, rows: &[usize]) -> Strips<T> {
        Strips::new(self, rows.to_vec())
    }

    fn fill(
        &self,
        rows: &Strips<T>,
        columns: &[usize],
        out: &mut [T],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        fill(self, rows, &self.rows, columns, out, cancel)
    }

    fn fill_square(&self, rows: &[usize], out: &mut [T]) -> Result<(), Error> {
        fill_square(self, rows, out, &|| false)
    }
}
