//! How far each row's running sum may be from the true Kβ, and settling that in f64.
//!
//! Entries are off by at most `error`, with signs as good as random, so a change Δ of the
//! coefficients puts a sum off by about `error` · ‖Δ‖. Errors that a whole row shares add a part
//! in proportion to the sum itself. Lengths are kept times `error`, so that their squares neither
//! overflow nor vanish.

use svm_gram::{Accuracy, Cancel, Precision};

use crate::gradient::Gradient;
use crate::round::Move;
use crate::{Error, Product, Rescaling};

/// A measured error stands for those not measured with this much to spare.
const SPARE: f64 = 4.0;
/// Fewer rows than this are too few to measure by.
const LEAST_MEASURED: usize = 32;
/// A spot check lowers the doubt to no less than this share: the rows that it skips may be worse.
const SPOT_DISCOUNT: f64 = 0.1;

pub(crate) struct Doubt {
    accuracy: Accuracy,
    /// What share of the estimate has turned out to be real.
    realism: f64,
    /// Each row's doubt and coefficient at the last refresh.
    carried: Vec<f64>,
    origin: Vec<f64>,
    /// ‖β − origin‖², and the sum of ‖Δ‖² over the rounds since.
    distance: f64,
    travelled: f64,
    /// How far sums have gone since.
    reach: f64,
}

impl Doubt {
    /// For sums that were just found from `known` by `start`, and will be as large as `reach`.
    pub fn new(accuracy: Accuracy, known: &Product, start: &Rescaling, reach: f64) -> Self {
        let zeros = vec![0.0; start.rest.len()];
        let mut origin = zeros.clone();
        origin.iter_mut().zip(&known.coefficients).for_each(|(new, old)| *new = start.factor * old);
        Self {
            accuracy,
            realism: 1.0,
            carried: zeros,
            origin,
            distance: known.squared_doubt(start, accuracy),
            travelled: 0.0,
            reach,
        }
    }

    pub fn set_accuracy(&mut self, accuracy: Accuracy) {
        (self.accuracy, self.realism) = (accuracy, 1.0);
    }

    /// Notes a round's moves, and returns the doubt that they alone bring.
    pub fn record(&mut self, gradient: &Gradient<'_>, moves: &[Move]) -> f64 {
        let mut travelled = 0.0;
        for &Move { row, old, new } in moves {
            let error = self.accuracy.error * gradient.error_share(row);
            let square = |length: f64| (length * error).powi(2);
            self.distance += square(new - self.origin[row]) - square(old - self.origin[row]);
            travelled += square(new - old);
        }
        self.travelled += travelled;
        travelled.sqrt()
    }

    /// The doubt that every row has gained since the last refresh.
    pub fn recent(&self) -> f64 {
        // A column repeats its errors, so a change and its undoing leave only the roundings of adding.
        let scattered = self.distance.max(self.travelled / 16.0).sqrt();
        let shared = (self.accuracy.error / self.accuracy.largest).min(1.0) * self.reach;
        self.realism * (scattered + shared)
    }

    /// The largest doubt of any row.
    pub fn worst(&self) -> f64 {
        self.of_rows().fold(0.0, f64::max)
    }

    /// Whether the violation is within `tolerance`, however the sums are off.
    pub fn allows(&self, gradient: &Gradient<'_>, tolerance: f64) -> bool {
        gradient.worst_violation(self.of_rows()) <= tolerance
    }

    /// Measures the errors of the rows nearest to violating. If they are far below the estimate,
    /// that may settle the rest at a small part of a refresh's cost.
    pub fn spot_check(
        &self,
        gradient: &mut Gradient<'_>,
        tolerance: f64,
        cancel: Cancel<'_>,
    ) -> Result<bool, Error> {
        let discounted = self.of_rows().map(|doubt| doubt * SPOT_DISCOUNT);
        let is_first_estimate = gradient.precision == Precision::Single && self.realism == 1.0;
        if !is_first_estimate || gradient.worst_violation(discounted.clone()) > tolerance {
            return Ok(false);
        }
        let mut rows = Vec::new();
        for (group, extremes) in gradient.active.extremes().into_iter().enumerate() {
            for direction in [1.0, -1.0] {
                rows.extend(gradient.active.steepest(
                    group,
                    direction,
                    extremes.widened(tolerance),
                    LEAST_MEASURED,
                ));
            }
        }
        let measured = SPARE * gradient.refresh(&rows, cancel)?;
        Ok(rows.len() >= LEAST_MEASURED
            && gradient.worst_violation(discounted.map(|doubt| doubt.max(measured))) <= tolerance)
    }

    /// Recomputes in f64 the sums of all rows, or of those whose doubt could hide a violation.
    pub fn refresh(
        &mut self,
        gradient: &mut Gradient<'_>,
        tolerance: f64,
        all: bool,
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let (active, extremes) = (&gradient.active, gradient.active.extremes());
        let matters = |&(row, doubt): &(usize, f64)| {
            all || active.may_violate(row, &extremes, 1.5 * doubt + tolerance)
        };
        let rows: Vec<usize> =
            self.of_rows().enumerate().filter(matters).map(|entry| entry.0).collect();
        let (correction, recent) = (gradient.refresh(&rows, cancel)?, self.recent());

        // Any check of the result is in f64 too, so that rounding is allowed for only up to a point.
        let left = gradient.resolution().min(tolerance / 16.0);
        self.carried.iter_mut().for_each(|carried| *carried += recent);
        rows.iter().for_each(|&row| self.carried[row] = left);
        if rows.len() >= LEAST_MEASURED && recent > 0.0 {
            self.realism = (self.realism * SPARE * correction / recent).clamp(0.01, 1.0);
        }
        (self.origin, self.distance, self.travelled, self.reach) =
            (gradient.coefficients(), 0.0, 0.0, 0.0);
        Ok(())
    }

    fn of_rows(&self) -> impl Iterator<Item = f64> + Clone {
        let recent = self.recent();
        self.carried.iter().map(move |carried| carried + recent)
    }
}
