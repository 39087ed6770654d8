//! Exponential and logarithm of a line, to about one unit in the last place.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

use fearless_simd::prelude::*;

use super::Real;
use crate::Precision;

/// 2^f on [-1/2, 1/2], highest power first, from interpolating (2^f - 1) / f at Chebyshev nodes.
/// The relative errors are 5e-9 and 2e-17.
const SINGLE_SERIES: &[f64] = &[
    1.545316294512069e-4,
    1.3390863364671234e-3,
    9.618082557277852e-3,
    5.550357114219078e-2,
    0.24022650760568126,
    0.6931471880262288,
    1.0,
];
const DOUBLE_SERIES: &[f64] = &[
    4.4549605981865186e-10,
    7.072585949269223e-9,
    1.0178062445845774e-7,
    1.321544258792169e-6,
    1.525273382983612e-5,
    1.540353044173605e-4,
    1.3333558146416936e-3,
    9.618129107606888e-3,
    5.55041086648216e-2,
    0.24022650695910097,
    std::f64::consts::LN_2,
    1.0,
];

/// Adding this number rounds to a whole one, which then stands in the sum's lowest bits.
#[inline(always)]
fn rounder<T: Real>() -> T {
    T::of((3u64 << (T::FRACTION_BITS - 1)) as f64)
}

/// 2^(factor · x), for exponents below 100. Results near underflow become 0, since subnormal
/// numbers are slow.
#[inline(always)]
pub(crate) fn exp2<S: Simd, T: Real>(simd: S, factor: f64, x: T::Vector<S>) -> T::Vector<S> {
    let (series, lowest) = match T::PRECISION {
        Precision::Single => (SINGLE_SERIES, -100.0),
        Precision::Double => (DOUBLE_SERIES, -1000.0),
    };
    let (factor, rounder) = (T::of(factor).splat(simd), rounder::<T>().splat(simd));
    let whole = x.mul_add(factor, rounder);
    let fraction = x.mul_add(factor, rounder - whole);
    let mut power = T::of(series[0]).splat(simd);
    for &coefficient in &series[1..] {
        power = power.mul_add(fraction, T::of(coefficient).splat(simd));
    }
    let scaled = T::Vector::from_bits(power.to_bits() + (whole.to_bits() << T::FRACTION_BITS));
    whole.simd_lt(rounder + T::of(lowest)).select(T::of(0.0).splat(simd), scaled)
}

/// log₂(1 + x) for x ≥ 0, accurate for tiny x too.
#[inline(always)]
pub(crate) fn log2_1p<S: Simd, T: Real>(simd: S, x: T::Vector<S>) -> T::Vector<S> {
    let one = T::of(1.0).splat(simd);
    let sum = x + one;
    // sum = 2^exponent · significand, with the significand between √½ and √2.
    let exponent = (sum.to_bits() - T::of(FRAC_1_SQRT_2).splat(simd).to_bits()) >> T::FRACTION_BITS;
    let significand = T::Vector::from_bits(sum.to_bits() - (exponent << T::FRACTION_BITS));
    let exponent =
        T::Vector::from_bits(exponent + rounder::<T>().splat(simd).to_bits()) - rounder::<T>();
    // ln s = 2 atanh r, where r = (s - 1) / (s + 1).
    let ratio = (significand - one) / (significand + one);
    let mut series = T::of(0.0).splat(simd);
    for term in (0..=T::FRACTION_BITS / 5).rev() {
        series = series.mul_add(ratio * ratio, T::of(2.0 / f64::from(2 * term + 1)).splat(simd));
    }
    let lost_in_sum = (x - (sum - one)) / sum;
    let logarithm = ratio.mul_add(series, lost_in_sum).mul_add(T::of(LOG2_E).splat(simd), exponent);
    x.is_infinite().select(x, logarithm)
}
