//! For a linear kernel, Σ cᵢ k(x, zᵢ) = k(x, Σ cᵢ zᵢ): many columns collapse into one.

use rustc_hash::FxHashMap;
use svm_kernels::Points;

use crate::Error;

/// One point for each list of (row of `points`, coefficient): their weighted sum.
pub(crate) fn collapse<L: Iterator<Item = (usize, f64)>>(
    points: &Points<'_>,
    lists: impl ExactSizeIterator<Item = L>,
) -> Result<Points<'static>, Error> {
    let (count, columns) = (lists.len(), points.columns());
    let collapsed = if points.is_sparse() {
        let (mut offsets, mut indices, mut values) = (vec![0], Vec::new(), Vec::new());
        for list in lists {
            let mut sums = FxHashMap::<u32, f64>::default();
            for (row, coefficient) in list {
                points.row(row).entries().for_each(|(column, value)| {
                    *sums.entry(column).or_default() += coefficient * value
                });
            }
            let mut sums: Vec<_> = sums.into_iter().collect();
            sums.sort_unstable_by_key(|entry| entry.0);
            indices.extend(sums.iter().map(|entry| entry.0));
            values.extend(sums.iter().map(|entry| entry.1));
            offsets.push(indices.len());
        }
        Points::sparse(offsets, indices, values, columns)
    } else {
        let mut values = vec![0.0; count * columns];
        for (list, sums) in lists.zip(values.chunks_mut(columns.max(1))) {
            for (row, coefficient) in list {
                points
                    .row(row)
                    .entries()
                    .for_each(|(column, value)| sums[column as usize] += coefficient * value);
            }
        }
        Points::dense(values, count, columns)
    };
    collapsed.map_err(|_| Error::NotFinite { place: "in a weighted sum of rows".to_owned() })
}
