//! Sums recomputed in f64. They are kept, since the next such check can often start from them.

use svm_gram::{Cancel, Precision};

use crate::gradient::Gradient;
use crate::product::Exact;
use crate::{Error, Rescaling};

impl Gradient<'_> {
    /// Recomputes the sums of some rows in f64, and returns the largest correction. All rows
    /// must be active.
    pub fn refresh(&mut self, rows: &[usize], cancel: Cancel<'_>) -> Result<f64, Error> {
        let (coefficients, old) = (self.coefficients(), &self.exact);
        // Where f64 is the working precision, its own roundings must not pile up.
        let is_single = self.precision == Precision::Single;
        let near = Rescaling::new(if is_single { &old.coefficients } else { &[] }, &coefficients);
        let start =
            |row: usize| (near.factor != 0.0).then_some(near.factor * (*old.sums.get(row)?)?);
        let (known, unknown): (Vec<usize>, _) = rows.iter().partition(|&&row| start(row).is_some());

        let mut sums = vec![None; coefficients.len()];
        for (rows, changes) in [(known, &near.rest), (unknown, &coefficients)] {
            let mut found = Vec::from_iter(rows.iter().map(|&row| start(row).unwrap_or(0.0)));
            if !rows.is_empty() {
                let changes = changes.iter().copied().enumerate();
                self.add_once(&rows, changes, Precision::Double, &mut found, cancel)?;
            }
            rows.into_iter().zip(found).for_each(|(row, sum)| sums[row] = Some(sum));
        }
        let corrections = sums
            .iter()
            .zip(&mut self.active.sums)
            .filter_map(|(&exact, sum)| exact.map(|exact| exact - std::mem::replace(sum, exact)));
        let largest = corrections.fold(0.0, |most, correction| correction.abs().max(most));
        // A spot check of a few rows must not push out a check of many.
        if 2 * rows.len() >= old.sums.iter().flatten().count() {
            self.exact = Exact { coefficients, sums };
        }
        Ok(largest)
    }
}
