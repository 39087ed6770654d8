//! A view that reads the cache, and fills it with what is missing.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::block::assemble;
use super::store::{Segment, Shelf, Slab, Store};
use super::{Cache, GATHER_COST, Prepared, READ_COST, SMALL_SHELF, Source};
use crate::gram::proceed;
use crate::simd::{Buffer, Real};
use crate::tile::{WIDTH, add_columns};
use crate::{Block, Cancel, Error, Usage, View, parallel};

const LARGEST_SLAB: usize = 64 << 20;

pub(crate) struct CachedView<'a, T: Real, S: Source<T>> {
    cache: &'a Cache,
    source: &'a S,
    rows: Vec<usize>,
    parts: Vec<Part<S::Rows>>,
    /// For each row of the view, its part and its place among that part's `positions`.
    places: Vec<(usize, usize)>,
    usage: Usage,
    block: Buffer<T>,
    /// The members of the last block, and the columns of the last sum.
    last_counts: (usize, usize),
}

/// The rows of a view that are in one class.
struct Part<R> {
    /// Where they are in the view, and in their class.
    positions: Vec<usize>,
    in_class: Vec<u32>,
    class_shelf: Shelf,
    /// The class's shelf, or a compact one of just these rows.
    shelf: Shelf,
    shelf_len: usize,
    shelf_rows: Arc<R>,
}

impl<R> Part<R> {
    /// Where the part's row at `place` stands on its shelf.
    fn on_shelf(&self, place: usize) -> usize {
        if self.is_compact() { place } else { self.in_class[place] as usize }
    }

    fn is_compact(&self) -> bool {
        self.shelf != self.class_shelf
    }
}

impl<'a, T: Real, S: Source<T>> CachedView<'a, T, S> {
    pub fn new(
        cache: &'a Cache,
        source: &'a S,
        prepared: &Prepared<S::Rows>,
        rows: &[usize],
        usage: Usage,
    ) -> Self {
        let mut by_class = BTreeMap::<usize, Vec<usize>>::new();
        for (position, &row) in rows.iter().enumerate() {
            by_class.entry(cache.places[row].0 as usize).or_default().push(position);
        }
        let mut places = vec![(0, 0); rows.len()];
        let parts = by_class.into_iter().enumerate().map(|(part, (class, positions))| {
            positions
                .iter()
                .enumerate()
                .for_each(|(place, &position)| places[position] = (part, place));
            let own_rows: Vec<usize> = positions.iter().map(|&position| rows[position]).collect();
            let (class_rows, class_shelf) =
                (&cache.groups[class], Store::shared_shelf(class, T::PRECISION));
            let (shelf, shelf_len, shelf_rows) = if class_rows.len()
                <= SMALL_SHELF.max(3 * own_rows.len())
            {
                let shared = prepared.0[class].get_or_init(|| Arc::new(source.prepare(class_rows)));
                (class_shelf, class_rows.len(), shared.clone())
            } else {
                (cache.store.new_shelf(), own_rows.len(), Arc::new(source.prepare(&own_rows)))
            };
            let in_class = own_rows.iter().map(|&row| cache.places[row].1).collect();
            Part { positions, in_class, class_shelf, shelf, shelf_len, shelf_rows }
        });
        let parts = parts.collect();
        Self {
            cache,
            source,
            rows: rows.to_vec(),
            parts,
            places,
            usage,
            block: Buffer::default(),
            last_counts: (0, 0),
        }
    }

    /// The segments of `columns` on a part's shelf, computing those that are not there.
    fn segments(
        &self,
        part: &Part<S::Rows>,
        columns: &[usize],
        cancel: Cancel<'_>,
    ) -> Result<Vec<Segment>, Error> {
        let store = &self.cache.store;
        let mut segments = store.find(part.shelf, columns);
        let mut missing: Vec<usize> =
            (0..columns.len()).filter(|&at| segments[at].is_none()).collect();
        if missing.is_empty() {
            return Ok(segments.into_iter().flatten().collect());
        }
        let wider = if part.is_compact() {
            store.find(part.class_shelf, columns)
        } else {
            vec![None; columns.len()]
        };
        missing.sort_by_key(|&at| wider[at].is_none());
        let copied: Vec<&Segment> = missing.iter().filter_map(|&at| wider[at].as_ref()).collect();
        let new_columns: Vec<usize> = missing.iter().map(|&at| columns[at]).collect();

        let mut slab = store.allocate::<T>(part.shelf, new_columns.clone(), part.shelf_len);
        let stride = slab.values_mut::<T>().len() / missing.len();
        let (copies, fresh) = slab.values_mut::<T>().split_at_mut(copied.len() * stride);
        parallel::for_chunks(copies, stride, copies.len() * GATHER_COST, |index, out| {
            let entries = copied[index].values::<T>();
            out.iter_mut()
                .zip(&part.in_class)
                .for_each(|(out, &place)| *out = entries[place as usize]);
            Ok(())
        })?;
        self.source.fill(&part.shelf_rows, &new_columns[copied.len()..], fresh, cancel)?;

        let slab = Arc::new(slab);
        // With many classes, most of what a single call computes serves no other pair.
        if self.usage == Usage::Repeated || (!part.is_compact() && !self.cache.has_pairs()) {
            store.keep(&slab);
        }
        missing
            .iter()
            .zip(Slab::segments(&slab))
            .for_each(|(&at, segment)| segments[at] = Some(segment));
        Ok(segments.into_iter().flatten().collect())
    }

    /// Adds the columns to `sums`, which has one value per row of the part's shelf.
    fn add(
        &self,
        segments: &[Segment],
        coefficients: &[f64],
        sums: &mut [f64],
    ) -> Result<(), Error> {
        let work = sums.len() * segments.len() * READ_COST;
        let share = parallel::share(sums.len(), work, T::LANES, 8192);
        parallel::for_chunks(sums, share, work, |index, sums| {
            for (segments, coefficients) in segments.chunks(WIDTH).zip(coefficients.chunks(WIDTH)) {
                add_columns(
                    self.cache.level,
                    |at| &segments[at].values::<T>()[index * share..],
                    coefficients,
                    sums,
                );
            }
            Ok(())
        })
    }

    /// For each part, the segment of each member's column, where the cache has it.
    fn known_columns(&self, members: &[usize]) -> Result<Vec<Vec<Option<Segment>>>, Error> {
        let columns: Vec<usize> = members.iter().map(|&member| self.rows[member]).collect();
        // If these will mostly be summed next anyway, computing them now computes nothing twice.
        let (last_members, last_columns) = self.last_counts;
        let computes_all =
            3 * last_columns >= 2 * last_members && 16 * members.len() >= self.rows.len();
        let of_part = |part: &Part<S::Rows>| match computes_all {
            true => Ok(self.segments(part, &columns, &|| false)?.into_iter().map(Some).collect()),
            false => Ok(self.cache.store.find(part.shelf, &columns)),
        };
        self.parts.iter().map(of_part).collect()
    }
}

impl<T: Real, S: Source<T>> View for CachedView<'_, T, S> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let known = self.known_columns(members)?;
        let places = members.iter().map(|&member| self.places[member]);
        let places: Vec<_> =
            places.map(|(part, place)| (part, self.parts[part].on_shelf(place))).collect();
        let compute = |some: &[usize], out: &mut [T]| {
            let rows: Vec<usize> = some.iter().map(|&at| self.rows[members[at]]).collect();
            self.source.fill_square(&rows, out)
        };
        let block = self.block.room(members.len() * members.len());
        assemble(self.cache.level, block, &known, &places, compute)?;
        self.last_counts.0 = members.len();
        Ok(T::block(block))
    }

    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        self.last_counts.1 = columns.len();
        for part in &self.parts {
            let mut shelf_sums = vec![0.0; part.shelf_len];
            part.positions
                .iter()
                .enumerate()
                .for_each(|(place, &position)| shelf_sums[part.on_shelf(place)] = sums[position]);
            let slab_bytes = LARGEST_SLAB.min(self.cache.store.budget / 8);
            let step = (slab_bytes / (part.shelf_len * size_of::<T>() * WIDTH)).max(1) * WIDTH;
            for (columns, coefficients) in columns.chunks(step).zip(coefficients.chunks(step)) {
                proceed(cancel)?;
                self.add(&self.segments(part, columns, cancel)?, coefficients, &mut shelf_sums)?;
            }
            part.positions
                .iter()
                .enumerate()
                .for_each(|(place, &position)| sums[position] = shelf_sums[part.on_shelf(place)]);
        }
        Ok(())
    }
}

impl<T: Real, S: Source<T>> Drop for CachedView<'_, T, S> {
    fn drop(&mut self) {
        for part in
            self.parts.iter().filter(|part| part.is_compact() && self.usage == Usage::Repeated)
        {
            self.cache.store.remove(part.shelf);
        }
    }
}
