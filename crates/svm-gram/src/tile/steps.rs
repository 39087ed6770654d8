//! The steps of a plan, applied to one tile.

use std::ops::Range;

use svm_kernels::Point;

use super::plan::Step;
use super::{Batch, Engine, Masked, Strip, maps};
use crate::simd::Real;

/// A tile whose metrics are known.
pub(super) struct Tile<'t, 'p, T> {
    pub engine: &'t Engine<'t>,
    pub strip: &'t Strip<T>,
    pub batch: &'t Batch<T>,
    pub original: &'t dyn Fn(usize) -> Point<'p>,
    pub columns: Range<usize>,
    pub metrics: &'t [T],
}

impl<T: Real> Tile<'_, '_, T> {
    pub fn evaluate(&self, step: &Step, out: &mut [T], spare: &mut [T]) {
        let (level, len) = (self.engine.level, out.len());
        match step {
            Step::Base { channel, map } => {
                maps::apply(level, *map, &self.metrics[channel * len..][..len], out)
            }
            Step::Constant(value) => out.fill(T::of(*value)),
            Step::Sum(terms) => {
                let (values, spare) = spare.split_at_mut(len);
                // The first weight waits for the second term, which saves a pass.
                let mut own = T::of(terms[0].0);
                self.evaluate(&terms[0].1, out, spare);
                for (weight, term) in &terms[1..] {
                    self.evaluate(term, values, spare);
                    maps::add(level, own, out, T::of(*weight), values);
                    own = T::of(1.0);
                }
                if terms.len() == 1 {
                    values.fill(T::default());
                    maps::add(level, own, out, own, values);
                }
            }
            Step::Product(factors) => {
                let (values, spare) = spare.split_at_mut(len);
                self.evaluate(&factors[0], out, spare);
                for factor in &factors[1..] {
                    self.evaluate(factor, values, spare);
                    maps::multiply(level, out, T::of(1.0), values);
                }
            }
            Step::Scaled { scale, inner, .. } => {
                self.evaluate(inner, out, spare);
                for (&z, out) in self.batch.scales[*scale][self.columns.clone()]
                    .iter()
                    .zip(out.chunks_mut(self.strip.stride))
                {
                    maps::multiply(level, out, z, &self.strip.scales[*scale]);
                }
            }
            Step::Plain { kernel, mask, .. } => {
                let (mut masked_x, mut masked_z) = (Masked::default(), Masked::default());
                out.fill(T::default());
                for (column, out) in self.columns.clone().zip(out.chunks_mut(self.strip.stride)) {
                    let z = masked_z.of((self.original)(column), mask);
                    for (out, &row) in out.iter_mut().zip(&self.strip.rows) {
                        *out = T::of(
                            kernel.eval(masked_x.of(self.engine.rows.points.row(row), mask), z),
                        );
                    }
                }
            }
        }
    }
}
