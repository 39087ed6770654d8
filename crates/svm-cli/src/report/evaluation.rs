//! Predictions against the truth, a batch at a time.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use svm_data::{Batch, Dataset, Labels};
use svm_model::{Label, Predictions, Task};
use svm_tune::metrics::{Confusion, Residuals};

use super::{Sheet, confusion, label_json};
use crate::text::{amount, short};

pub struct Evaluation {
    task: Task,
    classes: Vec<Label>,
    positions: BTreeMap<Label, usize>,
    /// The weight of all rows, labelled or not.
    rows: f64,
    outliers: f64,
    /// All labels that are not among `classes` count as one further class.
    pub confusion: Confusion,
    pub residuals: Residuals,
}

impl Evaluation {
    pub fn new(task: Task, classes: &[Label]) -> Self {
        let positions = classes.iter().cloned().zip(0..).collect();
        let (rows, outliers, confusion, residuals) = Default::default();
        Self { task, classes: classes.into(), positions, rows, outliers, confusion, residuals }
    }

    pub fn add_batch(&mut self, batch: &Batch, predictions: &Predictions) {
        for (row, label) in batch.labels.iter().enumerate() {
            self.add(label.as_ref(), predictions, row, 1.0);
        }
    }

    pub fn add_dataset(&mut self, data: &Dataset, predictions: &Predictions) {
        for row in 0..data.points.len() {
            let label = data.labels.as_ref().map(|labels| match labels {
                Labels::Numbers(numbers) => Label::from(numbers[row]),
                Labels::Text(texts) => Label::from(texts[row].as_str()),
            });
            self.add(
                label.as_ref(),
                predictions,
                row,
                data.weights.as_ref().map_or(1.0, |w| w[row]),
            );
        }
    }

    fn add(&mut self, actual: Option<&Label>, predictions: &Predictions, row: usize, weight: f64) {
        self.rows += weight;
        match predictions {
            Predictions::Values(values) => {
                if let Some(actual) = actual.and_then(Label::number) {
                    self.residuals.add(actual, values[row], weight);
                }
            }
            Predictions::Classes(classes) => {
                let predicted = classes[row] as usize;
                if self.task == Task::Outliers && self.classes[predicted] == Label::from(-1) {
                    self.outliers += weight;
                }
                if let Some(actual) = actual {
                    let actual = self.positions.get(actual).copied().unwrap_or(self.classes.len());
                    self.confusion.add(actual, predicted, weight);
                }
            }
        }
    }

    /// The labels beside rows to screen for outliers are the truth only if all are 1 or -1.
    fn judges_classes(&self) -> bool {
        let known = || self.confusion.cells().all(|cell| cell.0 < self.classes.len());
        self.confusion.total() > 0.0 && (self.task == Task::Classify || known())
    }

    /// Adds the metrics; none if no row had a label.
    pub fn describe(&self, sheet: &mut Sheet) {
        let share = |part: f64, whole: f64| {
            format!("{:.2}% ({} of {})", 100.0 * part / whole, amount(part), amount(whole))
        };
        let Self { confusion, residuals, .. } = self;
        if self.task == Task::Outliers {
            sheet.add("outliers", share(self.outliers, self.rows));
        }
        if self.judges_classes() {
            let accuracy = share(confusion.correct(), confusion.total());
            let (balanced, f1) = (100.0 * confusion.balanced_accuracy(), confusion.macro_f1());
            sheet.add("accuracy", format!("{accuracy}, balanced {balanced:.2}%, macro F1 {f1:.4}"));
            confusion::describe(sheet, confusion, &self.classes);
        }
        if residuals.total() > 0.0 {
            sheet.add("R²", format!("{:.4} on {} rows", residuals.r2(), amount(residuals.total())));
            sheet.add("RMSE", short(residuals.mean_squared_error().sqrt()));
            sheet.add("MAE", short(residuals.mean_absolute_error()));
        }
    }

    pub fn json(&self) -> Value {
        let Self { confusion, residuals, .. } = self;
        let mut json = json!({ "rows": amount_json(self.rows) });
        if self.task == Task::Outliers {
            json["outliers"] = amount_json(self.outliers);
        }
        if self.judges_classes() {
            let label = |class: usize| self.classes.get(class).map(label_json);
            let cell = |(actual, predicted, rows)| {
                let (actual, predicted) = (label(actual), label(predicted));
                json!({ "actual": actual, "predicted": predicted, "rows": amount_json(rows) })
            };
            json["labelled_rows"] = amount_json(confusion.total());
            json["accuracy"] = confusion.accuracy().into();
            json["balanced_accuracy"] = confusion.balanced_accuracy().into();
            json["macro_f1"] = confusion.macro_f1().into();
            json["confusion"] = confusion.cells().map(cell).collect();
        }
        if residuals.total() > 0.0 {
            json["labelled_rows"] = amount_json(residuals.total());
            json["r2"] = residuals.r2().into();
            json["mean_squared_error"] = residuals.mean_squared_error().into();
            json["mean_absolute_error"] = residuals.mean_absolute_error().into();
        }
        json
    }
}

/// A count of rows is whole unless weights are not.
fn amount_json(rows: f64) -> Value {
    label_json(&rows.into())
}
