//! The metrics of regression.

/// Running sums over actual and predicted values.
///
/// Spreads are taken about running means (West's weighted form of Welford's method), since sums
/// of raw squares cancel on targets such as timestamps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Residuals {
    total: f64,
    squared_error: f64,
    absolute_error: f64,
    actual_mean: f64,
    predicted_mean: f64,
    actual_spread: f64,
    predicted_spread: f64,
    joint_spread: f64,
}

impl Residuals {
    /// The sums of these rows. Panics if the slices differ in length.
    pub fn new(actual: &[f64], predicted: &[f64], weights: Option<&[f64]>) -> Self {
        let mut residuals = Self::default();
        super::rows(actual, predicted, weights).for_each(|(a, p, w)| residuals.add(a, p, w));
        residuals
    }

    /// Counts one more row.
    pub fn add(&mut self, actual: f64, predicted: f64, weight: f64) {
        if weight == 0.0 {
            return;
        }
        self.total += weight;
        self.squared_error += weight * (actual - predicted).powi(2);
        self.absolute_error += weight * (actual - predicted).abs();
        let actual_step = actual - self.actual_mean;
        let predicted_step = predicted - self.predicted_mean;
        self.actual_mean += actual_step * (weight / self.total);
        self.predicted_mean += predicted_step * (weight / self.total);
        self.actual_spread += weight * actual_step * (actual - self.actual_mean);
        self.predicted_spread += weight * predicted_step * (predicted - self.predicted_mean);
        self.joint_spread += weight * actual_step * (predicted - self.predicted_mean);
    }

    /// The weight of all rows.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// The mean of (actual − predicted)².
    pub fn mean_squared_error(&self) -> f64 {
        self.squared_error / self.total
    }

    /// The mean of |actual − predicted|.
    pub fn mean_absolute_error(&self) -> f64 {
        self.absolute_error / self.total
    }

    /// R²: the share of the target's variance that the predictions explain. As in scikit-learn, a
    /// constant target gives 1 if it is predicted exactly, else 0.
    pub fn r2(&self) -> f64 {
        if self.total > 0.0 && self.actual_spread == 0.0 {
            return f64::from(self.absolute_error == 0.0);
        }
        1.0 - self.squared_error / self.actual_spread
    }

    /// The square of Pearson's correlation, which LIBSVM reports. NaN if either side is constant.
    pub fn squared_correlation(&self) -> f64 {
        (self.joint_spread / self.actual_spread) * (self.joint_spread / self.predicted_spread)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ACTUAL: [f64; 4] = [1.0, 2.0, 3.0, 6.0];
    const PREDICTED: [f64; 4] = [2.0, 2.0, 4.0, 4.0];

    fn assert_close(residuals: Residuals, expected: [f64; 4], tolerance: f64) {
        for (got, expected) in metrics(residuals).into_iter().zip(expected) {
            assert!((got - expected).abs() <= tolerance, "{got} is not {expected}");
        }
    }

    fn metrics(r: Residuals) -> [f64; 4] {
        [r.mean_squared_error(), r.mean_absolute_error(), r.r2(), r.squared_correlation()]
    }

    #[test]
    fn metrics_follow_their_definitions_at_any_offset() {
        for offset in [0.0, 1.7e9] {
            let shifted = |values: [f64; 4]| values.map(|value| value + offset);
            let residuals = Residuals::new(&shifted(ACTUAL), &shifted(PREDICTED), None);
            let expected = [1.5, 1.0, 1.0 - 6.0 / 14.0, 36.0 / (14.0 * 4.0)];
            assert_close(residuals, expected, 8.0 * f64::EPSILON * (1.0 + offset));
        }
    }

    #[test]
    fn a_weight_is_repetition_and_zero_is_absence() {
        let weighted = Residuals::new(&ACTUAL, &PREDICTED, Some(&[0.0, 2.0, 1.0, 1.0]));
        let repeated = Residuals::new(&[2.0, 2.0, 3.0, 6.0], &PREDICTED, None);
        assert_close(weighted, metrics(repeated), 8.0 * f64::EPSILON);
    }

    #[test]
    fn a_constant_target_has_a_finite_r2() {
        assert_eq!(Residuals::new(&[0.1; 3], &[0.1; 3], None).r2(), 1.0);
        assert_eq!(Residuals::new(&[0.1; 3], &[0.2; 3], None).r2(), 0.0);
        assert_eq!(Residuals::new(&[1e-200, 2e-200], &[0.0; 2], None).r2(), 0.0);
        assert!(Residuals::default().r2().is_nan());
    }
}
