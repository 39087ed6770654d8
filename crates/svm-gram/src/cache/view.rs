//! A view that reads the cache, and fills it with what is missing.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::store::{Segment, Shelf, Slab, Store};
use super::{Cache, Prepared, Source};
use crate::gram::proceed;
use crate::simd::{Buffer, Real};
use crate::tile::{WIDTH, add_columns};
use crate::{Block, Cancel, Error, Usage, View, parallel};

const LARGEST_SLAB: usize = 64 << 20;
/// Reading an entry from memory takes as long as this many multiply-adds, in order or at random.
const READ_COST: usize = 32;
const GATHER_COST: usize = 128;

pub(crate) struct CachedView<'a, T: Real, S: Source<T>> {
    cache: &'a Cache,
    source: &'a S,
    rows: Vec<usize>,
    parts: Vec<Part<S::Rows>>,
    /// For each row of the view, its part and its place among that part's `positions`.
    places: Vec<(usize, usize)>,
    usage: Usage,
    block: Buffer<T>,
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
            let (shelf, shelf_len, shelf_rows) = if 2 * own_rows.len() >= class_rows.len() {
                let shared = prepared.0[class].get_or_init(|| Arc::new(source.prepare(class_rows)));
                (class_shelf, class_rows.len(), shared.clone())
            } else {
                (cache.store.new_shelf(), own_rows.len(), Arc::new(source.prepare(&own_rows)))
            };
            let in_class = own_rows.iter().map(|&row| cache.places[row].1).collect();
            Part { positions, in_class, class_shelf, shelf, shelf_len, shelf_rows }
        });
        let parts = parts.collect();
        Self { cache, source, rows: rows.to_vec(), parts, places, usage, block: Buffer::default() }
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
        if self.usage == Usage::Repeated || !part.is_compact() {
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

    /// Copies into the block the rows whose segments are all cached, and says which those are.
    fn gather(&self, members: &[usize], block: &mut [T]) -> Result<Vec<bool>, Error> {
        let columns: Vec<usize> = members.iter().map(|&member| self.rows[member]).collect();
        let mut is_known = vec![true; members.len()];
        let mut found = Vec::new();
        for (index, part) in self.parts.iter().enumerate() {
            let wanted = (0..members.len()).filter(|&at| self.places[members[at]].0 == index);
            let place = |at: usize| self.places[members[at]].1;
            let places: Vec<(usize, usize)> = wanted
                .map(|at| {
                    (
                        at,
                        if part.is_compact() {
                            place(at)
                        } else {
                            part.in_class[place(at)] as usize
                        },
                    )
                })
                .collect();
            if !places.is_empty() {
                let segments = self.cache.store.find(part.shelf, &columns);
                is_known
                    .iter_mut()
                    .zip(&segments)
                    .for_each(|(is_known, segment)| *is_known &= segment.is_some());
                found.push((places, segments));
            }
        }
        let work =
            is_known.iter().filter(|&&is_known| is_known).count() * members.len() * GATHER_COST;
        parallel::for_chunks(block, members.len(), work, |row, out| {
            for (places, segments) in found.iter().filter(|_| is_known[row]) {
                let entries = segments[row].as_ref().map_or(&[][..], Segment::values::<T>);
                places.iter().for_each(|&(at, place)| out[at] = entries[place]);
            }
            Ok(())
        })?;
        Ok(is_known)
    }
}

impl<T: Real, S: Source<T>> View for CachedView<'_, T, S> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let (len, mut buffer) = (members.len(), std::mem::take(&mut self.block));
        let block = buffer.room(len * len);
        let is_known = self.gather(members, block)?;

        let unknown: Vec<usize> = (0..len).filter(|&at| !is_known[at]).collect();
        let rows: Vec<usize> = unknown.iter().map(|&at| self.rows[members[at]]).collect();
        if unknown.len() == len {
            self.source.fill(&self.source.prepare(&rows), &rows, block, &|| false)?;
        } else if !unknown.is_empty() {
            let mut fresh = Buffer::zeros(rows.len() * rows.len());
            self.source.fill(&self.source.prepare(&rows), &rows, &mut fresh, &|| false)?;
            // The rest of an unknown row mirrors the known ones.
            for some in unknown.chunks(T::LANES) {
                for known in (0..len).filter(|&at| is_known[at]) {
                    some.iter()
                        .for_each(|&row| block[row * len + known] = block[known * len + row]);
                }
            }
            for (&row, entries) in unknown.iter().zip(fresh.chunks(rows.len())) {
                unknown
                    .iter()
                    .zip(entries)
                    .for_each(|(&column, &entry)| block[row * len + column] = entry);
            }
        }
        self.block = buffer;
        Ok(T::block(&self.block[..len * len]))
    }

    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        for part in &self.parts {
            let on_shelf = |place: usize| {
                if part.is_compact() { place } else { part.in_class[place] as usize }
            };
            let mut shelf_sums = vec![0.0; part.shelf_len];
            part.positions
                .iter()
                .enumerate()
                .for_each(|(place, &position)| shelf_sums[on_shelf(place)] = sums[position]);
            let slab_bytes = LARGEST_SLAB.min(self.cache.store.budget / 8);
            let step = (slab_bytes / (part.shelf_len * size_of::<T>() * WIDTH)).max(1) * WIDTH;
            for (columns, coefficients) in columns.chunks(step).zip(coefficients.chunks(step)) {
                proceed(cancel)?;
                self.add(&self.segments(part, columns, cancel)?, coefficients, &mut shelf_sums)?;
            }
            part.positions
                .iter()
                .enumerate()
                .for_each(|(place, &position)| sums[position] = shelf_sums[on_shelf(place)]);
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
