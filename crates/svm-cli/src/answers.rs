//! What a model says about a batch of rows.

use svm_model::{Model, Points, Predictions, Result, Task};

/// What to find out besides each row's class or value.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub scores: bool,
    pub probabilities: bool,
}

/// Scores and probabilities are empty unless they were wanted and the model has classes.
pub struct Answers {
    pub rows: usize,
    /// With probabilities, the class is the most probable one.
    pub predictions: Predictions,
    scores: Vec<f64>,
    probabilities: Vec<f64>,
}

impl Answers {
    pub fn new(model: &Model, points: &Points, wanted: Wanted) -> Result<Self> {
        let wanted = if model.task() == Task::Regress { Wanted::default() } else { wanted };
        let (predictions, probabilities) = if wanted.probabilities {
            let probabilities = model.probabilities(points)?;
            (Predictions::Classes(probabilities.most_probable), probabilities.values)
        } else {
            (model.predict(points)?, Vec::new())
        };
        let scores = match (wanted.scores, model.classes().len()) {
            (false, _) => Vec::new(),
            (true, 2) => model.scores(points)?,
            (true, _) => model.ovr_scores(points)?,
        };
        Ok(Self { rows: points.len(), predictions, scores, probabilities })
    }

    /// For two classes, one score, which is positive for the first; else one for each class.
    pub fn scores(&self, row: usize) -> &[f64] {
        self.part(&self.scores, row)
    }

    pub fn probabilities(&self, row: usize) -> &[f64] {
        self.part(&self.probabilities, row)
    }

    fn part<'a>(&self, all: &'a [f64], row: usize) -> &'a [f64] {
        let width = all.len() / self.rows;
        &all[row * width..][..width]
    }
}
