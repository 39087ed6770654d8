//! The innermost loops: a channel's metric over its slots, summed in registers.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::batch::Features;
use super::layout::{Form, Layout};
use super::strip::Packed;
use super::{PANEL, SUMMED, WIDTH};
use crate::simd::Real;

/// One channel of one tile.
pub(super) struct Operands<'a, T> {
    pub layout: &'a Layout,
    pub rows: &'a Packed<T>,
    pub points: &'a Features<T>,
    pub columns: Range<usize>,
}

impl<T: Real> Operands<'_, T> {
    /// Writes the metrics to `out`, column after column. `spare` holds one column.
    pub fn write(&self, level: Level, out: &mut [T], spare: &mut [T]) {
        match self.layout.form {
            Form::Dot | Form::Expanded => {
                dispatch!(level, simd => self.slots::<_, Product>(simd, out))
            }
            Form::Differences => dispatch!(level, simd => self.slots::<_, SquaredGap>(simd, out)),
            Form::L1 => dispatch!(level, simd => self.slots::<_, Gap>(simd, out)),
            Form::ChiSquared => dispatch!(level, simd => self.slots::<_, RelativeGap>(simd, out)),
            Form::Intersection => dispatch!(level, simd => self.slots::<_, Least>(simd, out)),
        }
        for (column, out) in self.columns.clone().zip(out.chunks_mut(self.rows.sizes.len())) {
            self.rows.rare.add(self.layout.form, self.points.rare.row(column), out, spare);
        }
    }

    #[inline(always)]
    fn slots<S: Simd, K: Term>(&self, simd: S, out: &mut [T]) {
        let has_wide_registers = S::f32s::LEN == 16;
        let (out, first) = (T::lines_mut(out), self.columns.start);
        // Even half a tile is quicker as a whole one than column by column.
        if 2 * self.columns.len() >= WIDTH && !self.layout.skips_zeros() {
            return match has_wide_registers {
                true => self.dense::<S, K, WIDTH, PANEL>(simd, first, out),
                false => self.dense::<S, K, WIDTH, 1>(simd, first, out),
            };
        }
        for (column, out) in
            self.columns.clone().zip(out.chunks_mut(self.rows.sizes.len() / T::LANES))
        {
            match self.layout.skips_zeros() {
                true => self.sparse::<S, K>(simd, column, out),
                false => self.dense::<S, K, 1, PANEL>(simd, column, out),
            }
        }
    }

    /// `COLUMNS` points against `LINES` lines of rows at a time.
    #[inline(always)]
    fn dense<S: Simd, K: Term, const COLUMNS: usize, const LINES: usize>(
        &self,
        simd: S,
        first: usize,
        out: &mut [T::Line],
    ) {
        // Compiled apart, since even an idle loop over pieces slows narrow rows by 5%.
        match self.layout.slots() > SUMMED {
            true => self.in_pieces::<S, K, COLUMNS, LINES, true>(simd, first, out),
            false => self.in_pieces::<S, K, COLUMNS, LINES, false>(simd, first, out),
        }
    }

    #[inline(always)]
    fn in_pieces<S: Simd, K: Term, const COLUMNS: usize, const LINES: usize, const MANY: bool>(
        &self,
        simd: S,
        first: usize,
        out: &mut [T::Line],
    ) {
        let (slots, lines) = (self.layout.slots(), self.rows.sizes.len() / T::LANES);
        let first_piece = if MANY { SUMMED } else { slots };
        let count = COLUMNS.min(self.columns.end - first);
        let points: [&[T]; COLUMNS] = runs(&self.points.slots[first * slots..], slots, count);
        let (all_rows, finish) = (T::lines(&self.rows.slots), self.finish());
        for line in (0..lines).step_by(LINES) {
            let rows: [&[T::Line]; LINES] = runs(&all_rows[line * slots..], slots, LINES);
            let mut sums = sum::<S, T, K, COLUMNS, LINES>(simd, rows, points, 0..first_piece);
            for start in (first_piece..slots).step_by(SUMMED) {
                let more = sum::<S, T, K, COLUMNS, LINES>(
                    simd,
                    rows,
                    points,
                    start..slots.min(start + SUMMED),
                );
                for column in 0..COLUMNS {
                    for index in 0..LINES {
                        sums[column][index] += more[column][index];
                    }
                }
            }
            for (column, sums) in sums.into_iter().enumerate() {
                if column < count {
                    finish.store(
                        simd,
                        sums,
                        line,
                        first + column,
                        &mut out[column * lines + line..],
                    );
                }
            }
        }
    }

    /// One point's non-zero slots against a panel of rows at a time.
    #[inline(always)]
    fn sparse<S: Simd, K: Term>(&self, simd: S, column: usize, out: &mut [T::Line]) {
        let (slots, point) = (self.layout.slots(), self.points.nonzero.row(column));
        let (all_rows, finish) = (T::lines(&self.rows.slots), self.finish());
        for line in (0..out.len()).step_by(PANEL) {
            let rows: [&[T::Line]; PANEL] = runs(&all_rows[line * slots..], slots, PANEL);
            let mut sums = [T::default().splat(simd); PANEL];
            for &(slot, z) in point {
                for index in 0..PANEL {
                    sums[index] = K::add::<S, T>(
                        sums[index],
                        T::load(simd, &rows[index][slot as usize]),
                        z.splat(simd),
                    );
                }
            }
            finish.store(simd, sums, line, column, &mut out[line..]);
        }
    }

    #[inline(always)]
    fn finish(&self) -> Finish<'_, T> {
        let expands = self.layout.form == Form::Expanded;
        Finish { expands, row_sizes: T::lines(&self.rows.sizes), column_sizes: &self.points.sizes }
    }
}

/// The terms of some slots, for each of the points and each line of rows.
#[inline(always)]
fn sum<S: Simd, T: Real, K: Term, const COLUMNS: usize, const LINES: usize>(
    simd: S,
    rows: [&[T::Line]; LINES],
    points: [&[T]; COLUMNS],
    slots: Range<usize>,
) -> [[T::Vector<S>; LINES]; COLUMNS] {
    let mut sums = [[T::default().splat(simd); LINES]; COLUMNS];
    for slot in slots {
        let mut x = [T::default().splat(simd); LINES];
        for index in 0..LINES {
            x[index] = T::load(simd, &rows[index][slot]);
        }
        for column in 0..COLUMNS {
            let z = points[column][slot].splat(simd);
            for index in 0..LINES {
                sums[column][index] = K::add::<S, T>(sums[column][index], x[index], z);
            }
        }
    }
    sums
}

/// The first `count` runs of `len` values, and then the last of them again.
#[inline(always)]
fn runs<const N: usize, V>(values: &[V], len: usize, count: usize) -> [&[V]; N] {
    let mut runs = [&values[..0]; N];
    for (index, run) in runs.iter_mut().enumerate() {
        *run = &values[index.min(count - 1) * len..][..len];
    }
    runs
}

/// Stores sums, turning dot products into distances where the form asks for that.
struct Finish<'a, T: Real> {
    expands: bool,
    row_sizes: &'a [T::Line],
    column_sizes: &'a [T],
}

impl<T: Real> Finish<'_, T> {
    #[inline(always)]
    fn store<S: Simd, const LINES: usize>(
        &self,
        simd: S,
        mut sums: [T::Vector<S>; LINES],
        line: usize,
        column: usize,
        out: &mut [T::Line],
    ) {
        if self.expands {
            for (sum, row_sizes) in sums.iter_mut().zip(&self.row_sizes[line..][..LINES]) {
                *sum = sum.mul_add(
                    T::of(-2.0).splat(simd),
                    T::load(simd, row_sizes) + self.column_sizes[column],
                );
            }
        }
        for (sum, out) in sums.iter().zip(&mut out[..LINES]) {
            sum.store_array(out);
        }
    }
}

/// What one slot adds to a metric.
trait Term {
    fn add<S: Simd, T: Real>(sum: T::Vector<S>, x: T::Vector<S>, z: T::Vector<S>) -> T::Vector<S>;
}

macro_rules! term {
    ($name:ident: |$sum:ident, $x:ident, $z:ident| $body:expr) => {
        struct $name;

        impl Term for $name {
            #[inline(always)]
            fn add<S: Simd, T: Real>(
                $sum: T::Vector<S>,
                $x: T::Vector<S>,
                $z: T::Vector<S>,
            ) -> T::Vector<S> {
                $body
            }
        }
    };
}

term!(Product: |sum, x, z| x.mul_add(z, sum));
term!(SquaredGap: |sum, x, z| (x - z).mul_add(x - z, sum));
term!(Gap: |sum, x, z| sum + (x - z).abs());
term!(Least: |sum, x, z| sum + x.min(z));
term!(RelativeGap: |sum, x, z| x.simd_eq(z).select(sum, (x - z).mul_add((x - z) / (x + z), sum)));
