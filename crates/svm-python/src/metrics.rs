//! The metrics that stand in for scikit-learn's scorers, under those scorers' names.

use pyo3::prelude::*;
use svm_model::{Predictions, Result, Targets};
use svm_tune::Fitted;
use svm_tune::metrics::{Confusion, Residuals, auc};

use crate::error::value_error;

/// A score, of which more is better.
#[derive(Clone, Copy)]
pub enum Metric {
    /// One of the predicted classes.
    OfClasses(fn(&Confusion) -> f64),
    /// One of the predicted values.
    OfValues(fn(&Residuals) -> f64),
    /// The area under the ROC curve of two classes.
    Auc,
}

impl FromPyObject<'_, '_> for Metric {
    type Error = PyErr;

    fn extract(name: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(match name.extract::<String>()?.as_str() {
            "accuracy" => Self::OfClasses(Confusion::accuracy),
            "balanced_accuracy" => Self::OfClasses(Confusion::balanced_accuracy),
            "f1_first" => Self::OfClasses(|confusion| confusion.f1(0)),
            "f1_second" => Self::OfClasses(|confusion| confusion.f1(1)),
            "f1_macro" => Self::OfClasses(Confusion::macro_f1),
            "roc_auc" => Self::Auc,
            "r2" => Self::OfValues(Residuals::r2),
            "neg_mean_squared_error" => Self::OfValues(|r| -r.mean_squared_error()),
            "neg_root_mean_squared_error" => Self::OfValues(|r| -r.mean_squared_error().sqrt()),
            "neg_mean_absolute_error" => Self::OfValues(|r| -r.mean_absolute_error()),
            other => return Err(value_error(format!("there is no metric {other:?}"))),
        })
    }
}

/// Each metric of a fit on some rows. `targets` and `weights` cover all rows.
pub fn measure(
    metrics: &[Metric],
    fitted: &Fitted,
    rows: &[usize],
    targets: &Targets,
    weights: Option<&[f64]>,
) -> Result<Vec<f64>> {
    let weights = weights.map(|weights| Vec::from_iter(rows.iter().map(|&row| weights[row])));
    let weight = |place: usize| weights.as_ref().map_or(1.0, |weights| weights[place]);
    let class = |row: usize| match targets {
        Targets::Labels(labels) => labels.indices()[row] as usize,
        _ => 0,
    };
    let (mut confusion, mut residuals) = (Confusion::default(), Residuals::default());
    if metrics.iter().any(|metric| !matches!(metric, Metric::Auc)) {
        let predictions = fitted.predict(rows)?;
        for (place, &row) in rows.iter().enumerate() {
            match (&predictions, targets) {
                (Predictions::Values(predicted), Targets::Values(actual)) => {
                    residuals.add(actual[row], predicted[place], weight(place));
                }
                (Predictions::Classes(predicted), _) => {
                    confusion.add(class(row), predicted[place] as usize, weight(place));
                }
                _ => {}
            }
        }
    }
    let value = |metric: &Metric| {
        Ok(match metric {
            Metric::OfClasses(of) => of(&confusion),
            Metric::OfValues(of) => of(&residuals),
            Metric::Auc => {
                // A score above 0 votes for the first class.
                let is_first = Vec::from_iter(rows.iter().map(|&row| class(row) == 0));
                auc(&is_first, &fitted.scores(rows)?, weights.as_deref())
            }
        })
    };
    metrics.iter().map(value).collect()
}
