//! Adding columns of kernel values, times coefficients, to sums in f64.

use fearless_simd::{Level, dispatch};

use super::WIDTH;
use crate::simd::Real;

/// Adds up to [`WIDTH`] columns at once; `column` gives each, at least as long as `sums`.
///
/// All views sum through this function, in the same groups of columns, and so agree to the bit.
pub(crate) fn add_columns<'a, T: Real>(
    level: Level,
    column: impl Fn(usize) -> &'a [T],
    coefficients: &[f64],
    sums: &mut [f64],
) {
    let (len, last) = (sums.len(), coefficients.len() - 1);
    let columns: [&[T]; WIDTH] = std::array::from_fn(|index| column(index.min(last)));
    let weights: [T; WIDTH] =
        std::array::from_fn(|index| T::of(*coefficients.get(index).unwrap_or(&0.0)));
    dispatch!(level, _ => add(columns, weights, &mut sums[..len]));
}

#[inline(always)]
fn add<T: Real>([a, b, c, d, e, f]: [&[T]; WIDTH], weights: [T; WIDTH], sums: &mut [f64]) {
    let len = sums.len();
    let (a, b, c, d, e, f) = (&a[..len], &b[..len], &c[..len], &d[..len], &e[..len], &f[..len]);
    for row in 0..len {
        let first = weights[0] * a[row] + weights[1] * b[row] + weights[2] * c[row];
        let second = weights[3] * d[row] + weights[4] * e[row] + weights[5] * f[row];
        sums[row] += (first + second).wide();
    }
}
