//! Support vectors and coefficients, laid out for tiles in one precision.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use svm_kernels::Point;

use super::Term;
use crate::Precision;
use crate::simd::{Buffer, Real};
use crate::tile::{BATCH, Batch, Engine, Strips, WIDTH, Workspace};

/// The roundings, relative to Σ |β k|, of a coefficient and of summing a strip.
const SUMMING_ROUNDOFFS: f64 = 4.0;

pub(super) struct Expansion<T> {
    pub strips: Strips<T>,
    /// The parts of terms that fall in each strip.
    pieces: Vec<Vec<Piece>>,
    coefficients: Buffer<T>,
    /// Per output, Σ |β| and the largest |β|.
    weights: Vec<(f64, f64)>,
}

struct Piece {
    output: usize,
    /// Lines of the strip, and the first of as many lines of coefficients.
    lines: Range<usize>,
    coefficients: usize,
}

impl<T: Real> Expansion<T> {
    pub fn new(engine: &Engine<'_>, terms: &[Term], outputs: usize) -> Self {
        let strips = Strips::new(engine, (0..engine.rows.points.len()).collect());
        let strip_lines = strips.strip_len / T::LANES;
        let lines_of = |term: &Term| {
            term.start / T::LANES..(term.start + term.coefficients.len()).div_ceil(T::LANES)
        };
        let terms = || terms.iter().filter(|term| !term.coefficients.is_empty());
        let mut coefficients =
            Buffer::zeros(terms().map(|term| lines_of(term).len() * T::LANES).sum());
        let mut pieces: Vec<Vec<Piece>> = (0..strips.count()).map(|_| Vec::new()).collect();
        let mut weights = vec![(0.0, 0.0f64); outputs];
        let mut next = 0;
        for term in terms() {
            let (total, largest) = &mut weights[term.output];
            for (out, &beta) in coefficients[next * T::LANES + term.start % T::LANES..]
                .iter_mut()
                .zip(&term.coefficients)
            {
                (*out, *total, *largest) =
                    (T::of(beta), *total + beta.abs(), largest.max(beta.abs()));
            }
            let mut lines = lines_of(term);
            while !lines.is_empty() {
                let first = lines.start % strip_lines;
                let len = lines.len().min(strip_lines - first);
                pieces[lines.start / strip_lines].push(Piece {
                    output: term.output,
                    lines: first..first + len,
                    coefficients: next,
                });
                (lines.start, next) = (lines.start + len, next + len);
            }
        }
        Self { strips, pieces, coefficients, weights }
    }

    /// Adds each point's sums to its row of `scores`. In f32, a score whose sign is in doubt
    /// becomes NaN.
    pub fn add<'p>(
        &self,
        engine: &Engine<'_>,
        batch: &Batch<T>,
        original: &dyn Fn(usize) -> Point<'p>,
        workspace: &mut Workspace<T>,
        scores: &mut [f64],
    ) {
        let is_rough = T::PRECISION == Precision::Single;
        let mut masses = [0.0; BATCH];
        let masses =
            &mut masses[..if is_rough && engine.has_relative_errors() { batch.len() } else { 0 }];
        for (index, pieces) in self.pieces.iter().enumerate() {
            let strip = self.strips.get(engine, index);
            for columns in batch.tiles() {
                let (first, tile) =
                    (columns.start, engine.tile(strip, batch, columns, original, workspace));
                let (tile, stride) = (T::lines(tile), strip.stride / T::LANES);
                let scores = &mut scores[first * self.weights.len()..];
                let masses = masses.iter_mut().skip(first);
                dispatch!(engine.level, simd => {
                    self.add_tile(simd, pieces, tile, stride, scores);
                    for (mass, column) in masses.zip(tile.chunks(stride)) {
                        *mass += total::<_, T>(simd, column);
                    }
                });
            }
        }
        if is_rough {
            self.mark_doubtful(engine, batch, masses, scores);
        }
    }

    #[inline(always)]
    fn add_tile<S: Simd>(
        &self,
        simd: S,
        pieces: &[Piece],
        tile: &[T::Line],
        stride: usize,
        scores: &mut [f64],
    ) {
        if tile.len() == WIDTH * stride {
            return self.add_columns::<S, WIDTH>(simd, pieces, tile, stride, scores);
        }
        for (column, scores) in
            tile.chunks(stride).zip(scores.chunks_mut(self.weights.len().max(1)))
        {
            self.add_columns::<S, 1>(simd, pieces, column, stride, scores);
        }
    }

    #[inline(always)]
    fn add_columns<S: Simd, const COLUMNS: usize>(
        &self,
        simd: S,
        pieces: &[Piece],
        tile: &[T::Line],
        stride: usize,
        scores: &mut [f64],
    ) {
        let all_coefficients = T::lines(&self.coefficients);
        for piece in pieces {
            let coefficients = &all_coefficients[piece.coefficients..][..piece.lines.len()];
            let mut columns = [coefficients; COLUMNS];
            for (index, column) in columns.iter_mut().enumerate() {
                *column = &tile[index * stride + piece.lines.start..][..coefficients.len()];
            }
            let mut sums = [T::default().splat(simd); COLUMNS];
            for (line, betas) in coefficients.iter().enumerate() {
                for index in 0..COLUMNS {
                    sums[index] = T::load(simd, &columns[index][line])
                        .mul_add(T::load(simd, betas), sums[index]);
                }
            }
            for (index, sum) in sums.iter().enumerate() {
                scores[index * self.weights.len() + piece.output] += sum.reduce_sum().wide();
            }
        }
    }

    /// `masses` holds each point's Σ k, where errors are relative to the entries, and is empty otherwise.
    fn mark_doubtful(
        &self,
        engine: &Engine<'_>,
        batch: &Batch<T>,
        masses: &[f64],
        scores: &mut [f64],
    ) {
        let accuracy = engine.accuracy::<T>(&batch.extent);
        let error = accuracy.error + SUMMING_ROUNDOFFS * T::ROUNDOFF * accuracy.largest;
        for (point, scores) in scores.chunks_mut(self.weights.len()).enumerate() {
            // An error of the exponent is a relative one only while it is small.
            let mass = masses
                .get(point)
                .filter(|_| error < 0.1)
                .map_or(f64::INFINITY, |mass| *mass + 1e-15);
            for (score, &(total, largest)) in scores.iter_mut().zip(&self.weights) {
                let doubt = error * total.min(largest * mass) + 1e-30;
                let is_sure = score.abs() > doubt && score.is_finite() && largest > 1e-20;
                *score = if is_sure { *score } else { f64::NAN };
            }
        }
    }
}

#[inline(always)]
fn total<S: Simd, T: Real>(simd: S, lines: &[T::Line]) -> f64 {
    let mut sum = T::default().splat(simd);
    for line in lines {
        sum += T::load(simd, line);
    }
    sum.reduce_sum().wide()
}
