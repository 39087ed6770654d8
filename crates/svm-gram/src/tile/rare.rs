//! The rare columns' part of a metric, through an inverted index of a strip's rows.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::layout::Form;
use super::ragged::Ragged;
use crate::simd::Real;

/// A difference below this share of its parts has lost too many digits, and is summed afresh.
const CANCELLED: f64 = 1.0 / 8.0;

pub(super) struct Postings<T> {
    /// Where each column's entries are.
    spans: FxHashMap<u32, Range<u32>>,
    /// (row, value), column after column.
    entries: Vec<(u32, T)>,
    /// For the forms that count unshared columns: each row's entries, and their metric to zero.
    rows: Ragged<T>,
    alone: Vec<T>,
}

impl<T: Real> Postings<T> {
    pub fn new(rows: Ragged<T>, form: Form) -> Self {
        let mut spans = FxHashMap::<u32, Range<u32>>::default();
        rows.entries.iter().for_each(|&(column, _)| spans.entry(column).or_default().end += 1);
        let mut start = 0;
        for span in spans.values_mut() {
            let count = span.end;
            *span = start..start;
            start += count;
        }
        let mut entries = vec![(0, T::default()); rows.entries.len()];
        for (row, row_entries) in rows.rows().enumerate() {
            for &(column, value) in row_entries {
                let span = spans.entry(column).or_default();
                entries[span.end as usize] = (row as u32, value);
                span.end += 1;
            }
        }
        if form.needs_both() {
            return Self { spans, entries, rows: Ragged::default(), alone: Vec::new() };
        }
        let alone = rows.rows().map(|row| merged(form, row, &[])).collect();
        Self { spans, entries, rows, alone }
    }

    /// Adds to `metrics` what the rare entries of `point` give with each row.
    pub fn add(&self, form: Form, point: &[(u32, T)], metrics: &mut [T], spare: &mut [T]) {
        if self.entries.is_empty() && point.is_empty() {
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

    #[inline(always)]
    fn scatter(&self, point: &[(u32, T)], out: &mut [T], term: impl Fn(T, T) -> T) {
        for (column, z) in point {
            let Some(span) = self.spans.get(column) else { continue };
            for &(row, x) in &self.entries[span.start as usize..span.end as usize] {
                out[row as usize] += term(x, *z);
            }
        }
    }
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
