//! How large a plan's entries can be, and how wrong, from the sizes of the points.
//!
//! The roundings of a sum of n terms are taken to grow mostly as √n. The worst case, n, is
//! approached only when every one of them falls the same way.

use svm_kernels::Map;

use super::layout::{Form, Layout};
use super::plan::Step;
use crate::simd::Real;
use crate::{Accuracy, Precision};

/// The largest values over some points.
#[derive(Clone, Default)]
pub(crate) struct Extent {
    /// Per channel, Σ x² or Σ |x|.
    pub(super) sizes: Vec<f64>,
    /// Per scale, its magnitude.
    pub(super) scales: Vec<f64>,
}

impl Extent {
    pub(super) fn zero(channels: usize, scales: usize) -> Self {
        Self { sizes: vec![0.0; channels], scales: vec![0.0; scales] }
    }

    pub(super) fn clear(&mut self) {
        self.sizes.fill(0.0);
        self.scales.fill(0.0);
    }

    pub(super) fn union(mut self, other: Self) -> Self {
        let others = other.sizes.iter().chain(&other.scales);
        self.sizes
            .iter_mut()
            .chain(&mut self.scales)
            .zip(others)
            .for_each(|(own, other)| *own = own.max(*other));
        self
    }
}

/// A bound on how fast a map of a distance falls, per unit of the metric.
pub(super) fn steepness(map: Map) -> f64 {
    match map {
        Map::Exp { rate } => rate,
        Map::ExpRoot { rate } | Map::Matern32 { rate } | Map::Matern52 { rate } => rate * rate,
        Map::InversePower { rate, exponent } => rate * exponent,
        Map::Identity | Map::Power { .. } | Map::Tanh { .. } => 0.0,
    }
}

/// The bounds for one precision and two sets of points.
pub(super) struct Bounds<'a> {
    layouts: &'a [Layout],
    rows: &'a Extent,
    columns: &'a Extent,
    is_single: bool,
    roundoff: f64,
    /// Values under this may be lost, and those over `huge` may overflow.
    tiny: f64,
    huge: f64,
}

impl<'a> Bounds<'a> {
    pub fn new<T: Real>(layouts: &'a [Layout], rows: &'a Extent, columns: &'a Extent) -> Self {
        let is_single = T::PRECISION == Precision::Single;
        let (tiny, huge) = if is_single { (1e-29, 1e29) } else { (0.0, f64::INFINITY) };
        Self { layouts, rows, columns, is_single, roundoff: T::ROUNDOFF, tiny, huge }
    }

    pub fn of(&self, step: &Step) -> Accuracy {
        let constant = |value: f64| self.rounded(value.abs(), 0.0);
        match step {
            Step::Base { channel, map } => self.base(*channel, *map),
            Step::Constant(value) => constant(*value),
            Step::Sum(terms) => terms.iter().fold(constant(0.0), |sum, (weight, term)| {
                let term = self.product(constant(*weight), self.of(term));
                self.rounded(sum.largest + term.largest, sum.error + term.error)
            }),
            Step::Product(factors) => {
                factors.iter().fold(constant(1.0), |all, next| self.product(all, self.of(next)))
            }
            Step::Scaled { scale, inner, is_cosine } => {
                let scales = self.product(
                    constant(self.rows.scales[*scale]),
                    constant(self.columns.scales[*scale]),
                );
                let scaled = self.product(scales, self.of(inner));
                if !is_cosine || self.roundoff == 0.0 || scaled.error.is_infinite() {
                    return scaled;
                }
                // The largest scale belongs to the smallest point, so that product is far too high.
                let underflow = Self { roundoff: 0.0, ..*self }.of(step).error;
                Accuracy { largest: 1.0, error: self.relative_error(step) + underflow }
            }
            // Nothing bounds a user's function away from the diagonal, so it gets f64.
            Step::Plain { size, .. } => {
                let error = if self.is_single { f64::INFINITY } else { 0.0 };
                self.rounded(self.rows.scales[*size] * self.columns.scales[*size], error)
            }
        }
    }

    /// The rounding of a positive semidefinite step, as a share of √(k(x, x) k(z, z)).
    fn relative_error(&self, step: &Step) -> f64 {
        let of_parts = match step {
            Step::Sum(terms) => terms.iter().map(|(_, term)| self.relative_error(term)).sum(),
            Step::Product(factors) => factors.iter().map(|part| self.relative_error(part)).sum(),
            Step::Scaled { inner, .. } => self.relative_error(inner),
            _ => {
                let Accuracy { largest, error } = Self { tiny: 0.0, ..*self }.of(step);
                if largest > 0.0 { error / largest } else { 0.0 }
            }
        };
        of_parts + 4.0 * self.roundoff
    }

    fn base(&self, channel: usize, map: Map) -> Accuracy {
        let (layout, x, z) =
            (&self.layouts[channel], self.rows.sizes[channel], self.columns.sizes[channel]);
        let summing = self.roundoff * (3.0 + layout.terms().sqrt() + layout.terms() / 32.0);
        if x + z > self.huge {
            return Accuracy { largest: f64::INFINITY, error: f64::INFINITY };
        }
        let steepness = steepness(map);
        let from_metric = match layout.form {
            Form::Dot => return self.of_dot(map, x.sqrt() * z.sqrt(), summing),
            Form::Intersection => return self.of_dot(map, x.min(z), summing),
            Form::Expanded => summing * steepness * (x + z),
            // A difference is exact to its own size, but f32 has rounded the points before.
            _ if !self.is_single => summing,
            Form::Differences => summing + self.roundoff * steepness.sqrt() * (x.sqrt() + z.sqrt()),
            Form::L1 | Form::ChiSquared => summing + 2.0 * self.roundoff * steepness * (x + z),
        };
        let from_underflow = if self.is_single { self.tiny * steepness } else { 0.0 };
        self.rounded(1.0, from_metric + from_underflow + 2.0 * self.roundoff)
    }

    fn of_dot(&self, map: Map, reach: f64, summing: f64) -> Accuracy {
        let dot = self.rounded(reach, summing * reach);
        let affine = |gamma: f64, coef0: f64| {
            let scaled = self.product(self.rounded(gamma.abs(), 0.0), dot);
            self.rounded(scaled.largest + coef0.abs(), scaled.error)
        };
        match map {
            Map::Power { gamma, coef0, degree } => {
                let (base, degree) = (affine(gamma, coef0), f64::from(degree));
                let slope = degree * base.largest.powf((degree - 1.0).max(0.0));
                self.rounded(base.largest.powf(degree), slope * base.error)
            }
            Map::Tanh { gamma, coef0 } => {
                let argument = affine(gamma, coef0);
                // Where the argument is huge, its error moves nothing: tanh is flat there.
                let error = if self.is_single { argument.error } else { argument.error.min(1e-12) };
                self.rounded(argument.largest.tanh(), error + 2.0 * self.roundoff)
            }
            _ => dot,
        }
    }

    fn product(&self, a: Accuracy, b: Accuracy) -> Accuracy {
        self.rounded(a.largest * b.largest, a.error * b.largest + b.error * a.largest)
    }

    /// Adds the error of storing a value.
    fn rounded(&self, largest: f64, error: f64) -> Accuracy {
        let error = error + self.roundoff * largest + self.tiny;
        Accuracy {
            largest,
            error: if largest <= self.huge && !error.is_nan() { error } else { f64::INFINITY },
        }
    }
}
