//! The leaves of a k-d tree, called cells, and the boxes around them.

use rayon::prelude::*;
use svm_kernels::Points;

const CELL_ROWS: usize = 64;
const MOST_CELLS: usize = 1024;
/// The rows of a cell that stand for all.
const PROBES: usize = 64;

/// Halves the largest cells, again and again. Returns the cells in tree order.
pub(crate) fn split(points: &Points<'_>) -> Vec<Vec<usize>> {
    // Each cell's size and its rows. One that cannot be halved counts as empty.
    let mut cells = vec![(points.len(), Vec::from_iter(0..points.len()))];
    loop {
        let mut sizes = Vec::from_iter(cells.iter().map(|cell| cell.0));
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        let without_room = sizes.get(MOST_CELLS - cells.len()).copied().unwrap_or(0);
        let most = CELL_ROWS.max(sizes[0] / 2).max(without_room);
        if sizes[0] <= most {
            return cells.into_iter().map(|cell| cell.1).collect();
        }
        let next = |(size, rows): (usize, Vec<usize>)| match size > most {
            true => halves(points, &rows)
                .map_or(vec![(0, rows)], |halves| halves.map(|half| (half.len(), half)).into()),
            false => vec![(size, rows)],
        };
        cells = cells.into_par_iter().flat_map_iter(next).collect();
    }
}

/// The rows on either side of the middle of their box's widest side, if both have some.
fn halves(points: &Points<'_>, rows: &[usize]) -> Option<[Vec<usize>; 2]> {
    let sides = bounds(points, rows.iter().step_by(rows.len() / PROBES)).into_iter().zip(0..);
    let ((low, high), column) =
        sides.max_by(|(a, _), (b, _)| (a.1 - a.0).total_cmp(&(b.1 - b.0)))?;
    let is_low = |row: &&usize| points.row(**row).get(column) <= low.midpoint(high);
    let (first, second): (Vec<usize>, Vec<usize>) = rows.iter().partition(is_low);
    (!second.is_empty()).then_some([first, second])
}

/// The least and the greatest value of each column.
pub(crate) fn bounds<'r>(
    points: &Points<'_>,
    rows: impl Iterator<Item = &'r usize>,
) -> Vec<(f64, f64)> {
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

/// The distance between two boxes.
pub(crate) fn gap(first: &[(f64, f64)], second: &[(f64, f64)]) -> f64 {
    let sides = first.iter().zip(second).map(|(a, b)| (a.0 - b.1).max(b.0 - a.1).max(0.0));
    sides.map(|side| side * side).sum::<f64>().sqrt()
}
