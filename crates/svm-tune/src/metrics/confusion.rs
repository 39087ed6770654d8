//! The confusion matrix, and the metrics of classification that follow from it.

use std::collections::BTreeMap;

/// The weight of rows for each pair of actual and predicted class. Classes count from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Confusion {
    /// Sparse, because most pairs of a thousand classes are never confused.
    cells: BTreeMap<(usize, usize), f64>,
    actual: Vec<f64>,
    predicted: Vec<f64>,
}

impl Confusion {
    /// The matrix of these rows. Panics if the slices differ in length.
    pub fn new(actual: &[usize], predicted: &[usize], weights: Option<&[f64]>) -> Self {
        let mut confusion = Self::default();
        super::rows(actual, predicted, weights).for_each(|(a, p, w)| confusion.add(a, p, w));
        confusion
    }

    /// Counts one more row.
    pub fn add(&mut self, actual: usize, predicted: usize, weight: f64) {
        if weight == 0.0 {
            return;
        }
        let classes = self.actual.len().max(actual.max(predicted) + 1);
        self.actual.resize(classes, 0.0);
        self.predicted.resize(classes, 0.0);
        self.actual[actual] += weight;
        self.predicted[predicted] += weight;
        *self.cells.entry((actual, predicted)).or_default() += weight;
    }

    /// The weight of the rows of class `actual` that were predicted as `predicted`.
    pub fn get(&self, actual: usize, predicted: usize) -> f64 {
        self.cells.get(&(actual, predicted)).copied().unwrap_or(0.0)
    }

    /// Every cell that is not empty, as actual class, predicted class and weight, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        self.cells.iter().map(|(&(actual, predicted), &weight)| (actual, predicted, weight))
    }

    /// The weight of all rows.
    pub fn total(&self) -> f64 {
        self.actual.iter().fold(0.0, |sum, weight| sum + weight)
    }

    /// The weight of the rows that were predicted rightly.
    pub fn correct(&self) -> f64 {
        (0..self.actual.len()).fold(0.0, |sum, class| sum + self.get(class, class))
    }

    /// The share of rows that were predicted rightly.
    pub fn accuracy(&self) -> f64 {
        self.correct() / self.total()
    }

    /// The mean, over the classes that have rows, of each one's share of right predictions.
    pub fn balanced_accuracy(&self) -> f64 {
        let present = (0..self.actual.len()).filter(|&class| self.actual[class] > 0.0);
        mean(present.map(|class| self.get(class, class) / self.actual[class]))
    }

    /// The harmonic mean of the precision and the recall of `class`; 0 if it never occurs.
    pub fn f1(&self, class: usize) -> f64 {
        match self.get(class, class) {
            0.0 => 0.0,
            hits => 2.0 * hits / (self.actual[class] + self.predicted[class]),
        }
    }

    /// The mean [`f1`](Self::f1) of the classes that occur, as truth or as prediction.
    pub fn macro_f1(&self) -> f64 {
        let occurs = |&class: &usize| self.actual[class] + self.predicted[class] > 0.0;
        mean((0..self.actual.len()).filter(occurs).map(|class| self.f1(class)))
    }
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metrics_follow_their_definitions() {
        let confusion = Confusion::new(&[0, 0, 0, 0, 1, 1], &[0, 0, 0, 3, 1, 0], None);
        assert_eq!(confusion.accuracy(), 4.0 / 6.0);
        assert_eq!(confusion.balanced_accuracy(), (0.75 + 0.5) / 2.0);
        assert_eq!([0, 1, 2, 3].map(|class| confusion.f1(class)), [0.75, 2.0 / 3.0, 0.0, 0.0]);
        assert_eq!(confusion.macro_f1(), (0.75 + 2.0 / 3.0) / 3.0, "class 2 never occurs");
        assert_eq!((confusion.get(0, 3), confusion.get(3, 0)), (1.0, 0.0));
    }

    #[test]
    fn a_weight_is_repetition_and_zero_is_absence() {
        let weighted = Confusion::new(&[0, 1, 5], &[1, 1, 5], Some(&[2.0, 1.0, 0.0]));
        assert_eq!(weighted, Confusion::new(&[0, 0, 1], &[1, 1, 1], None));
    }

    #[test]
    fn no_rows_have_no_accuracy() {
        assert!(Confusion::default().accuracy().is_nan());
        assert!(Confusion::default().correct().is_sign_positive());
    }
}
