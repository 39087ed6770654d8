//! How far each row's running sum may be from the true Kβ.
//!
//! Entries are off by at most `error`, with signs as good as random, so a change Δ of the
//! coefficients puts a sum off by about `error` · ‖Δ‖. Errors that a whole row shares add a part
//! in proportion to the sum itself.

use svm_gram::Accuracy;

/// A measured error stands for the next ones with this much to spare.
const SPARE: f64 = 4.0;
/// Fewer rows than this are too few to measure by.
const LEAST_MEASURED: usize = 32;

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
    /// The largest sum that has been computed in this precision since.
    reach: f64,
}

impl Doubt {
    pub fn new(accuracy: Accuracy, rows: usize) -> Self {
        let zeros = vec![0.0; rows];
        Self {
            accuracy,
            realism: 1.0,
            carried: zeros.clone(),
            origin: zeros,
            distance: 0.0,
            travelled: 0.0,
            reach: 0.0,
        }
    }

    /// The doubt in a sum computed afresh.
    pub fn of_fresh_sum(accuracy: Accuracy, coefficients: &[f64]) -> f64 {
        coefficients.iter().map(|beta| (beta * accuracy.error).powi(2)).sum::<f64>().sqrt()
    }

    pub fn set_accuracy(&mut self, accuracy: Accuracy) {
        (self.accuracy, self.realism) = (accuracy, 1.0);
    }

    /// Notes a change of one row's coefficient. Lengths are kept in units of error, in which
    /// their squares neither overflow nor vanish.
    pub fn moved(&mut self, row: usize, old: f64, new: f64) {
        let square = |length: f64| (length * self.accuracy.error).powi(2);
        self.distance += square(new - self.origin[row]) - square(old - self.origin[row]);
        self.travelled += square(new - old);
    }

    /// Notes that sums have changed by this much.
    pub fn reached(&mut self, change: f64) {
        self.reach = self.reach.max(change);
    }

    /// The doubt that every row has gained since the last refresh.
    pub fn recent(&self) -> f64 {
        // A column repeats its errors, so a change and its undoing leave only the roundings of adding.
        let scattered = self.distance.max(self.travelled / 16.0).sqrt();
        let shared = (self.accuracy.error / self.accuracy.largest).min(1.0) * self.reach;
        self.realism * (scattered + shared)
    }

    pub fn of_rows(&self) -> impl Iterator<Item = f64> {
        let recent = self.recent();
        self.carried.iter().map(move |carried| carried + recent)
    }

    /// Notes that `rows` are now right to within `left`, after corrections up to `correction`.
    pub fn refreshed(
        &mut self,
        rows: &[usize],
        left: f64,
        correction: f64,
        coefficients: Vec<f64>,
    ) {
        let recent = self.recent();
        self.carried.iter_mut().for_each(|carried| *carried += recent);
        rows.iter().for_each(|&row| self.carried[row] = left);
        if rows.len() >= LEAST_MEASURED && recent > 0.0 {
            self.realism = (self.realism * SPARE * correction / recent).clamp(1e-3, 1.0);
        }
        (self.origin, self.distance, self.travelled, self.reach) = (coefficients, 0.0, 0.0, 0.0);
    }
}
