//! The width that suits the data's spread.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::{Columns, Error, Points};

/// Stored values in a block of rows. Blocks are summed in order, so threads change no bit.
const BLOCK: usize = 1 << 18;

/// The entries of some columns, pooled. Each row has `width`: those that it stores, and zeros.
pub(crate) struct Entries<'a> {
    points: Points<'a>,
    weights: Option<&'a [f64]>,
    span: RangeInclusive<u32>,
    width: usize,
}

impl<'a> Entries<'a> {
    pub fn new(points: &'a Points, weights: Option<&'a [f64]>, columns: &Columns) -> Self {
        let width = columns.count_below(points.columns());
        let (points, span) = match columns.ranges() {
            [span] => (points.view(), span.clone()),
            _ => (points.filter(|column, _| columns.contains(column)), 0..=u32::MAX),
        };
        Entries { points, weights, span, width }
    }

    /// 1 / (columns × variance), or 1 where the entries do not vary.
    pub fn gamma(&self) -> Result<f64, Error> {
        let Some((mean, squares)) = self.moments() else { return Ok(1.0) };
        let have_vanished = |deviation: f64| deviation > 0.0 && !deviation.powi(2).is_normal();
        if squares == 0.0 && have_vanished(self.deviation(mean)) {
            return Err(Error::Spread("narrowly"));
        }
        rate_of(squares)
    }

    /// 1 / (columns × mean absolute deviation), which does the same for an L1 distance.
    pub fn l1_gamma(&self) -> Result<f64, Error> {
        self.moments().map_or(Ok(1.0), |(mean, _)| rate_of(self.deviation(mean)))
    }

    /// A row's sum of absolute deviations from `mean`, on average.
    fn deviation(&self, mean: f64) -> f64 {
        let [deviation, _] = self.mean_over_rows(|stored, zeros| {
            [stored.iter().map(|value| (value - mean).abs()).sum::<f64>() + zeros * mean.abs(), 0.0]
        });
        deviation
    }

    /// The mean of the entries, and a row's sum of squared deviations from it on average.
    fn moments(&self) -> Option<(f64, f64)> {
        let first = (0..self.points.len()).find(|&row| self.weight(row) > 0.0 && self.width > 0)?;
        // Moments about one of the entries do not cancel, however far the data lie from 0.
        let first = self.stored(first);
        let origin = if first.len() == self.width { first[0] } else { 0.0 };
        let [sum, squares] = self.mean_over_rows(|stored, zeros| {
            add(power_sums(stored, origin), [-zeros * origin, zeros * origin * origin])
        });
        let shift = sum / self.width as f64;
        Some((origin + shift, squares - sum * shift))
    }

    /// The weighted mean of a function of each row's stored values and its number of zeros.
    fn mean_over_rows(&self, of_row: impl Fn(&[f64], f64) -> [f64; 2] + Sync) -> [f64; 2] {
        let rows = self.points.len();
        let total: f64 = (0..rows).map(|row| self.weight(row)).sum();
        let of_block = |block: Range<usize>| {
            block.filter(|&row| self.weight(row) > 0.0).fold([0.0; 2], |so_far, row| {
                let (stored, share) = (self.stored(row), self.weight(row) / total);
                let own = of_row(stored, (self.width - stored.len()) as f64);
                add(so_far, own.map(|value| share * value))
            })
        };
        let blocks = self.points.values().len().div_ceil(BLOCK);
        if blocks <= 1 {
            return of_block(0..rows);
        }
        let step = rows.div_ceil(blocks);
        let block = |index: usize| of_block(index * step..rows.min((index + 1) * step));
        let parts: Vec<_> = (0..blocks).into_par_iter().map(block).collect();
        parts.into_iter().fold([0.0; 2], add)
    }

    fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    fn stored(&self, row: usize) -> &[f64] {
        self.points.row(row).values_within(&self.span)
    }
}

/// 1 / spread. One that had lost its digits would silently give another model.
fn rate_of(spread: f64) -> Result<f64, Error> {
    match spread.recip() {
        _ if spread <= 0.0 && spread.is_finite() => Ok(1.0),
        rate if rate.is_normal() && spread.is_normal() => Ok(rate),
        rate if rate > 1.0 => Err(Error::Spread("narrowly")),
        _ => Err(Error::Spread("widely")),
    }
}

fn add(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}

/// Σ (v − origin) and Σ (v − origin)², in independent lanes so that the loop is vectorised.
fn power_sums(values: &[f64], origin: f64) -> [f64; 2] {
    const LANES: usize = 8;
    let (mut sums, mut squares) = ([0.0; LANES], [0.0; LANES]);
    let (chunks, rest) = values.as_chunks::<LANES>();
    for chunk in chunks {
        for lane in 0..LANES {
            let deviation = chunk[lane] - origin;
            sums[lane] += deviation;
            squares[lane] += deviation * deviation;
        }
    }
    let lanes = [sums.iter().sum(), squares.iter().sum()];
    rest.iter().map(|value| value - origin).fold(lanes, |so_far, d| add(so_far, [d, d * d]))
}
