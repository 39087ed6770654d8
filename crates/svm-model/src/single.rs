//! Prediction for one row, without allocating.

use svm_kernels::Point;

use crate::{
    Model, Result, Task,
    error::require,
    model::Basis,
    pairs::{has_champion, winner},
    predict::Need,
    scaling::Entries,
};

/// The prediction for one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prediction {
    /// A position in [`Model::classes`].
    Class(u32),
    /// The value of a regression.
    Value(f64),
}

/// Working memory for predicting one row at a time. Keep one for each model and thread.
pub struct Scratch {
    scorer: Option<svm_gram::Scratch>,
    scaled: Entries,
    kernel_values: Vec<f64>,
    scores: Vec<f64>,
    votes: Vec<u32>,
}

impl Model {
    /// Working memory for [`predict_one`](Self::predict_one) and [`score_one`](Self::score_one).
    pub fn scratch(&self) -> Result<Scratch> {
        let mut scratch = Scratch {
            scorer: None,
            scaled: Entries::default(),
            kernel_values: Vec::new(),
            scores: vec![0.0; self.outputs()],
            votes: vec![0; self.classes.len()],
        };
        match &self.basis {
            Basis::Given { columns, .. } => scratch.kernel_values.reserve(columns.len()),
            Basis::Vectors(_) if self.outputs() == 0 => {}
            Basis::Vectors(vectors) => {
                let scorer = vectors.scorer(&self.expansion)?;
                let room = scratch.scorer.insert(scorer.scratch());
                let longest = vectors.points.iter().max_by_key(|point| point.values().len());
                let longest = longest.unwrap_or(Point::Dense(&[]));
                // Only the buffers that a first row sets up matter here, not how it scores.
                let _ = scorer.score_into(longest, room, &mut scratch.scores);
                if self.task() != Task::Regress {
                    let _ = scorer.signs_into(longest, room, &|_| true, &mut scratch.scores);
                }
                if let Some(scaling) = &vectors.scaling {
                    scratch.scaled = scaling.room(longest.values().len());
                }
            }
        }
        Ok(scratch)
    }

    /// What [`predict`](Self::predict) says of one row, on the calling thread.
    ///
    /// # Panics
    /// May panic if `scratch` was made by another model.
    pub fn predict_one(&self, row: Point, scratch: &mut Scratch) -> Result<Prediction> {
        let need = if self.task() == Task::Regress { Need::Scores } else { Need::Signs };
        self.fill(row, need, scratch)?;
        Ok(match self.task() {
            Task::Regress => Prediction::Value(scratch.scores[0]),
            _ => Prediction::Class(winner(&scratch.scores, &mut scratch.votes)),
        })
    }

    /// The [`scores`](Self::scores) of one row, on the calling thread.
    ///
    /// # Panics
    /// May panic if `scratch` was made by another model.
    pub fn score_one<'s>(&self, row: Point, scratch: &'s mut Scratch) -> Result<&'s [f64]> {
        self.fill(row, Need::Scores, scratch)?;
        Ok(&scratch.scores)
    }

    fn fill(&self, row: Point, need: Need, scratch: &mut Scratch) -> Result<()> {
        self.check_row(row)?;
        let out = &mut scratch.scores;
        let Basis::Vectors(vectors) = &self.basis else {
            return self.score_given(row, &mut scratch.kernel_values, out);
        };
        let Some(room) = &mut scratch.scorer else { return Ok(()) };
        let row = match &vectors.scaling {
            Some(scaling) => scaling.apply_one(row, &mut scratch.scaled),
            None => row,
        };
        let scorer = vectors.scorer(&self.expansion)?;
        let suffices = |signs: &[f64]| has_champion(signs, self.classes.len());
        Ok(match need {
            Need::Scores => scorer.score_into(row, room, out),
            Need::Signs => scorer.signs_into(row, room, &suffices, out),
        }?)
    }

    /// A lone point, unlike `Points`, has been checked by no constructor.
    fn check_row(&self, row: Point) -> Result<()> {
        let (values, columns, sparse) = match row {
            Point::Dense(values) => (values, values.len(), false),
            Point::Sparse { indices, values } => {
                require!(
                    indices.len() == values.len() && indices.is_sorted_by(|a, b| a < b),
                    "a sparse row needs one value for each index, and rising indices"
                );
                (values, indices.last().map_or(0, |&last| last as usize + 1), true)
            }
        };
        let finite = values.iter().fold(true, |all, value| all & value.is_finite());
        require!(finite, "the row holds a value that is not finite");
        self.check_shape(1, columns, sparse)
    }
}
