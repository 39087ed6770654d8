//! Under a narrow kernel most entries vanish. Cells of nearby rows tell which, without computing.
//!
//! The cells are the leaves of a k-d tree. If the boxes of two cells are further apart than the
//! kernel's *reach*, every entry between them is far below the rounding of a sum.

use std::collections::BinaryHeap;

use svm_kernels::{Kernel, Point, Points};

use crate::parallel;
use crate::simd::Real;

/// Boxes in more dimensions are hardly ever apart, and fewer rows are not worth the tree.
const MOST_COLUMNS: usize = 128;
const LEAST_ROWS: usize = 2000;
const CELL_ROWS: usize = 64;
const MOST_CELLS: usize = 1024;
/// The rows, or pairs of rows, that stand for all.
const PROBES: usize = 64;
/// Neglected entries may all have one sign, so they must be this far below a rounding.
const NEGLIGIBLE: f64 = 1.0 / 1024.0;
const MOST_DENSITY: f64 = 0.6;

pub(crate) struct Cells {
    /// Neighbouring numbers mostly go to neighbouring cells.
    of_row: Vec<u16>,
    /// The distance between the boxes of any two cells.
    gaps: Vec<Vec<f64>>,
    kernel: Kernel,
    /// The share of entries that f32 needs.
    pub density: f64,
}

impl Cells {
    /// Cells, if they pay. The kernel must fall with the Euclidean distance.
    pub fn new(kernel: &Kernel, points: &Points<'_>) -> Option<Self> {
        let len = points.len();
        if len < LEAST_ROWS || points.columns() > MOST_COLUMNS {
            return None;
        }
        let row = |probe: usize, step: usize| points.row((probe * step + 1) % len);
        let values = (1..=PROBES).map(|at| kernel.eval(row(at, 1_000_003), row(at, 7_654_321)));
        let near = values.filter(|&value| !is_negligible::<f32>(kernel, value)).count();
        if near as f64 > MOST_DENSITY * PROBES as f64 {
            return None;
        }

        let (mut of_row, cells) = (vec![0; len], split(points));
        for (cell, rows) in cells.iter().enumerate() {
            rows.iter().for_each(|&row| of_row[row] = cell as u16);
        }
        let work = 16 * points.columns() * cells.len() * cells.len();
        let boxes = parallel::collect(cells.len(), work, |cell| bounds(points, cells[cell].iter()));
        let gaps = parallel::collect(cells.len(), work, |cell| {
            boxes.iter().map(|other| gap(&boxes[cell], other)).collect::<Vec<_>>()
        });
        let reach = reach::<f32>(kernel);
        let near_rows = |gaps: &[f64]| -> usize {
            cells.iter().zip(gaps).filter(|cell| *cell.1 < reach).map(|cell| cell.0.len()).sum()
        };
        let entries: usize =
            cells.iter().zip(&gaps).map(|(c, gaps)| c.len() * near_rows(gaps)).sum();
        let density = entries as f64 / (len * len) as f64;
        (density <= MOST_DENSITY).then(|| Self { of_row, gaps, kernel: kernel.clone(), density })
    }

    pub fn of_row(&self, row: usize) -> usize {
        self.of_row[row].into()
    }

    /// The places of `rows`, cell after cell.
    pub fn order(&self, rows: &[usize]) -> Vec<usize> {
        let mut places: Vec<usize> = (0..rows.len()).collect();
        places.sort_by_key(|&place| self.of_row[rows[place]]);
        places
    }

    /// For each list of rows in the order of their cells: which cells are within its reach.
    pub fn near<'r, T: Real>(&self, lists: impl Iterator<Item = &'r [usize]>) -> Vec<Vec<bool>> {
        let reach = reach::<T>(&self.kernel);
        let of_list = |rows: &[usize]| {
            let mut near = vec![false; self.gaps.len()];
            for run in rows.chunk_by(|&a, &b| self.of_row[a] == self.of_row[b]) {
                let gaps = &self.gaps[self.of_row(run[0])];
                near.iter_mut().zip(gaps).for_each(|(near, &gap)| *near |= gap < reach);
            }
            near
        };
        lists.map(of_list).collect()
    }
}

fn at_distance(kernel: &Kernel, distance: f64) -> f64 {
    kernel.eval(Point::Dense(&[0.0]), Point::Dense(&[distance]))
}

fn is_negligible<T: Real>(kernel: &Kernel, value: f64) -> bool {
    value <= NEGLIGIBLE * T::ROUNDOFF * at_distance(kernel, 0.0)
}

/// The least distance at which the kernel is negligible, by bisecting the bits of a float.
fn reach<T: Real>(kernel: &Kernel) -> f64 {
    let (mut near, mut far) = (0, f64::INFINITY.to_bits());
    while far - near > 1 << 40 {
        let middle = near.midpoint(far);
        let is_far = is_negligible::<T>(kernel, at_distance(kernel, f64::from_bits(middle)));
        *if is_far { &mut far } else { &mut near } = middle;
    }
    f64::from_bits(far)
}

/// Halves the widest side of the largest cell, again and again. Returns the cells in tree order.
fn split(points: &Points<'_>) -> Vec<Vec<usize>> {
    // A cell's start is where its rows would stand if all cells were laid end to end.
    let mut open = BinaryHeap::from([(points.len(), 0, Vec::from_iter(0..points.len()))]);
    let mut cells = Vec::new();
    while let Some((len, start, rows)) = open.pop() {
        if len > CELL_ROWS && cells.len() + open.len() + 1 < MOST_CELLS {
            let sides = bounds(points, rows.iter().step_by(len / PROBES)).into_iter().zip(0..);
            let widest = sides.max_by(|(a, _), (b, _)| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
            let ((low, high), column) = widest.unwrap_or_default();
            let is_low = |row: &&usize| points.row(**row).get(column) <= low.midpoint(high);
            let (first, second): (Vec<usize>, Vec<usize>) = rows.iter().partition(is_low);
            if !second.is_empty() {
                open.push((second.len(), start + first.len(), second));
                open.push((first.len(), start, first));
                continue;
            }
        }
        cells.push((start, rows));
    }
    cells.sort_unstable_by_key(|cell| cell.0);
    cells.into_iter().map(|cell| cell.1).collect()
}

/// The least and the greatest value of each column.
fn bounds<'r>(points: &Points<'_>, rows: impl Iterator<Item = &'r usize>) -> Vec<(f64, f64)> {
    let mut sides = vec![(f64::INFINITY, f64::NEG_INFINITY); points.columns()];
    let mut values = vec![0.0; points.columns()];
    for &row in rows {
        values.fill(0.0);
        points.row(row).entries().for_each(|(column, value)| values[column as usize] = value);
        for (side, &value) in sides.iter_mut().zip(&values) {
            *side = (side.0.min(value), side.1.max(value));
        }
    }
    sides
}

fn gap(first: &[(f64, f64)], second: &[(f64, f64)]) -> f64 {
    let sides = first.iter().zip(second).map(|(a, b)| (a.0 - b.1).max(b.0 - a.1).max(0.0));
    sides.map(|side| side * side).sum::<f64>().sqrt()
}
