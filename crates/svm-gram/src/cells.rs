//! Under a narrow kernel most entries vanish. Cells of nearby rows tell which, without computing.
//!
//! The cells are the leaves of a k-d tree. If the boxes of two cells are further apart than the
//! kernel's *reach*, every entry between them is far below the rounding of a sum.

use svm_kernels::{Kernel, Point, Points};

use crate::kd_tree::{bounds, gap, split};
use crate::simd::Real;
use crate::{Location, Precision, parallel};

/// Boxes in more dimensions are hardly ever apart, and fewer rows are not worth the tree.
const MOST_COLUMNS: usize = 128;
const LEAST_ROWS: usize = 2000;
/// The pairs of rows that stand for all.
const PROBES: usize = 64;
/// Neglected entries may all have one sign, so they must be this far below a rounding.
const NEGLIGIBLE: f64 = 1.0 / 1024.0;
const MOST_DENSITY: f64 = 0.6;

pub(crate) struct Cells {
    /// Of each row. Neighbouring numbers mostly go to neighbouring cells.
    pub locations: Vec<Location>,
    /// The distance between the boxes of any two cells.
    gaps: Vec<Vec<f64>>,
    /// In f32 and in f64.
    reaches: [f64; 2],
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
        if share_above(kernel, points, NEGLIGIBLE * f32::ROUNDOFF) > MOST_DENSITY {
            return None;
        }

        let cells = split(points);
        let work = 16 * points.columns() * cells.len() * cells.len();
        let boxes = parallel::collect(cells.len(), work, |cell| bounds(points, cells[cell].iter()));
        let gaps = parallel::collect(cells.len(), work, |cell| {
            boxes.iter().map(|other| gap(&boxes[cell], other)).collect::<Vec<_>>()
        });
        let reaches @ [reach, _] = [reach::<f32>(kernel), reach::<f64>(kernel)];
        let near_rows = |gaps: &[f64]| -> usize {
            cells.iter().zip(gaps).filter(|cell| *cell.1 < reach).map(|cell| cell.0.len()).sum()
        };
        let entries: usize =
            cells.iter().zip(&gaps).map(|(c, gaps)| c.len() * near_rows(gaps)).sum();
        let density = entries as f64 / (len * len) as f64;
        if density > MOST_DENSITY {
            return None;
        }

        let mut locations = vec![Location::default(); len];
        for ((cell, rows), island) in (0..).zip(&cells).zip(islands(&gaps, reach)) {
            rows.iter().for_each(|&row| locations[row] = Location { island, cell });
        }
        Some(Self { locations, gaps, reaches, density })
    }

    pub fn of_row(&self, row: usize) -> usize {
        self.locations[row].cell.into()
    }

    /// The places of `rows` in the order of their locations, unless they are in that order.
    pub fn order(&self, rows: &[usize]) -> Option<Vec<usize>> {
        (!rows.is_sorted_by_key(|&row| self.locations[row])).then(|| {
            let mut places: Vec<usize> = (0..rows.len()).collect();
            places.sort_by_key(|&place| self.locations[rows[place]]);
            places
        })
    }

    /// Which cells are within reach of `rows`, which are in the order of their cells.
    pub fn near<T: Real>(&self, rows: &[usize]) -> Vec<bool> {
        let reach = self.reaches[usize::from(T::PRECISION == Precision::Double)];
        let mut near = vec![false; self.gaps.len()];
        for run in rows.chunk_by(|&a, &b| self.of_row(a) == self.of_row(b)) {
            let gaps = &self.gaps[self.of_row(run[0])];
            near.iter_mut().zip(gaps).for_each(|(near, &gap)| *near |= gap < reach);
        }
        near
    }
}

/// The share of entries that are above `level` times the diagonal, going by a few. The kernel
/// must fall with the distance.
pub(crate) fn share_above(kernel: &Kernel, points: &Points<'_>, level: f64) -> f64 {
    let row = |probe: usize, step: usize| points.row((probe * step + 1) % points.len());
    let values = (1..=PROBES).map(|at| kernel.eval(row(at, 1_000_003), row(at, 7_654_321)));
    let least = level * at_distance(kernel, 0.0);
    values.filter(|&value| value > least).count() as f64 / PROBES as f64
}

fn at_distance(kernel: &Kernel, distance: f64) -> f64 {
    kernel.eval(Point::Dense(&[0.0]), Point::Dense(&[distance]))
}

/// The least distance at which the kernel is negligible, by bisecting the bits of a float.
fn reach<T: Real>(kernel: &Kernel) -> f64 {
    let negligible = NEGLIGIBLE * T::ROUNDOFF * at_distance(kernel, 0.0);
    let (mut near, mut far) = (0, f64::INFINITY.to_bits());
    while far - near > 1 << 40 {
        let middle = near.midpoint(far);
        let is_far = at_distance(kernel, f64::from_bits(middle)) <= negligible;
        *if is_far { &mut far } else { &mut near } = middle;
    }
    f64::from_bits(far)
}

/// For each cell, the first cell that steps within `reach` lead to.
fn islands(gaps: &[Vec<f64>], reach: f64) -> Vec<u16> {
    let mut islands = vec![None; gaps.len()];
    for first in 0..gaps.len() {
        let mut open = Vec::from_iter(islands[first].is_none().then_some(first));
        islands[first].get_or_insert(first as u16);
        while let Some(cell) = open.pop() {
            for (other, island) in islands.iter_mut().enumerate() {
                if island.is_none() && gaps[cell][other] < reach {
                    *island = Some(first as u16);
                    open.push(other);
                }
            }
        }
    }
    islands.into_iter().flatten().collect()
}
