//! Streaming a file's rows through a model, for every command that predicts.

use anyhow::Result;
use svm_data::{Batch, Batches};
use svm_model::{Model, Predictions, Task};

use crate::input::{check_numbering, locate};
use crate::report::Evaluation;

/// What to find out besides each row's class or value.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub scores: bool,
    pub probabilities: bool,
}

/// What a model says about a batch. Scores and probabilities are empty unless they were wanted
/// and the model has classes.
pub struct Answers {
    pub rows: usize,
    /// With probabilities, the class is the most probable one.
    pub predictions: Predictions,
    scores: Vec<f64>,
    probabilities: Vec<f64>,
}

impl Answers {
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

/// Hands the answers for each batch to `take`, and judges them against the rows' labels.
pub fn stream(
    model: &Model,
    batches: &mut Batches,
    wanted: Wanted,
    mut take: impl FnMut(&Answers) -> Result<()>,
) -> Result<Evaluation> {
    let file = batches.summary().file.clone();
    let mut evaluation = Evaluation::new(model.task(), model.classes());
    for batch in batches {
        let batch = batch?;
        check_numbering(model, &batch, &file)?;
        let answers = answer(model, &batch, wanted).map_err(|e| locate(e, &file, &batch.lines))?;
        evaluation.add_batch(&batch, &answers.predictions);
        take(&answers)?;
    }
    Ok(evaluation)
}

fn answer(model: &Model, batch: &Batch, wanted: Wanted) -> svm_model::Result<Answers> {
    let points = &batch.points;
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
    Ok(Answers { rows: points.len(), predictions, scores, probabilities })
}
