//! Splitting a large working set into two halves that affect each other little.
//!
//! They are solved at once, each as if the other stood still, on blocks of a quarter of the size.
//! Where both correct the same error they overshoot, but on a definite matrix two parts at their
//! minimum cannot raise the objective. The cut differs each time, so that no pair stays apart.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use svm_gram::{Cancel, Usage};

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
    let Gradient { gram, program, precision, .. } = *gradient;
    let rows = Vec::from_iter(members.iter().map(|&member| program.rows[program.row_of(member)]));
    let sign = |row| if FxBuildHasher.hash_one((seed, row)) >> 30 & 1 == 0 { 1.0 } else { -1.0 };
    let pivots = Vec::from_iter(rows.iter().copied().step_by(rows.len() / PIVOTS + 1));
    let signs = Vec::from_iter(pivots.iter().map(sign));
    let mut heights = vec![0.0; rows.len()];
    gram.view(&rows, precision, Usage::Once).accumulate(&pivots, &signs, &mut heights, cancel)?;

    let mut ranked = Vec::from_iter(heights.into_iter().zip(members));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let halves = ranked.chunks(ranked.len().div_ceil(2).max(1));
    Ok(halves.map(|half| half.iter().map(|entry| *entry.1).collect()).collect())
}
