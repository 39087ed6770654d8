//! How one channel stores its points, chosen from a sample of them.
//!
//! Each common column has a dense *slot*, which vectors run over. All other columns are *rare*,
//! and cost only by their non-zeros. That serves dense, sparse and mixed data alike, however it
//! was passed, and a column that the sample missed is merely rare.

use std::ops::Range;

use rustc_hash::FxHashMap;
use svm_kernels::{Metric, Point, Points};

use super::SUMMED;
use super::plan::{Channel, Mask};
use crate::simd::Real;

/// With this few columns, all get slots.
const FEW_COLUMNS: usize = 24;
/// A column gets a slot if more than this share of rows use it,
const COMMON: f64 = 1.0 / 12.0;
/// up to this many slots for each non-zero of a row, which bounds the memory.
const MOST_SLOTS: f64 = 6.0;
/// A column is centred if this share of rows use it; others keep their zeros.
const FULL: f64 = 0.9;
/// Below this share of non-zero slots, it pays to skip the zeros.
const SPARSE: f64 = 0.35;
/// One update by a rare column takes as long as this many multiply-adds in vectors.
const RARE_COST: f64 = 40.0;

const NO_SLOT: (u32, u32) = (u32::MAX, u32::MAX);

/// The arithmetic that gives a channel's metric.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Dot,
    /// The squared distance as ‖x‖² + ‖z‖² − 2 x·z: fast, but it cancels.
    Expanded,
    /// The squared distance as Σ (x − z)².
    Differences,
    L1,
    ChiSquared,
    Intersection,
}

impl Form {
    /// Whether a column adds nothing unless both points use it.
    pub fn needs_both(self) -> bool {
        matches!(self, Self::Dot | Self::Expanded | Self::Intersection)
    }

    /// Whether a point's size is Σ x², not Σ |x|.
    pub fn is_quadratic(self) -> bool {
        matches!(self, Self::Dot | Self::Expanded | Self::Differences)
    }
}

pub(super) struct Layout {
    pub form: Form,
    mask: Mask,
    /// The columns that have slots.
    runs: Vec<Range<usize>>,
    /// (column, slot), at the column's low bits. Of two columns that clash, the second is rare.
    slot_table: Vec<(u32, u32)>,
    /// Per slot, what is taken off every point to keep norms small.
    centre: Vec<f64>,
    no_centre: Vec<f64>,
    /// Means over the rows.
    used_slots: f64,
    used_rare: f64,
    /// The mean count of rare columns that two rows share.
    shared_rare: f64,
}

impl Layout {
    pub fn survey(channel: &Channel, points: &Points<'_>) -> Self {
        let form = match channel.metric {
            Metric::Dot => Form::Dot,
            Metric::SquaredDistance => Form::Expanded,
            Metric::L1 => Form::L1,
            Metric::ChiSquared => Form::ChiSquared,
            Metric::Intersection => Form::Intersection,
        };
        let statistics = column_statistics(points);
        let least_share =
            if points.columns() <= FEW_COLUMNS { 0.0 } else { least_common_share(&statistics) };
        let is_common = |share: f64| share > least_share;
        let table_len = points
            .columns()
            .min(64 * statistics.iter().filter(|entry| is_common(entry.1.0)).count());
        let mut layout = Self {
            form,
            mask: channel.mask.clone(),
            runs: Vec::new(),
            slot_table: vec![NO_SLOT; table_len.next_power_of_two()],
            centre: Vec::new(),
            no_centre: Vec::new(),
            used_slots: 0.0,
            used_rare: 0.0,
            shared_rare: 0.0,
        };
        for (column, (share, mean)) in statistics {
            if !channel.mask.admits(column) {
                continue;
            }
            if is_common(share) && layout.slot_table[layout.table_index(column)] == NO_SLOT {
                layout.add_slot(
                    column,
                    if form == Form::Expanded && share >= FULL { mean } else { 0.0 },
                );
                layout.used_slots += share;
            } else {
                layout.used_rare += share;
                layout.shared_rare += share * share;
            }
        }
        layout
    }

    fn add_slot(&mut self, column: u32, centre: f64) {
        let index = self.table_index(column);
        self.slot_table[index] = (column, self.centre.len() as u32);
        self.centre.push(centre);
        self.no_centre.push(0.0);
        let column = column as usize;
        match self.runs.last_mut() {
            Some(run) if run.end == column => run.end += 1,
            _ => self.runs.push(column..column + 1),
        }
    }

    fn table_index(&self, column: u32) -> usize {
        column as usize & (self.slot_table.len() - 1)
    }

    pub fn slots(&self) -> usize {
        self.centre.len()
    }

    /// Whether columns are streamed as lists of their non-zero slots.
    pub fn skips_zeros(&self) -> bool {
        self.form.needs_both() && self.used_slots < SPARSE * self.slots() as f64
    }

    /// Whether rare columns are a notable part of the work.
    pub fn has_many_rare(&self) -> bool {
        self.used_rare > 2.0
    }

    /// The longest chain of non-zero terms in the metric of two rows, generously.
    pub fn terms(&self) -> f64 {
        let slots = self.slots();
        let chain = if self.skips_zeros() { slots } else { slots.min(SUMMED) + slots / SUMMED };
        (2.0 * self.used_slots).min(chain as f64) + 2.0 * self.used_rare
    }

    /// The cost of the metric of two rows, in multiply-adds.
    pub fn cost(&self) -> usize {
        let slots = if self.skips_zeros() { 2.0 * self.used_slots } else { self.slots() as f64 };
        (slots + self.used_rare + RARE_COST * self.shared_rare) as usize
    }

    /// Writes a point's slots, and appends its non-zero rare entries.
    #[inline(always)]
    pub fn convert<T: Real>(&self, point: Point<'_>, slots: &mut [T], rare: &mut Vec<(u32, T)>) {
        // Differences of unchanged values are exact; centring would round them.
        let exact = self.form == Form::Differences && T::PRECISION == crate::Precision::Double;
        let centre = if exact { &self.no_centre } else { &self.centre };
        let mut keep_rare = |column: u32, value: f64| {
            if value != 0.0 && self.mask.admits(column) {
                rare.push((column, T::of(value)));
            }
        };
        match point {
            Point::Dense(values) if self.runs.last().is_none_or(|run| run.end <= values.len()) => {
                let (mut column, mut slot) = (0, 0);
                for run in &self.runs {
                    (column..run.start).for_each(|column| keep_rare(column as u32, values[column]));
                    let sources = values[run.clone()].iter().zip(&centre[slot..]);
                    for (out, (value, centre)) in slots[slot..].iter_mut().zip(sources) {
                        *out = T::of(value - centre);
                    }
                    (column, slot) = (run.end, slot + run.len());
                }
                (column..values.len()).for_each(|column| keep_rare(column as u32, values[column]));
            }
            _ => {
                slots.iter_mut().zip(centre).for_each(|(out, centre)| *out = T::of(0.0 - centre));
                point.entries().for_each(|(column, value)| {
                    let (listed, slot) = self.slot_table[self.table_index(column)];
                    match slots.get_mut(slot as usize).filter(|_| listed == column) {
                        Some(out) => *out = T::of(value - centre[slot as usize]),
                        None => keep_rare(column, value),
                    }
                });
            }
        }
    }
}

fn least_common_share(statistics: &[(u32, (f64, f64))]) -> f64 {
    let mut shares: Vec<f64> = statistics.iter().map(|entry| entry.1.0).collect();
    let most_slots = 4 * FEW_COLUMNS + (MOST_SLOTS * shares.iter().sum::<f64>()) as usize;
    if shares.len() <= most_slots {
        return COMMON;
    }
    shares.select_nth_unstable_by(most_slots, |a, b| b.total_cmp(a)).1.max(COMMON)
}

/// For each column that evenly spaced rows use, in order: the share that use it, and their mean.
fn column_statistics(points: &Points<'_>) -> Vec<(u32, (f64, f64))> {
    let count = (points.len() / 8).clamp(32, 512).min(points.len());
    let weight = 1.0 / count as f64;
    let rows = (0..count).map(|index| points.row(index * points.len() / count));
    let include = |(share, mean): &mut (f64, f64), value: f64| {
        (*share, *mean) = (*share + weight * f64::from(value != 0.0), *mean + weight * value);
    };
    if !points.is_sparse() && count > 0 {
        let mut columns = vec![(0.0, 0.0); points.columns()];
        rows.for_each(|row| columns.iter_mut().zip(row.values()).for_each(|(c, &v)| include(c, v)));
        return (0..).zip(columns).filter(|(_, (share, _))| *share > 0.0).collect();
    }
    let mut columns = FxHashMap::<u32, (f64, f64)>::default();
    for (column, value) in rows.flat_map(Point::entries).filter(|entry| entry.1 != 0.0) {
        include(columns.entry(column).or_default(), value);
    }
    let mut columns: Vec<_> = columns.into_iter().collect();
    columns.sort_unstable_by_key(|entry| entry.0);
    columns
}
