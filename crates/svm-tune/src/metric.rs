//! The score of a fit on held-out rows.

use std::fmt;

use svm_model::{Predictions, Result, Targets, pair_count, pairs};

use crate::metrics::{Confusion, Residuals, auc};
use crate::{Fitted, require};

/// What a search scores its points by. Held-out rows count by their own weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    /// The share of right predictions.
    Accuracy,
    /// The mean of each class's accuracy.
    BalancedAccuracy,
    /// F1 of the second of two classes, or the mean F1 of more.
    F1,
    /// The area under the ROC curve, or its mean over all pairs of classes.
    Auc,
    /// The mean squared error, in the target's own unit.
    SquaredError,
    /// The share of the target's variance that is explained.
    R2,
}

/// Held-out rows, with what they should give.
pub(crate) struct Truth<'a> {
    pub rows: &'a [usize],
    pub targets: &'a Targets,
    pub weights: Option<&'a [f64]>,
}

impl Metric {
    /// Whether lower is better.
    pub fn is_loss(self) -> bool {
        self == Self::SquaredError
    }

    /// Refuses rows that could tell no two fits apart.
    pub(crate) fn check(self, truth: &Truth, fold: usize) -> Result<()> {
        let of_values = matches!(self, Self::SquaredError | Self::R2);
        let suits = match truth.targets {
            Targets::Labels(_) => !of_values,
            Targets::Values(_) => of_values,
            Targets::None => false,
        };
        let task = if of_values { "a regression" } else { "a classifier" };
        require(suits, || format!("{self} can only score {task}"))?;

        let present: Vec<_> = truth.rows.iter().filter(|&&row| truth.weight(row) > 0.0).collect();
        let lacking = match (self, truth.targets, &present[..]) {
            (_, _, []) => "a row that has weight",
            (Self::R2, _, [_]) => "two rows",
            (Self::Auc, Targets::Labels(labels), [first, rest @ ..])
                if rest.iter().all(|&&row| labels.indices()[row] == labels.indices()[**first]) =>
            {
                "two classes"
            }
            _ => return Ok(()),
        };
        require(false, || {
            format!(
                "{self} needs each fold to hold out {lacking}, and fold {fold}, counted from 0, does not; \
                 use fewer folds, or another metric"
            )
        })
    }

    /// The score of a fit, on rows that passed [`check`](Self::check).
    pub(crate) fn score(self, fitted: Fitted, truth: &Truth) -> Result<f64> {
        let weights: Vec<f64> = truth.rows.iter().map(|&row| truth.weight(row)).collect();
        let score = match truth.targets {
            Targets::Labels(labels) => {
                let actual = truth.rows.iter().map(|&row| labels.indices()[row] as usize);
                let (actual, classes) = (Vec::from_iter(actual), labels.classes().len());
                if self == Self::Auc {
                    mean_auc(&actual, classes, &fitted.scores(truth.rows)?, &weights)
                } else {
                    self.of_classes(&actual, classes, fitted.predict(truth.rows)?, &weights)
                }
            }
            Targets::Values(values) => {
                let actual = Vec::from_iter(truth.rows.iter().map(|&row| values[row]));
                let sums = Residuals::new(&actual, &fitted.scores(truth.rows)?, Some(&weights));
                if self == Self::R2 { sums.r2() } else { sums.mean_squared_error() }
            }
            Targets::None => f64::NAN,
        };
        require(score.is_finite(), || format!("the {self} is {score}")).map(|()| score)
    }

    fn of_classes(
        self,
        actual: &[usize],
        classes: usize,
        got: Predictions,
        weights: &[f64],
    ) -> f64 {
        let Predictions::Classes(got) = got else { return f64::NAN };
        let predicted = Vec::from_iter(got.into_iter().map(|class| class as usize));
        let confusion = Confusion::new(actual, &predicted, Some(weights));
        match self {
            Self::BalancedAccuracy => confusion.balanced_accuracy(),
            Self::F1 if classes == 2 => confusion.f1(1),
            Self::F1 => confusion.macro_f1(),
            _ => confusion.accuracy(),
        }
    }
}

impl Truth<'_> {
    fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }
}

/// Each pair of classes is ranked by its own score. A pair with a class missing does not count.
fn mean_auc(actual: &[usize], classes: usize, scores: &[f64], weights: &[f64]) -> f64 {
    let mut members = vec![Vec::new(); classes];
    actual.iter().enumerate().for_each(|(row, &class)| members[class].push(row));
    let of_pair = |(output, (first, second)): (usize, (usize, usize))| {
        let rows = || members[first].iter().chain(&members[second]);
        auc(
            &Vec::from_iter(rows().map(|&row| actual[row] == first)),
            &Vec::from_iter(rows().map(|&row| scores[row * pair_count(classes) + output])),
            Some(&Vec::from_iter(rows().map(|&row| weights[row]))),
        )
    };
    let areas = Vec::from_iter(pairs(classes).enumerate().map(of_pair).filter(|a| !a.is_nan()));
    areas.iter().sum::<f64>() / areas.len() as f64
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accuracy => "accuracy",
            Self::BalancedAccuracy => "balanced accuracy",
            Self::F1 => "F1",
            Self::Auc => "AUC",
            Self::SquaredError => "squared error",
            Self::R2 => "R²",
        })
    }
}
