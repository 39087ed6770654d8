//! Finding equal rows, which a solver can merge.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use svm_kernels::{Point, Points};

use crate::parallel;

/// Wide rows are first told apart by this many values, which spares most of them a full reading.
const GLANCE: usize = 32;

/// For each row that has equals, the first of them.
pub(crate) fn find(points: &Points<'_>, work: usize) -> Vec<Option<u32>> {
    let is_wide = points.values().len() > 16 * GLANCE * points.len();
    let rows = if is_wide { lookalikes(points) } else { (0..points.len()).collect() };
    let hashes = parallel::collect(rows.len(), work, |at| {
        let mut hasher = FxHasher::default();
        bytes(points.row(rows[at])).iter().for_each(|bytes| hasher.write(bytes));
        hasher.finish()
    });
    let mut firsts = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    let mut twins = vec![None; points.len()];
    for (row, hash) in rows.into_iter().zip(hashes) {
        let first = *firsts.entry(hash).or_insert(row);
        if first != row && bytes(points.row(first)) == bytes(points.row(row)) {
            twins[first] = Some(first as u32);
            twins[row] = Some(first as u32);
        }
    }
    twins
}

/// The rows whose middle values another row has too.
fn lookalikes(points: &Points<'_>) -> Vec<usize> {
    let middle = |row: usize| -> &[u64] {
        let values = points.row(row).values();
        bytemuck::cast_slice(&values[values.len() / 2..][..GLANCE.min(values.len() / 2)])
    };
    let mut counts = FxHashMap::<_, usize>::default();
    (0..points.len()).for_each(|row| *counts.entry(middle(row)).or_default() += 1);
    (0..points.len()).filter(|&row| counts[middle(row)] > 1).collect()
}

fn bytes(point: Point<'_>) -> [&[u8]; 2] {
    match point {
        Point::Dense(values) => [&[], bytemuck::cast_slice(values)],
        Point::Sparse { indices, values } => {
            [bytemuck::cast_slice(indices), bytemuck::cast_slice(values)]
        }
    }
}
