//! Finding equal rows, which a solver can merge.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};
use svm_kernels::{Point, Points};

use crate::parallel;

/// For each row that has equals, the first of them.
pub(crate) fn find(points: &Points<'_>, work: usize) -> Vec<Option<u32>> {
    let hashes = parallel::collect(points.len(), work, |row| {
        let mut hasher = FxHasher::default();
        bytes(points.row(row)).iter().for_each(|bytes| hasher.write(bytes));
        hasher.finish()
    });
    let mut firsts = FxHashMap::with_capacity_and_hasher(points.len(), Default::default());
    let mut twins = vec![None; points.len()];
    for (row, hash) in hashes.into_iter().enumerate() {
        let first = *firsts.entry(hash).or_insert(row);
        if first != row && bytes(points.row(first)) == bytes(points.row(row)) {
            twins[first] = Some(first as u32);
            twins[row] = Some(first as u32);
        }
    }
    twins
}

fn bytes(point: Point<'_>) -> [&[u8]; 2] {
    match point {
        Point::Dense(values) => [&[], bytemuck::cast_slice(values)],
        Point::Sparse { indices, values } => {
            [bytemuck::cast_slice(indices), bytemuck::cast_slice(values)]
        }
    }
}
