//! Learning a scaling from weighted rows, in one pass over their non-zero entries.

use rustc_hash::FxHashMap;
use svm_kernels::{Kernel, Point, Points};

use crate::{ColumnScale, Result, Scale, Scaling, error::require};

/// The share of zeros below which a column may shift. It stays clear of a half, so that rounding in
/// the weights never decides about a column that is exactly half zeros.
const MOST_ZEROS: f64 = 0.5 - 1e-9;

/// Lifts the square of the least f64 clear of underflow.
const MAGNIFIER: f64 = 1e180;

/// A weighted mean and variance by Welford's updates, which a large offset does not disturb.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    weight: f64,
    mean: f64,
    variance: f64,
    /// That of the values times [`MAGNIFIER`], for when their own underflows.
    magnified: f64,
}

impl Moments {
    pub fn of(values: &[f64], weights: &[f64]) -> Self {
        let mut moments = Self::default();
        let present = values.iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
        present.for_each(|(&value, &weight)| moments.add(value, weight));
        moments
    }

    pub fn mean(&self) -> f64 {
        self.mean
    }

    pub fn deviation(&self) -> f64 {
        match self.variance {
            ..1e-280 if self.magnified.is_finite() => self.magnified.sqrt() / MAGNIFIER,
            variance => variance.sqrt(),
        }
    }

    fn add(&mut self, value: f64, weight: f64) {
        self.weight += weight;
        let (share, step) = (weight / self.weight, value - self.mean);
        self.mean += share * step;
        let next =
            |old: f64, step: f64| (1.0 - share) * old + ((1.0 - share) * step) * (share * step);
        self.variance = next(self.variance, step);
        self.magnified = next(self.magnified, step * MAGNIFIER);
    }
}

#[derive(Clone, Copy)]
struct Column {
    count: usize,
    moments: Moments,
    min: f64,
    max: f64,
}

impl Default for Column {
    fn default() -> Self {
        Self { count: 0, moments: Moments::default(), min: f64::INFINITY, max: f64::NEG_INFINITY }
    }
}

impl Column {
    fn add(&mut self, value: f64, weight: f64) {
        self.count += 1;
        self.moments.add(value, weight);
        (self.min, self.max) = (self.min.min(value), self.max.max(value));
    }

    fn magnitude(&self) -> f64 {
        self.min.abs().max(self.max.abs())
    }
}

impl Scaling {
    /// `None` if the data are to be left alone.
    pub(super) fn learn(
        method: Scale,
        points: &Points,
        weights: &[f64],
        kernel: &Kernel,
    ) -> Result<Option<Self>> {
        let present = || points.iter().zip(weights).filter(|(_, weight)| **weight > 0.0);
        let is_small = |point: Point| point.values().iter().all(|value| value.abs() <= 1.0);
        if method == Scale::None || method == Scale::Auto && present().all(|(p, _)| is_small(p)) {
            return Ok(None);
        }
        let (rows, total) = (present().count(), weights.iter().sum::<f64>());
        let mut scaling = Self { method, shifted: Vec::new(), divided: Vec::new() };
        for (index, mut column) in non_zero_columns(points, weights) {
            let zeros = (total - column.moments.weight).max(0.0);
            if column.count < rows {
                column.add(0.0, zeros);
            }
            // A later row below the shift would turn negative.
            let negative = Point::Sparse { indices: &[index], values: &[-1.0] };
            let shift = zeros < MOST_ZEROS * total && kernel.check_point(negative).is_ok();
            let (offset, divisor) = match method {
                Scale::Standard => (column.moments.mean(), column.moments.deviation()),
                Scale::Auto if !shift => (0.0, column.magnitude()),
                _ => (column.min, column.max - column.min),
            };
            require!(divisor.is_finite(), "column {index} is spread too widely to scale");
            let scale = |offset| ColumnScale { column: index, offset, divisor };
            match divisor > 0.0 && column.min < column.max {
                true if shift => scaling.shifted.push(scale(offset)),
                true => scaling.divided.push(scale(0.0)),
                false => {}
            }
        }
        Ok(Some(scaling))
    }
}

/// The columns that have non-zero entries, rising, with the statistics of those entries.
fn non_zero_columns(points: &Points, weights: &[f64]) -> Vec<(u32, Column)> {
    // Indices may go far beyond the number of entries. Only those below it get a direct slot.
    let mut near =
        vec![Column::default(); points.columns().min(points.values().len()).min(1 << 20)];
    let mut far = FxHashMap::<u32, Column>::default();
    for (point, &weight) in points.iter().zip(weights).filter(|(_, weight)| **weight > 0.0) {
        for (index, value) in point.entries().filter(|&(_, value)| value != 0.0) {
            let slot = near.get_mut(index as usize);
            slot.unwrap_or_else(|| far.entry(index).or_default()).add(value, weight);
        }
    }
    let mut columns: Vec<_> = (0..).zip(near).chain(far).filter(|(_, c)| c.count > 0).collect();
    columns.sort_unstable_by_key(|&(index, _)| index);
    columns
}
