//! A known product Kβ, from which that of similar coefficients follows at little cost.
//!
//! As C changes, the coefficients at their bound all change by one factor, and they are often
//! most of the support. So Kβ' = factor · Kβ + K(β' − factor · β) takes only the other columns.

use svm_gram::Accuracy;

/// The product of the matrix with a solution's coefficients, as far as the solver knew it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Product {
    /// Indices into the matrix, with equal rows merged.
    pub(crate) rows: Vec<usize>,
    pub(crate) coefficients: Vec<f64>,
    pub(crate) sums: Vec<f64>,
    /// How far a sum may be off.
    pub(crate) doubt: f64,
    pub(crate) exact: Exact,
}

/// Kβ in f64 for some coefficients, on the rows where it is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Exact {
    pub coefficients: Vec<f64>,
    pub sums: Vec<Option<f64>>,
}

impl Product {
    /// How to find the sums of `coefficients`: from these, unless that saves nothing or leaves
    /// a doubt that matters, and is much more than that of starting afresh.
    pub(crate) fn start(
        &self,
        rows: &[usize],
        coefficients: &[f64],
        accuracy: Accuracy,
        tolerance: f64,
    ) -> Rescaling {
        let fresh = Rescaling::new(&[], coefficients);
        let most = (4.0 * self.squared_doubt(&fresh, accuracy)).max((tolerance / 16.0).powi(2));
        let start = (self.rows == rows).then(|| Rescaling::new(&self.coefficients, coefficients));
        start.filter(|start| self.squared_doubt(start, accuracy) <= most).unwrap_or(fresh)
    }

    /// The old errors and the new ones are unrelated, so their squares add.
    pub(crate) fn squared_doubt(&self, start: &Rescaling, accuracy: Accuracy) -> f64 {
        let new: f64 = start.rest.iter().map(|change| (change * accuracy.error).powi(2)).sum();
        new + (start.factor * self.doubt).powi(2)
    }
}

/// Coefficients, as a multiple of older ones and a rest that is mostly zeros.
#[derive(Clone, Debug, PartialEq)]
pub struct Rescaling {
    /// 0 if the older ones save nothing.
    pub factor: f64,
    /// One value for each coefficient.
    pub rest: Vec<f64>,
}

impl Rescaling {
    /// `new` = factor × `old` + rest, to a few roundings of f64. An empty `old` stands for none.
    pub fn new(old: &[f64], new: &[f64]) -> Self {
        let ratios = old.iter().zip(new).map(|(old, new)| new / old);
        let mut ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_normal()).collect();
        let middle = ratios.len() / 2;
        if !ratios.is_empty() && old.len() == new.len() {
            // A ratio that most share is the median.
            let factor = *ratios.select_nth_unstable_by(middle, f64::total_cmp).1;
            let rest = old.iter().zip(new).map(|(old, new)| match new - factor * old {
                rest if rest.abs() <= 4.0 * f64::EPSILON * new.abs() => 0.0,
                rest => rest,
            });
            let rest: Vec<f64> = rest.collect();
            if 4 * support(&rest) < 3 * support(new) {
                return Self { factor, rest };
            }
        }
        Self { factor: 0.0, rest: new.to_vec() }
    }
}

fn support(values: &[f64]) -> usize {
    values.iter().filter(|&&value| value != 0.0).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_factor_leaves_only_the_other_coefficients() {
        let old = [0.1, -0.1, 0.3, 0.05, 0.0];
        let near = Rescaling::new(&old, &[0.1 * 4.0, -0.1 * 4.0, 0.3 * 4.0, 0.0, 1.0]);
        assert_eq!(near, Rescaling { factor: 4.0, rest: vec![0.0, 0.0, 0.0, -0.2, 1.0] });
        let far = vec![1.0, 2.0, 5.0, 7.0, 0.0];
        for old in [&old[..], &[]] {
            assert_eq!(Rescaling::new(old, &far), Rescaling { factor: 0.0, rest: far.clone() });
        }
    }
}
