//! Rows transposed for vectors: a line holds one slot of neighbouring rows.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::batch::Features;
use super::layout::Layout;
use super::rare::Postings;
use super::{Engine, PANEL};
use crate::parallel;
use crate::simd::{Buffer, Real, transpose};

/// As many rows as stay in the CPU's cache while a batch of columns streams past.
pub(crate) struct Strip<T> {
    /// The rows' indices among the engine's points.
    pub rows: Vec<usize>,
    /// The rows and the zero rows that pad them to whole panels.
    pub stride: usize,
    pub(super) channels: Vec<Packed<T>>,
    pub(super) scales: Vec<Buffer<T>>,
}

pub(super) struct Packed<T> {
    /// Indexed by line of rows, then slot, then lane.
    pub slots: Buffer<T>,
    pub sizes: Buffer<T>,
    pub rare: Postings<T>,
}

impl<T: Real> Strip<T> {
    pub fn pack(engine: &Engine<'_>, rows: &[usize]) -> Self {
        let batch = engine.columns::<T>(rows);
        let stride = rows.len().next_multiple_of(PANEL * T::LANES);
        let channels = batch.channels.into_iter().zip(&engine.layouts);
        Self {
            rows: rows.to_vec(),
            stride,
            channels: channels
                .map(|(features, layout)| Packed::new(engine.level, features, layout, stride))
                .collect(),
            scales: batch.scales.iter().map(|values| padded(values, stride)).collect(),
        }
    }
}

impl<T: Real> Packed<T> {
    fn new(level: Level, features: Features<T>, layout: &Layout, stride: usize) -> Self {
        let count = layout.slots();
        let mut slots = Buffer::zeros(stride * count);
        let line_len = (T::LANES * count).max(1);
        for (rows, lines) in features.slots.chunks(line_len).zip(slots.chunks_mut(line_len)) {
            dispatch!(level, simd => interleave(simd, rows, count, lines));
        }
        for (row, entries) in features.nonzero.rows().enumerate() {
            let lines = &mut slots[row / T::LANES * line_len + row % T::LANES..];
            entries.iter().for_each(|&(slot, value)| lines[slot as usize * T::LANES] = value);
        }
        Self {
            slots,
            sizes: padded(&features.sizes, stride),
            rare: Postings::new(features.rare, layout.form),
        }
    }
}

/// Gives each of the `rows`, which have `count` slots, a lane of `lines`.
#[inline(always)]
fn interleave<S: Simd, T: Real>(simd: S, rows: &[T], count: usize, lines: &mut [T]) {
    let mut done = 0;
    if rows.len() == lines.len() {
        for out in T::lines_mut(lines).chunks_exact_mut(T::LANES) {
            let square = transpose(simd, |row| &rows[row * count + done..]);
            for (line, out) in square.iter().zip(out) {
                line.store_array(out);
            }
            done += T::LANES;
        }
    }
    for (lane, row) in rows.chunks_exact(count).enumerate() {
        let values = lines[done * T::LANES..].chunks_exact_mut(T::LANES).zip(&row[done..]);
        values.for_each(|(line, &value)| line[lane % T::LANES] = value);
    }
}

fn padded<T: Real>(values: &[T], len: usize) -> Buffer<T> {
    let mut buffer = Buffer::zeros(len);
    buffer[..values.len()].copy_from_slice(values);
    buffer
}

/// A list of rows in strips, each packed when it is first needed.
pub(crate) struct Strips<T> {
    pub rows: Vec<usize>,
    /// The rows in each strip but the last.
    pub strip_len: usize,
    packed: Vec<OnceLock<Strip<T>>>,
}

impl<T: Real> Strips<T> {
    pub fn new(engine: &Engine<'_>, rows: Vec<usize>) -> Self {
        let strip_len = engine.strip_len::<T>();
        Self { packed: rows.chunks(strip_len).map(|_| OnceLock::new()).collect(), rows, strip_len }
    }

    pub fn count(&self) -> usize {
        self.packed.len()
    }

    pub fn rows_of(&self, index: usize) -> &[usize] {
        &self.rows[index * self.strip_len..self.rows.len().min((index + 1) * self.strip_len)]
    }

    pub fn get(&self, engine: &Engine<'_>, index: usize) -> &Strip<T> {
        self.packed[index].get_or_init(|| Strip::pack(engine, self.rows_of(index)))
    }

    /// Packs on all threads, before threads that read the strips in order would queue for them.
    pub fn pack_all(&self, engine: &Engine<'_>) {
        if self.packed.iter().any(|strip| strip.get().is_none()) {
            parallel::collect(self.count(), engine.conversion_work(self.rows.len()), |index| {
                self.get(engine, index);
            });
        }
    }
}
