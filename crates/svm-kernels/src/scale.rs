//! The width that suits the data's spread.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::{Columns, Points};

/// Stored values in a block of rows. Blocks are summed in order, so threads change no bit.
const BLOCK: usize = 1 << 18;

/// γ = 1 / (columns × variance of all entries), or 1 where they do not vary: scikit-learn's `scale`.
///
/// A row's weight counts as that many copies of it. The result is always positive and finite.
/// It takes one pass over the stored values, on the ambient rayon pool if they are many.
///
/// # Panics
/// Unless there is one weight for each row.
pub fn scale_gamma(points: &Points, weights: Option<&[f64]>) -> f64 {
    Entries::new(points, weights, &Columns::range(..)).gamma()
}

/// The entries of some columns, pooled. Each row has `width`: those that it stores, and zeros.
pub(crate) struct Entries<'a> {
    points: Points<'a>,
    weights: Option<&'a [f64]>,
    span: RangeInclusive<u32>,
    width: usize,
}

impl<'a> Entries<'a> {
    pub fn new(points: &'a Points, weights: Option<&'a [f64]>, columns: &Columns) -> Self {
        assert!(weights.is_none_or(|all| all.len() == points.len()), "one weight for each row");
        let width = columns.count_below(points.columns());
        let (points, span) = match columns.ranges() {
            [span] => (points.view(), span.clone()),
            _ => (points.filter(|column, _| columns.contains(column)), 0..=u32::MAX),
        };
        Entries { points, weights, span, width }
    }

    /// 1 / (columns × variance)
    pub fn gamma(&self) -> f64 {
        self.moments().map_or(1.0, |(_, squares)| rate_of(squares))
    }

    /// 1 / (columns × mean absolute deviation), which does the same for an L1 distance.
    pub fn l1_gamma(&self) -> f64 {
        let Some((mean, _)) = self.moments() else { return 1.0 };
        let [deviation, _] = self.mean_over_rows(|stored, zeros| {
            [stored.iter().map(|value| (value - mean).abs()).sum::<f64>() + zeros * mean.abs(), 0.0]
        });
        rate_of(deviation)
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

/// 1 / spread, kept positive and finite.
fn rate_of(spread: f64) -> f64 {
    if spread <= 0.0 {
        1.0
    } else if spread.is_finite() {
        spread.recip().clamp(f64::MIN_POSITIVE, f64::MAX)
    } else {
        f64::MIN_POSITIVE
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
