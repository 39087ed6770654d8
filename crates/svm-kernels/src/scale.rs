//! The width that suits the data's spread.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::{Columns, Points};

/// Stored values in a block of rows. Blocks are summed in order, so threads change no bit.
const BLOCK: usize = 1 << 18;
const EVERY_COLUMN: RangeInclusive<u32> = 0..=u32::MAX;

/// γ = 1 / (columns × variance of all entries), or 1 where they do not vary: scikit-learn's `scale`.
///
/// A row's weight counts as that many copies of it. The result is always positive and finite.
/// It takes one pass over the stored values, on the ambient rayon pool if they are many.
///
/// # Panics
/// Unless there is one weight for each row.
pub fn scale_gamma(points: &Points, weights: Option<&[f64]>) -> f64 {
    gamma_of_span(points, weights, &EVERY_COLUMN, points.columns())
}

/// [`scale_gamma`] as if the data had only these columns.
pub(crate) fn scale_gamma_within(points: &Points, weights: Option<&[f64]>, kept: &Columns) -> f64 {
    let width = kept.count_below(points.columns());
    if let [span] = kept.ranges() {
        return gamma_of_span(points, weights, span, width);
    }
    gamma_of_span(&points.filter(|column, _| kept.contains(column)), weights, &EVERY_COLUMN, width)
}

/// Each row counts as `width` entries: those that it stores within the span, and zeros.
fn gamma_of_span(
    points: &Points,
    weights: Option<&[f64]>,
    span: &RangeInclusive<u32>,
    width: usize,
) -> f64 {
    let rows = points.len();
    assert!(weights.is_none_or(|weights| weights.len() == rows), "one weight for each row");
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let total: f64 = (0..rows).map(weight).sum();
    let Some(first) = (0..rows).find(|&row| weight(row) > 0.0 && width > 0) else { return 1.0 };

    // Moments about one of the entries do not cancel, however far the data lie from 0.
    let first = points.row(first).values_within(span);
    let origin = if first.len() == width { first[0] } else { 0.0 };
    let moments_of = |block: Range<usize>| {
        block.filter(|&row| weight(row) > 0.0).fold([0.0; 2], |so_far, row| {
            let stored = points.row(row).values_within(span);
            let zeros = (width - stored.len()) as f64;
            let own = add(power_sums(stored, origin), [-zeros * origin, zeros * origin * origin]);
            let share = weight(row) / total;
            add(so_far, own.map(|sum| share * sum))
        })
    };

    let blocks = points.values().len().div_ceil(BLOCK);
    let [sum, squares] = if blocks <= 1 {
        moments_of(0..rows)
    } else {
        let step = rows.div_ceil(blocks);
        let block = |index: usize| moments_of(index * step..rows.min((index + 1) * step));
        let parts: Vec<_> = (0..blocks).into_par_iter().map(block).collect();
        parts.into_iter().fold([0.0; 2], add)
    };
    match squares - sum * (sum / width as f64) {
        spread if spread <= 0.0 => 1.0,
        spread if spread.is_finite() => spread.recip().clamp(f64::MIN_POSITIVE, f64::MAX),
        _ => f64::MIN_POSITIVE,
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
