//! The memory of the cache: slabs of segments, dropped oldest first.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::Precision;
use crate::simd::{Buffer, Real, footprint};

/// The bytes that the index spends on a segment.
const INDEX_BYTES: usize = 64;

/// Names a list of rows in one precision.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Shelf(usize);

pub(super) struct Store {
    pub budget: usize,
    /// Counts every live slab, also one that is being filled, or was evicted while in use.
    used: Arc<AtomicUsize>,
    next_shelf: AtomicUsize,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    segments: FxHashMap<(Shelf, usize), Segment>,
    by_age: VecDeque<Arc<Slab>>,
}

/// The segments that were computed together.
pub(super) struct Slab {
    shelf: Shelf,
    columns: Vec<usize>,
    /// In f64 words, whichever the precision.
    stride: usize,
    words: Buffer<f64>,
    used: Arc<AtomicUsize>,
}

#[derive(Clone)]
pub(super) struct Segment {
    slab: Arc<Slab>,
    position: usize,
}

impl Store {
    pub fn new(budget: usize, groups: usize) -> Self {
        Self {
            budget,
            used: Arc::default(),
            next_shelf: AtomicUsize::new(2 * groups),
            index: Mutex::default(),
        }
    }

    pub fn shared_shelf(group: usize, precision: Precision) -> Shelf {
        Shelf(2 * group + usize::from(precision == Precision::Double))
    }

    pub fn new_shelf(&self) -> Shelf {
        Shelf(self.next_shelf.fetch_add(1, Relaxed))
    }

    pub fn find(&self, shelf: Shelf, columns: &[usize]) -> Vec<Option<Segment>> {
        let index = self.lock();
        columns.iter().map(|&column| index.segments.get(&(shelf, column)).cloned()).collect()
    }

    /// A slab of zeros for these columns on `rows` rows, after making room for it.
    pub fn allocate<T: Real>(&self, shelf: Shelf, columns: Vec<usize>, rows: usize) -> Slab {
        let stride = rows.next_multiple_of(T::LANES) * size_of::<T>() / size_of::<f64>();
        self.used.fetch_add(Slab::bytes(columns.len(), stride), Relaxed);
        while self.used.load(Relaxed) > self.budget {
            // Bound to a name, so that the slab is freed after the lock.
            let Some(_oldest) = self.lock().evict_oldest() else { break };
        }
        Slab {
            shelf,
            words: Buffer::zeros(columns.len() * stride),
            columns,
            stride,
            used: self.used.clone(),
        }
    }

    pub fn keep(&self, slab: &Arc<Slab>) {
        let mut index = self.lock();
        index.segments.extend(
            slab.columns.iter().map(|&column| (slab.shelf, column)).zip(Slab::segments(slab)),
        );
        index.by_age.push_back(slab.clone());
    }

    pub fn remove(&self, shelf: Shelf) {
        let mut index = self.lock();
        let removed: Vec<_> =
            index.by_age.iter().filter(|slab| slab.shelf == shelf).cloned().collect();
        index.by_age.retain(|slab| slab.shelf != shelf);
        removed.iter().for_each(|slab| index.forget(slab));
        drop(index);
    }

    fn lock(&self) -> MutexGuard<'_, Index> {
        // A panic leaves at worst a segment unlisted.
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Index {
    fn evict_oldest(&mut self) -> Option<Arc<Slab>> {
        self.by_age.pop_front().inspect(|slab| self.forget(slab))
    }

    fn forget(&mut self, slab: &Slab) {
        for &column in &slab.columns {
            self.segments.remove(&(slab.shelf, column));
        }
    }
}

impl Slab {
    fn bytes(columns: usize, stride: usize) -> usize {
        footprint(columns * stride * size_of::<f64>()) + columns * INDEX_BYTES
    }

    pub fn values_mut<T: Real>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.words)
    }

    pub fn segments(slab: &Arc<Self>) -> impl Iterator<Item = Segment> {
        (0..slab.columns.len()).map(|position| Segment { slab: slab.clone(), position })
    }
}

impl Drop for Slab {
    fn drop(&mut self) {
        self.used.fetch_sub(Self::bytes(self.columns.len(), self.stride), Relaxed);
    }
}

impl Segment {
    pub fn values<T: Real>(&self) -> &[T] {
        bytemuck::cast_slice(
            &self.slab.words[self.position * self.slab.stride..][..self.slab.stride],
        )
    }
}
