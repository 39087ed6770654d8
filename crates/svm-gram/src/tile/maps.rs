//! The passes that turn a tile of metrics into kernel values, and combine such tiles.

use std::f64::consts::LOG2_E;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use svm_kernels::Map;

use crate::simd::Real;
use crate::simd::math::{exp2, log2_1p};

/// Writes `map` of each metric to `out`.
pub(super) fn apply<T: Real>(level: Level, map: Map, metrics: &[T], out: &mut [T]) {
    dispatch!(level, simd => apply_with(simd, map, metrics, out));
}

#[inline(always)]
fn apply_with<S: Simd, T: Real>(simd: S, map: Map, metrics: &[T], out: &mut [T]) {
    // A macro, since a closure would not be compiled for the instruction set of its caller.
    macro_rules! each {
        ($metric:ident => $value:expr) => {
            for (line, out) in T::lines(metrics).iter().zip(T::lines_mut(out)) {
                let $metric = T::load(simd, line);
                $value.store_array(out);
            }
        };
    }
    let [zero, one] = [T::of(0.0).splat(simd), T::of(1.0).splat(simd)];
    match map {
        Map::Identity => out.copy_from_slice(metrics),
        Map::Power { gamma, coef0, degree } => {
            each!(dot => power::<S, T>(simd, dot * T::of(gamma) + T::of(coef0), degree));
        }
        Map::Tanh { gamma, coef0 } => each!(dot => {
            let argument = dot * T::of(gamma) + T::of(coef0);
            let decay = exp2::<S, T>(simd, -2.0 * LOG2_E, argument.abs());
            ((one - decay) / (one + decay)).copysign(argument)
        }),
        Map::Exp { rate } => each!(metric => exp2::<S, T>(simd, -rate * LOG2_E, metric)),
        // Rounding can take a squared distance below 0.
        Map::ExpRoot { rate } => {
            each!(square => exp2::<S, T>(simd, -rate * LOG2_E, square.max(zero).sqrt()));
        }
        Map::Matern32 { rate } => each!(square => matern::<S, T>(simd, square, rate, 0.0)),
        Map::Matern52 { rate } => each!(square => matern::<S, T>(simd, square, rate, 1.0 / 3.0)),
        Map::InversePower { rate, exponent } => each!(square => {
            exp2::<S, T>(simd, -exponent, log2_1p::<S, T>(simd, square.max(zero) * T::of(rate)))
        }),
    }
}

#[inline(always)]
fn power<S: Simd, T: Real>(simd: S, base: T::Vector<S>, degree: u32) -> T::Vector<S> {
    let Some(top_bit) = degree.checked_ilog2() else { return T::of(1.0).splat(simd) };
    let mut power = base;
    for bit in (0..top_bit).rev() {
        power = if degree >> bit & 1 == 1 { power * power * base } else { power * power };
    }
    power
}

/// (1 + r + curve · r²) e^-r, where r = rate · √square.
#[inline(always)]
fn matern<S: Simd, T: Real>(simd: S, square: T::Vector<S>, rate: f64, curve: f64) -> T::Vector<S> {
    let radius = square.max(T::of(0.0).splat(simd)).sqrt() * T::of(rate);
    // The value is 0 long before this cap, which keeps ∞ · 0 away.
    let radius = radius.min(T::of(1e3).splat(simd));
    let polynomial = (radius * T::of(curve) + T::of(1.0)) * radius + T::of(1.0);
    polynomial * exp2::<S, T>(simd, -LOG2_E, radius)
}

/// out = own · out + weight · other.
pub(super) fn add<T: Real>(level: Level, own: T, out: &mut [T], weight: T, other: &[T]) {
    dispatch!(level, simd => {
        let (own, weight) = (own.splat(simd), weight.splat(simd));
        for (out, other) in T::lines_mut(out).iter_mut().zip(T::lines(other)) {
            T::load(simd, other).mul_add(weight, T::load(simd, out) * own).store_array(out);
        }
    });
}

/// out = out · (factor · other).
pub(super) fn multiply<T: Real>(level: Level, out: &mut [T], factor: T, other: &[T]) {
    dispatch!(level, simd => {
        let factor = factor.splat(simd);
        for (out, other) in T::lines_mut(out).iter_mut().zip(T::lines(other)) {
            (T::load(simd, out) * (T::load(simd, other) * factor)).store_array(out);
        }
    });
}
