//! What the sums say about the current point. All rows must be active.

use svm_gram::Precision;

use crate::active::Extremes;
use crate::gradient::Gradient;
use crate::program::Variable;

impl Gradient<'_> {
    /// Each variable, with its value and its slope.
    fn slopes(&self) -> impl Iterator<Item = (&Variable, f64, f64)> {
        let sums =
            self.active.sums.iter().flat_map(|sum| std::iter::repeat_n(sum, self.program.sides));
        self.program
            .variables
            .iter()
            .zip(&self.beta)
            .zip(sums)
            .map(|((variable, &beta), sum)| (variable, beta, variable.target - sum))
    }

    /// The largest violation that sums, each wrong by up to its doubt, could hide.
    pub fn worst_violation(&self, doubts: impl Iterator<Item = f64> + Clone) -> f64 {
        let of_group = self.active.targets.iter().map(|targets| {
            let rows = targets
                .rising
                .iter()
                .zip(&targets.falling)
                .zip(&self.active.sums)
                .zip(doubts.clone());
            let start = Extremes { highest: f64::NEG_INFINITY, lowest: f64::INFINITY };
            rows.fold(start, |all, (((rising, falling), sum), doubt)| Extremes {
                highest: all.highest.max(rising - sum + doubt),
                lowest: all.lowest.min(falling - sum - doubt),
            })
        });
        Extremes::violation(&of_group.collect::<Vec<_>>())
    }

    /// The multiplier of each group's equality: the mean slope of its free variables, or the
    /// middle of the range that the others leave.
    pub fn levels(&self) -> Vec<f64> {
        let mut free = vec![(0.0, 0.0); self.program.totals.len()];
        for (variable, _, slope) in
            self.slopes().filter(|(variable, beta, _)| variable.is_free_at(*beta))
        {
            let (sum, count) = &mut free[variable.group];
            (*sum, *count) = (*sum + slope, *count + 1.0);
        }
        let level = |((sum, count), extremes): ((f64, f64), Extremes)| {
            if count > 0.0 { sum / count } else { extremes.middle() }
        };
        free.into_iter().zip(self.active.extremes()).map(level).collect()
    }

    /// The doubt that even f64 leaves in a sum.
    pub fn resolution(&self) -> f64 {
        let error = self.gram.accuracy(Precision::Double).error;
        let weighted = |row| self.coefficient(row) * self.error_share(row);
        let coefficients: Vec<f64> = (0..self.program.rows.len()).map(weighted).collect();
        let largest =
            coefficients.iter().fold(f64::MIN_POSITIVE, |most, beta| beta.abs().max(most));
        error
            * largest
            * coefficients.iter().map(|beta| (beta / largest).powi(2)).sum::<f64>().sqrt()
    }

    pub fn objective(&self) -> f64 {
        self.slopes()
            .fold(0.0, |sum, (variable, beta, slope)| sum - 0.5 * beta * (variable.target + slope))
    }

    /// What a linear model of the objective could still gain within the bounds, which equals the
    /// primal objective less the dual one. A variable without a bound counts by its own size.
    pub fn duality_gap(&self, levels: &[f64]) -> f64 {
        self.slopes().fold(0.0, |gap, (variable, beta, slope)| {
            let pull = slope - levels[variable.group];
            let room = if pull > 0.0 { variable.high - beta } else { beta - variable.low };
            gap + pull.abs() * if room.is_finite() { room } else { beta.abs() }
        })
    }
}
