//! Prediction for many rows at once.

use rayon::prelude::*;
use svm_kernels::Points;

use crate::{
    Error, IntoQueries, Label, Model, Queries, Result, Task,
    error::require,
    model::Basis,
    pairs::{has_champion, one_against_rest, winner},
};

/// The most scores or scaled values held at a time. With many classes a row has far more scores
/// than its answer needs room.
pub(crate) const CHUNK_VALUES: usize = 1 << 22;

/// One prediction for each row.
#[derive(Clone, Debug, PartialEq)]
pub enum Predictions {
    /// Positions in [`Model::classes`].
    Classes(Vec<u32>),
    /// The values of a regression.
    Values(Vec<f64>),
}

/// The probability of each class, for each row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Probabilities {
    /// Row after row, in the order of [`Model::classes`].
    pub values: Vec<f64>,
    /// The class to show beside each row's probabilities. Near a boundary it can differ from
    /// what [`Model::predict`] says, which follows the scores.
    pub most_probable: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Scores,
    /// Only the signs that decide the vote, which are faster to find.
    Signs,
}

impl Model {
    /// The class or the value of each row.
    pub fn predict<'a>(&self, queries: impl IntoQueries<'a>) -> Result<Predictions> {
        match self.task() {
            Task::Regress => self.scores(queries).map(Predictions::Values),
            _ => self.class_indices(queries).map(Predictions::Classes),
        }
    }

    /// The class of each row: the one that wins most pairs, the earliest among equals.
    pub fn labels<'a>(&self, queries: impl IntoQueries<'a>) -> Result<Vec<&Label>> {
        let indices = self.class_indices(queries)?;
        Ok(indices.into_iter().map(|class| &self.classes[class as usize]).collect())
    }

    /// The position in [`classes`](Self::classes) of each row's [label](Self::labels).
    pub fn class_indices<'a>(&self, queries: impl IntoQueries<'a>) -> Result<Vec<u32>> {
        let classes = self.class_count()?;
        let mut winners = Vec::new();
        self.in_chunks(queries.into_queries()?, Need::Signs, |rows, signs| {
            winners.extend(vote(rows, &signs, classes));
        })?;
        Ok(winners)
    }

    /// The [`outputs`](Self::outputs) of each row, row after row: a regression's value, or the
    /// score of each pair of classes, which is positive for the pair's first class.
    pub fn scores<'a>(&self, queries: impl IntoQueries<'a>) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        self.in_chunks(queries.into_queries()?, Need::Scores, |_, mut scores| {
            if all.is_empty() { all = scores } else { all.append(&mut scores) }
        })?;
        Ok(all)
    }

    /// A score for each class, row after row: its votes, plus a fraction within ±1/3 that grows
    /// with the sum of its pairs' scores. This is scikit-learn's `"ovr"` shape.
    pub fn ovr_scores<'a>(&self, queries: impl IntoQueries<'a>) -> Result<Vec<f64>> {
        let classes = self.class_count()?;
        let mut all = Vec::new();
        self.in_chunks(queries.into_queries()?, Need::Scores, |rows, scores| {
            extend_by_class(&mut all, rows, &scores, classes, |votes: &mut Vec<u32>, row, out| {
                votes.resize(classes, 0);
                one_against_rest(row, votes, out);
            });
        })?;
        Ok(all)
    }

    /// The probability of each class. The model must have been fitted with probabilities.
    pub fn probabilities<'a>(&self, queries: impl IntoQueries<'a>) -> Result<Probabilities> {
        let classes = self.class_count()?;
        let Some(calibration) = &self.calibration else {
            return Err(Error::Data("the model was fitted without probabilities".into()));
        };
        let mut all = Probabilities::default();
        self.in_chunks(queries.into_queries()?, Need::Scores, |rows, scores| {
            let apply = |room: &mut _, row: &_, out: &mut _| calibration.apply(row, room, out);
            let best = extend_by_class(&mut all.values, rows, &scores, classes, apply);
            all.most_probable.extend(best);
        })?;
        Ok(all)
    }

    fn class_count(&self) -> Result<usize> {
        require!(self.task() != Task::Regress, "a regression model predicts values, not classes");
        Ok(self.classes.len())
    }

    /// Hands `take` the number of rows and the scores of one chunk after another.
    fn in_chunks(
        &self,
        queries: Queries,
        need: Need,
        mut take: impl FnMut(usize, Vec<f64>),
    ) -> Result<()> {
        let (points, against_support) = match queries {
            Queries::Rows(points) => (points, false),
            Queries::SupportKernel(points) => (points, true),
        };
        if against_support {
            let (found, needed) = (points.columns(), self.expansion.support.len());
            require!(
                found == needed && !points.is_sparse(),
                "expected dense kernel values against {needed} support vectors, not {found}"
            );
        } else if !points.is_empty() {
            self.check_shape(points.len(), points.columns(), points.is_sparse())?;
        }

        let copied =
            if self.scaling().is_some() && !points.is_sparse() { points.columns() } else { 0 };
        let step = (CHUNK_VALUES / self.outputs().max(copied).max(1)).max(1);
        if let Some(kernel) = self.kernel().filter(|_| points.len() > step && !against_support) {
            // Here an error can still name the caller's row rather than a chunk's.
            kernel.check_points(&points)?;
        }
        for start in (0..points.len()).step_by(step) {
            let chunk = match points.len() <= step {
                true => points.view(),
                false => points.slice(start..points.len().min(start + step)),
            };
            take(chunk.len(), self.score_chunk(&chunk, against_support, need)?);
        }
        Ok(())
    }

    fn score_chunk(&self, chunk: &Points, against_support: bool, need: Need) -> Result<Vec<f64>> {
        if self.outputs() == 0 {
            return Ok(Vec::new());
        }
        if let (Basis::Vectors(vectors), false) = (&self.basis, against_support) {
            let scaled =
                vectors.scaling.as_ref().map(|scaling| scaling.apply(chunk)).transpose()?;
            let chunk = scaled.as_ref().map_or_else(|| chunk.view(), Points::view);
            let scorer = vectors.scorer(&self.expansion)?;
            return Ok(match need {
                Need::Scores => scorer.scores(&chunk)?,
                Need::Signs => {
                    scorer.signs(&chunk, &|signs| has_champion(signs, self.classes.len()))?
                }
            });
        }
        self.score_given_rows(chunk, against_support)
    }

    /// Sparse rows of features may have any columns; what training never saw is no error.
    pub(crate) fn check_shape(&self, rows: usize, columns: usize, sparse: bool) -> Result<()> {
        match &self.basis {
            Basis::Vectors(vectors) => {
                let needed = vectors.points.columns();
                require!(
                    sparse || vectors.points.is_sparse() || columns == needed,
                    "the rows have {columns} features, but the model was fitted on {needed}"
                );
            }
            Basis::Given { columns: used, width } => {
                let found = columns.saturating_sub(sparse.into());
                let least = used.iter().max().map_or(0, |last| last + 1);
                let needed = width.unwrap_or(least.max(found));
                require!(
                    found == needed,
                    "expected a kernel matrix of test rows × training rows, {rows} × {needed}, \
                     but it is {rows} × {found}"
                );
            }
        }
        Ok(())
    }
}

/// The winning class of each of `rows` rows of scores.
pub(crate) fn vote(rows: usize, scores: &[f64], classes: usize) -> Vec<u32> {
    if classes == 2 {
        return scores.iter().map(|&score| u32::from(score <= 0.0)).collect();
    }
    let outputs = crate::pair_count(classes);
    let one = |votes: &mut Vec<u32>, row| winner(&scores[row * outputs..][..outputs], votes);
    let rows = (0..rows).into_par_iter().with_min_len(rows_per_task(outputs));
    rows.map_init(|| vec![0; classes], one).collect()
}

/// Appends a value for each class and row, written by `write` from the row's scores.
fn extend_by_class<Room: Default, T: Send>(
    all: &mut Vec<f64>,
    rows: usize,
    scores: &[f64],
    classes: usize,
    write: impl Fn(&mut Room, &[f64], &mut [f64]) -> T + Sync,
) -> Vec<T> {
    let (start, outputs) = (all.len(), crate::pair_count(classes));
    all.resize(start + rows * classes, 0.0);
    let rows = all[start..].par_chunks_mut(classes).with_min_len(rows_per_task(16 * outputs));
    let one = |room: &mut Room, (row, out): (usize, &mut [f64])| {
        write(room, &scores[row * outputs..][..outputs], out)
    };
    rows.enumerate().map_init(Room::default, one).collect()
}

/// Enough rows to outweigh waking a thread, given the operations that one row takes.
pub(crate) fn rows_per_task(operations: usize) -> usize {
    1 + (1 << 16) / operations.max(1)
}
