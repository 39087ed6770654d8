//! Amari and Wu, "Improving support vector machine classifiers by modifying kernel functions"
//! (1999): the kernel g(x) k(x, z) g(z), where g is a sum of Gaussians round the support vectors
//! of a first fit. Those lie along the boundary, so the feature space is magnified there.

use svm_kernels::{Factor, Metric, Point, Width};
use svm_model::{Fit, Kernel, Points, Result};

use super::{Lesson, evenly};

/// Every prediction pays for each centre, and this many trace a boundary well enough.
const MOST_CENTRES: usize = 256;
/// Enough rows to measure a distance by.
const SAMPLE: usize = 1000;

/// The kernel of the second pass; that of the first if there is nothing to magnify.
pub(super) fn magnify(lesson: &Lesson, spread: f64, first: &Fit) -> Result<Kernel> {
    let mut support: Vec<usize> = first.machines().flat_map(|machine| machine.0).copied().collect();
    support.sort_unstable();
    support.dedup();
    let centres = lesson.points.select(&evenly(&support, MOST_CENTRES));
    let width = Width::Sigma(spread * 2.0 * reach(&lesson.sample(SAMPLE), &centres));
    if !matches!(width, Width::Sigma(sigma) if sigma.is_normal()) {
        return Ok(lesson.kernel.clone());
    }
    // Lower bumps where they crowd keep g near 1 all along the boundary, so C means what it did.
    let crowding = Factor::bumps(&centres, None, width)?.eval_all(&centres);
    let heights = Vec::from_iter(crowding.into_iter().map(f64::recip));
    Ok(lesson.kernel.conformal(Factor::bumps(&centres, Some(&heights), width)?))
}

/// The root mean square of the distance from a row to the nearest centre elsewhere. Bumps no
/// wider than this leave g near 0 on ordinary rows, which then all get the same score.
fn reach(rows: &Points, centres: &Points) -> f64 {
    let nearest = |row: Point| {
        let squares = centres.iter().map(|centre| Metric::SquaredDistance.eval(row, centre));
        squares.filter(|&square| square > 0.0).min_by(f64::total_cmp)
    };
    let squares = Vec::from_iter(rows.iter().filter_map(nearest));
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}
