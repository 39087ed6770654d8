//! Points converted to every channel's layout, one after another.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use svm_kernels::Point;

use super::layout::Layout;
use super::ragged::Ragged;
use super::{Extent, SUMMED, WIDTH};
use crate::simd::Real;

/// The columns of some tiles, or the rows of a strip before they are transposed.
#[derive(Default)]
pub(crate) struct Batch<T> {
    pub(super) channels: Vec<Features<T>>,
    /// Per scale of the plan, its value on each point.
    pub(super) scales: Vec<Vec<T>>,
    pub extent: Extent,
    len: usize,
}

#[derive(Clone, Default)]
pub(super) struct Features<T> {
    /// Each point's slots, unless the layout skips zeros.
    pub slots: Vec<T>,
    /// Each point's non-zero slots, if it does.
    pub nonzero: Ragged<T>,
    pub rare: Ragged<T>,
    /// Each point's Σ x² or Σ |x|, as its form needs.
    pub sizes: Vec<T>,
}

impl<T: Real> Batch<T> {
    pub(super) fn new(layouts: &[Layout], scales: usize, capacity: usize) -> Self {
        let features = |layout: &Layout| Features {
            slots: Vec::with_capacity(
                if layout.skips_zeros() { 1 } else { capacity } * layout.slots(),
            ),
            sizes: Vec::with_capacity(capacity),
            nonzero: Ragged::with_rows(if layout.skips_zeros() { capacity } else { 0 }),
            rare: Ragged::with_rows(capacity),
        };
        Self {
            channels: layouts.iter().map(features).collect(),
            scales: vec![Vec::new(); scales],
            extent: Extent::zero(layouts.len(), scales),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The columns of each tile.
    pub fn tiles(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len).step_by(WIDTH).map(|first| first..self.len.min(first + WIDTH))
    }

    /// Leaves the extent as it is.
    pub fn clear_points(&mut self) {
        for features in &mut self.channels {
            features.slots.clear();
            features.nonzero.clear();
            features.rare.clear();
            features.sizes.clear();
        }
        self.scales.iter_mut().for_each(Vec::clear);
        self.len = 0;
    }

    /// Makes room for points with this many rare entries in all.
    pub fn reserve_rare(&mut self, entries: usize) {
        self.channels.iter_mut().for_each(|features| features.rare.entries.reserve(entries));
    }

    pub(super) fn push(
        &mut self,
        level: Level,
        layouts: &[Layout],
        point: Point<'_>,
        scales: impl Iterator<Item = f64>,
    ) {
        for ((features, layout), largest) in
            self.channels.iter_mut().zip(layouts).zip(&mut self.extent.sizes)
        {
            *largest = largest.max(dispatch!(level, _ => features.push(layout, point)));
        }
        for ((values, scale), largest) in
            self.scales.iter_mut().zip(scales).zip(&mut self.extent.scales)
        {
            values.push(T::of(scale));
            *largest = largest.max(if scale.is_nan() { f64::INFINITY } else { scale.abs() });
        }
        self.len += 1;
    }

    /// Appends points of other batches, without counting them in the extent. It goes field by
    /// field, so that the cache misses of many points overlap.
    pub(super) fn gather<'b>(
        &mut self,
        layouts: &[Layout],
        points: impl ExactSizeIterator<Item = (&'b Self, usize)> + Clone,
    ) {
        for (channel, (features, layout)) in self.channels.iter_mut().zip(layouts).enumerate() {
            let points = points.clone().map(|(from, index)| (&from.channels[channel], index));
            features.sizes.extend(points.clone().map(|(from, index)| from.sizes[index]));
            features.rare.gather(points.clone().map(|(from, index)| (&from.rare, index)));
            if layout.skips_zeros() {
                features.nonzero.gather(points.map(|(from, index)| (&from.nonzero, index)));
            } else {
                let count = layout.slots();
                points.for_each(|(from, index)| {
                    features.slots.extend_from_slice(&from.slots[index * count..][..count]);
                });
            }
        }
        for (scale, values) in self.scales.iter_mut().enumerate() {
            values.extend(points.clone().map(|(from, index)| from.scales[scale][index]));
        }
        self.len += points.len();
    }
}

impl<T: Real> Features<T> {
    /// Returns the point's size.
    #[inline(always)]
    fn push(&mut self, layout: &Layout, point: Point<'_>) -> f64 {
        let (first_slot, first_rare) = (self.slots.len(), self.rare.entries.len());
        self.slots.resize(first_slot + layout.slots(), T::default());
        layout.convert(point, &mut self.slots[first_slot..], &mut self.rare.entries);
        self.rare.end_row();
        let (slots, rare) = (&self.slots[first_slot..], &self.rare.entries[first_rare..]);
        if layout.skips_zeros() {
            push_nonzero(slots, &mut self.nonzero);
        }
        let size = match layout.form.is_quadratic() {
            true => size(slots, rare, |value| value * value),
            false => size(slots, rare, f64::abs),
        };
        if layout.skips_zeros() {
            self.slots.clear();
        }
        self.sizes.push(T::of(size));
        size
    }
}

/// Writes every slot and steps past the non-zero ones, since a branch on them is unpredictable.
fn push_nonzero<T: Real>(slots: &[T], nonzero: &mut Ragged<T>) {
    let mut end = nonzero.entries.len();
    nonzero.entries.resize(end + slots.len(), (0, T::default()));
    for (slot, &value) in slots.iter().enumerate() {
        nonzero.entries[end] = (slot as u32, value);
        end += usize::from(value != T::default());
    }
    nonzero.entries.truncate(end);
    nonzero.end_row();
}

#[inline(always)]
fn size<T: Real>(slots: &[T], rare: &[(u32, T)], term: impl Fn(f64) -> f64) -> f64 {
    let (groups, rest) = slots.as_chunks::<8>();
    let mut total = 0.0;
    for piece in groups.chunks(SUMMED) {
        let mut sums = [0.0; 8];
        for group in piece {
            sums.iter_mut().zip(group).for_each(|(sum, value)| *sum += term(value.wide()));
        }
        total += sums.iter().sum::<f64>();
    }
    let others =
        rest.iter().chain(rare.iter().map(|entry| &entry.1)).map(|value| term(value.wide()));
    total + others.sum::<f64>()
}
