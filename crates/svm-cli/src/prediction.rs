//! Streaming a file's rows through a model, for every command that predicts.

use anyhow::Result;
use svm_data::Batches;
use svm_model::Model;

use crate::answers::{Answers, Wanted};
use crate::input::map_batches;
use crate::report::Evaluation;

/// Hands the answers for each batch to `take`, and judges them against the rows' labels.
pub fn stream(
    model: &Model,
    batches: &mut Batches,
    wanted: Wanted,
    mut take: impl FnMut(&Answers) -> Result<()>,
) -> Result<Evaluation> {
    let mut evaluation = Evaluation::new(model.task(), model.classes());
    map_batches(model, batches, |batch| {
        let answers = Answers::new(model, &batch.points, wanted)?;
        evaluation.add_batch(batch, &answers.predictions);
        Ok(answers)
    })
    .try_for_each(|answers| take(&answers?))?;
    Ok(evaluation)
}
