//! The subproblem of a working set, by SMO with the second-order choice of pairs of Fan, Chen
//! and Lin (2005). An iteration is two branch-free passes over vectors.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use svm_gram::Precision;
use svm_gram::simd::{Buffer, Real};

/// Once SMO is slow, steps go past the pair's minimum, which saves up to 40% of them. Any factor
/// below 2 still lowers the objective.
const OVERSHOOT: f64 = 1.5;

/// A variable of a subproblem. One whose bounds are equal is padding.
#[derive(Clone, Copy, Default)]
pub(crate) struct Member {
    pub beta: f64,
    pub low: f64,
    pub high: f64,
    /// Less its group's level, so that f32 keeps the digits that matter.
    pub slope: f64,
}

impl Member {
    /// How far it may move in the direction of `sign`.
    pub fn room(&self, sign: f64) -> f64 {
        if sign > 0.0 { self.high - self.beta } else { self.beta - self.low }
    }

    pub fn is_free(&self) -> bool {
        self.low < self.beta && self.beta < self.high
    }

    /// Moves by `step`, and lands exactly on a bound that it reaches.
    pub fn shift(&mut self, step: f64) {
        let bound = if step > 0.0 { self.high } else { self.low };
        self.beta = if step.abs() >= self.room(step) {
            bound
        } else {
            (self.beta + step).clamp(self.low, self.high)
        };
    }
}

pub(crate) struct Subproblem<'a, T> {
    pub block: &'a [T],
    pub members: &'a mut [Member],
    /// The members of each group, in whole lines.
    pub groups: &'a [Range<usize>],
}

impl<T: Real> Subproblem<'_, T> {
    pub fn row(&self, member: usize) -> &[T] {
        &self.block[member * self.members.len()..][..self.members.len()]
    }

    /// Brings the violation from `violation` down to `goal`, in at most `limit` iterations, and
    /// returns how many it took.
    pub fn smo(&mut self, violation: f64, goal: f64, limit: u64) -> u64 {
        let len = self.members.len();
        let mut buffer = Buffer::zeros(4 * len);
        let (slopes, rest) = buffer.split_at_mut(len);
        let (diagonal, rest) = rest.split_at_mut(len);
        let (rise_bars, fall_bars) = rest.split_at_mut(len);
        let mut vectors = Vectors { slopes, diagonal, rise_bars, fall_bars };
        for (index, member) in self.members.iter().enumerate() {
            vectors.slopes[index] = T::of((member.slope / violation).clamp(-1e15, 1e15));
            vectors.diagonal[index] = self.row(index)[index];
            vectors.bar(index, member);
        }
        let goal = (goal / violation).max(256.0 * T::ROUNDOFF);
        let iterations = dispatch!(Level::new(), simd => self.iterate(simd, &mut vectors, violation, goal, limit));
        for (member, slope) in self.members.iter_mut().zip(vectors.slopes) {
            member.slope = slope.wide() * violation;
        }
        iterations
    }

    /// The vectors hold slopes in units of `unit`.
    #[inline(always)]
    fn iterate<S: Simd>(
        &mut self,
        simd: S,
        vectors: &mut Vectors<'_, T>,
        unit: f64,
        goal: f64,
        limit: u64,
    ) -> u64 {
        let (mut pair, mut step) = ((0, 0), 0.0);
        for iteration in 0..limit {
            let (mut best_gain, mut violation, last) = (0.0, 0.0f64, pair);
            for group in self.groups.iter().filter(|group| !group.is_empty()) {
                let rising = vectors.update(
                    simd,
                    group.clone(),
                    self.row(last.0),
                    self.row(last.1),
                    T::of(step / unit),
                );
                let (falling, gain, spread) =
                    vectors.partner(simd, group.clone(), rising, self.row(rising.index));
                violation = violation.max(spread);
                if gain > best_gain && spread > goal {
                    (best_gain, pair) = (gain, (rising.index, falling));
                }
            }
            if violation <= goal || best_gain == 0.0 {
                return iteration;
            }
            let (up, down) = pair;
            let own = vectors.diagonal[up].wide() + vectors.diagonal[down].wide();
            let curvature = (own - 2.0 * self.row(up)[down].wide()).max(least_curvature::<T>(own));
            let newton = (vectors.slopes[up] - vectors.slopes[down]).wide() * unit / curvature;
            let is_slow = 3 * iteration >= 2 * self.members.len() as u64;
            let wanted = if is_slow { OVERSHOOT * newton } else { newton };
            step = wanted.min(self.members[up].room(1.0)).min(self.members[down].room(-1.0));
            for (index, step) in [(up, step), (down, -step)] {
                self.members[index].shift(step);
                vectors.bar(index, &self.members[index]);
            }
        }
        vectors.update(
            simd,
            0..self.members.len(),
            self.row(pair.0),
            self.row(pair.1),
            T::of(step / unit),
        );
        limit
    }
}

/// What stands in for a curvature that is negative, or lost in the rounding of `diagonal`.
#[inline(always)]
fn least_curvature<T: Real>(diagonal: f64) -> f64 {
    T::ROUNDOFF * diagonal.abs() + if T::PRECISION == Precision::Single { 1e-30 } else { 1e-305 }
}

struct Vectors<'a, T> {
    slopes: &'a mut [T],
    diagonal: &'a mut [T],
    /// Added to a slope: 0 where the member may move that way, and an infinity where not.
    rise_bars: &'a mut [T],
    fall_bars: &'a mut [T],
}

#[derive(Clone, Copy)]
struct Found<T> {
    index: usize,
    value: T,
}

impl<T: Real> Vectors<'_, T> {
    #[inline(always)]
    fn bar(&mut self, index: usize, member: &Member) {
        self.rise_bars[index] =
            T::of(if member.beta < member.high { 0.0 } else { f64::NEG_INFINITY });
        self.fall_bars[index] = T::of(if member.beta > member.low { 0.0 } else { f64::INFINITY });
    }

    /// Applies the last step to a group's slopes, and finds the greatest that may rise.
    #[inline(always)]
    fn update<S: Simd>(
        &mut self,
        simd: S,
        group: Range<usize>,
        up: &[T],
        down: &[T],
        step: T,
    ) -> Found<T> {
        let rows = T::lines(&up[group.clone()]).iter().zip(T::lines(&down[group.clone()]));
        let own = T::lines_mut(&mut self.slopes[group.clone()])
            .iter_mut()
            .zip(T::lines(&self.rise_bars[group.clone()]));
        let mut greatest = Greatest::<S, T>::new(simd);
        for ((slopes, bars), (up, down)) in own.zip(rows) {
            let updated = (T::load(simd, down) - T::load(simd, up))
                .mul_add(step.splat(simd), T::load(simd, slopes));
            updated.store_array(slopes);
            greatest.include(updated + T::load(simd, bars));
        }
        greatest.found(group.start)
    }

    /// The member that gains most by falling as `rising` rises, twice that gain, and the group's violation.
    #[inline(always)]
    fn partner<S: Simd>(
        &self,
        simd: S,
        group: Range<usize>,
        rising: Found<T>,
        row: &[T],
    ) -> (usize, f64, f64) {
        let own_diagonal = self.diagonal[rising.index];
        let least = T::of(least_curvature::<T>(own_diagonal.wide())).splat(simd);
        let matrix =
            T::lines(&self.diagonal[group.clone()]).iter().zip(T::lines(&row[group.clone()]));
        let own = T::lines(&self.slopes[group.clone()])
            .iter()
            .zip(T::lines(&self.fall_bars[group.clone()]));
        let (mut greatest, mut spread) = (Greatest::<S, T>::new(simd), T::default().splat(simd));
        for ((slopes, bars), (diagonal, row)) in own.zip(matrix) {
            let gap = rising.value.splat(simd) - (T::load(simd, slopes) + T::load(simd, bars));
            let curvature = T::load(simd, row)
                .mul_add(T::of(-2.0).splat(simd), T::load(simd, diagonal) + own_diagonal);
            greatest.include(gap * gap.abs() * curvature.max(least).approximate_recip());
            spread = spread.max(gap);
        }
        let found = greatest.found(group.start);
        (found.index, found.value.wide(), spread.reduce_max().wide())
    }
}

/// The greatest value in each lane so far, and the line that it came from.
struct Greatest<S: Simd, T: Real> {
    values: T::Vector<S>,
    lines: T::Vector<S>,
    next_line: T::Vector<S>,
}

impl<S: Simd, T: Real> Greatest<S, T> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = T::default().splat(simd);
        Self { values: T::of(f64::NEG_INFINITY).splat(simd), lines: zero, next_line: zero }
    }

    #[inline(always)]
    fn include(&mut self, values: T::Vector<S>) {
        self.lines = values.simd_gt(self.values).select(self.next_line, self.lines);
        self.values = self.values.max(values);
        self.next_line += T::of(1.0);
    }

    #[inline(always)]
    fn found(self, start: usize) -> Found<T> {
        let value = self.values.reduce_max();
        let lane = self.values.simd_eq(value).to_bitmask().trailing_zeros() as usize % T::LANES;
        Found { index: start + self.lines[lane].wide() as u32 as usize * T::LANES + lane, value }
    }
}
