//! The rare columns' part of a metric, through an inverted index of a strip's rows.

use std::hint::{black_box, select_unpredictable};

use super::layout::Form;
use super::ragged::Ragged;
use crate::simd::Real;

/// A difference below this share of its parts has lost too many digits, and is summed afresh.
const CANCELLED: f64 = 1.0 / 8.0;

/// A lookup reads this many entries whatever the bucket holds, which spares it a branch.
const GLANCE: usize = 2;

#[derive(Clone, Copy, Default)]
struct Entry<T> {
    column: u32,
    row: u32,
    value: T,
}

pub(super) struct Postings<T> {
    /// Where the entries of each bucket start. A column's are all in one, maybe among others.
    starts: Vec<u32>,
    entries: Vec<Entry<T>>,
    /// For the forms that count unshared columns: each row's entries, and their metric to zero.
    rows: Ragged<T>,
    alone: Vec<T>,
}

impl<T: Real> Postings<T> {
    pub fn new(rows: Ragged<T>, form: Form) -> Self {
        let buckets = (rows.entries.len() / 2).max(1);
        let mut starts = vec![0; buckets + 1];
        rows.entries.iter().for_each(|&(column, _)| starts[bucket(column, buckets)] += 1);
        (0..buckets).for_each(|index| starts[index + 1] += starts[index]);
        let mut entries = vec![Entry::default(); rows.entries.len() + GLANCE];
        for (row, row_entries) in (0..).zip(rows.rows()) {
            for &(column, value) in row_entries {
                let start = &mut starts[bucket(column, buckets)];
                *start -= 1;
                entries[*start as usize] = Entry { column, row, value };
            }
        }
        if form.needs_both() {
            return Self { starts, entries, rows: Ragged::default(), alone: Vec::new() };
        }
        let alone = rows.rows().map(|row| merged(form, row, &[])).collect();
        Self { starts, entries, rows, alone }
    }

    /// Adds to `metrics` what the rare entries of `point` give with each row.
    pub fn add(&self, form: Form, point: &[(u32, T)], metrics: &mut [T], spare: &mut [T]) {
        if self.entries.len() == GLANCE && point.is_empty() {
            return;
        }
        match form {
            Form::Dot => self.scatter(point, metrics, |x, z| x * z),
            Form::Expanded => self.scatter(point, metrics, |x, z| x * (z * T::of(-2.0))),
            Form::Intersection => {
                self.scatter(point, metrics, |x, z| term(Form::Intersection, x, z))
            }
            _ => self.add_distances(form, point, metrics, spare),
        }
    }

    /// A distance is that of each point to zero, less what their shared columns take off.
    fn add_distances(&self, form: Form, point: &[(u32, T)], metrics: &mut [T], shared: &mut [T]) {
        let zero = T::default();
        let point_alone = merged(form, point, &[]);
        let shared = &mut shared[..self.alone.len()];
        shared.fill(zero);
        self.scatter(point, shared, |x, z| {
            term(form, x, zero) + term(form, z, zero) - term(form, x, z)
        });
        for (row, ((metric, &row_alone), &shared)) in
            metrics.iter_mut().zip(&self.alone).zip(&*shared).enumerate()
        {
            let apart = row_alone + point_alone;
            let is_sound = apart - shared >= apart * T::of(CANCELLED);
            *metric +=
                if is_sound { apart - shared } else { merged(form, self.rows.row(row), point) };
        }
    }

    /// `term` must be 0 where the row has 0.
    #[inline(always)]
    fn scatter(&self, point: &[(u32, T)], out: &mut [T], term: impl Fn(T, T) -> T) {
        let span = |column: u32| {
            let index = bucket(column, self.starts.len() - 1);
            (self.starts[index] as usize, self.starts[index + 1] as usize)
        };
        // Touching all buckets first lets their cache misses overlap.
        black_box(point.iter().fold(0, |all, entry| all ^ self.entries[span(entry.0).0].row));
        for &(column, z) in point {
            let (start, end) = span(column);
            let mut add = |entry: &Entry<T>| {
                let x = select_unpredictable(entry.column == column, entry.value, T::default());
                out[entry.row as usize] += term(x, z);
            };
            self.entries[start..][..GLANCE].iter().for_each(&mut add);
            self.entries[start + GLANCE..end.max(start + GLANCE)].iter().for_each(add);
        }
    }
}

/// Fibonacci hashing.
#[inline(always)]
fn bucket(column: u32, buckets: usize) -> usize {
    ((u64::from(column.wrapping_mul(0x9E37_79B9)) * buckets as u64) >> 32) as usize
}

#[inline(always)]
fn term<T: Real>(form: Form, x: T, z: T) -> T {
    let (low, high) = if x < z { (x, z) } else { (z, x) };
    let gap = high - low;
    match form {
        Form::Dot => x * z,
        Form::Expanded | Form::Differences => gap * gap,
        Form::L1 => gap,
        Form::ChiSquared if gap == T::default() => gap,
        Form::ChiSquared => gap * (gap / (x + z)),
        Form::Intersection => low,
    }
}

/// The metric of two sorted lists of entries.
fn merged<'a, T: Real>(form: Form, mut left: &'a [(u32, T)], mut right: &'a [(u32, T)]) -> T {
    let mut sum = T::default();
    while let Some(column) = left.iter().take(1).chain(right.first()).map(|entry| entry.0).min() {
        let [x, z] = [&mut left, &mut right].map(|entries| match entries.split_first() {
            Some((&(first, value), rest)) if first == column => {
                *entries = rest;
                value
            }
            _ => T::default(),
        });
        sum += term(form, x, z);
    }
    sum
}
