//! Splitting a large working set into two halves that affect each other little.
//!
//! They are solved at once, each as if the other stood still, on blocks of a quarter of the size.
//! Where both correct the same error they overshoot. That may even raise the objective, and then
//! [the pace](crate::pace) halves no more. The cut differs each time, so that no pair stays apart.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use svm_gram::Cancel;

use crate::Error;
use crate::gradient::Gradient;

/// The columns that make up the function to cut along.
const PIVOTS: usize = 96;

/// Cuts at the median of a random function of the kernel, on which similar rows mostly agree.
pub(crate) fn split(
    gradient: &Gradient<'_>,
    members: &[usize],
    seed: u64,
    cancel: Cancel<'_>,
) -> Result<Vec<Vec<usize>>, Error> {
    let rows = Vec::from_iter(members.iter().map(|&member| gradient.program.row_of(member)));
    // The parity depends on the whole hash; one bit of it may follow only the lowest of the row.
    let sign = |row| [1.0, -1.0][FxBuildHasher.hash_one((seed, row)).count_ones() as usize % 2];
    let pivots = rows.iter().step_by(rows.len() / PIVOTS + 1).map(|&row| (row, sign(row)));
    let mut heights = vec![0.0; rows.len()];
    gradient.add_once(&rows, pivots, gradient.precision, &mut heights, cancel)?;

    let mut ranked = Vec::from_iter(heights.into_iter().zip(members));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let halves = ranked.chunks(ranked.len().div_ceil(2).max(1));
    Ok(halves.map(|half| half.iter().map(|entry| *entry.1).collect()).collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::on_a_line;

    #[test]
    fn cuts_keep_neighbours_together_and_differ() {
        on_a_line(1001, |gradient| {
            let members = Vec::from_iter(0..1001);
            let cuts = (0..8).map(|seed| {
                let halves = split(gradient, &members, 32 * seed, &|| false).unwrap();
                assert_eq!(BTreeSet::from_iter(halves.concat()).len(), 1001);
                assert_eq!([halves[0].len(), halves[1].len()], [501, 500]);
                let first = BTreeSet::from_iter(halves[0].clone());
                let parted = |row: &usize| first.contains(row) != first.contains(&(row + 1));
                assert!((0..1000).filter(parted).count() < 20);
                first
            });
            assert_eq!(BTreeSet::from_iter(cuts).len(), 8);
        });
    }
}
