//! Rows and folds, on which candidates are scored.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use svm_model::{Folds, IntoPoints, IntoTargets, Model, Observer, Prepared, Result, Svm};

use crate::metric::Truth;
use crate::record::Record;
use crate::{Candidate, FoldScore, Learning, Metric, Results, Scored, Trial, require};

/// Cross-validation of many candidates on the same rows and folds.
///
/// The folds share the scaling, and any gamma left open, which come from the features of all rows.
/// All that depends on labels is found inside each fold: class weights, the unit of a regression's
/// target, warm starts and learned kernels.
#[must_use]
pub struct Search<'a> {
    pub(crate) svm: Svm<'a>,
    pub(crate) data: Prepared<'a>,
    pub(crate) folds: Folds,
    pub(crate) learning: Learning,
    pub(crate) observer: &'a dyn Observer,
}

impl<'a> Search<'a> {
    /// Checks and scales the rows. `svm` gives the task, and all that a [`Candidate`] does not.
    /// Its time limit applies to each fit of a fold, and its cache budget to all of them together.
    /// The scaling suits its kernel, so that should refuse negative features if any candidate does.
    pub fn new(
        svm: Svm<'a>,
        rows: impl IntoPoints<'a>,
        targets: impl IntoTargets,
        folds: Folds,
    ) -> Result<Self> {
        let data = svm.prepare_for_folds(rows, targets)?;
        let (split, count) = (folds.rows(), data.all_rows().len());
        require(split == count, || format!("the folds split {split} rows, not {count}"))?;
        Ok(Self { svm, data, folds, learning: Learning::Fixed, observer: &() })
    }

    /// Adapts each candidate's kernel to the training rows of each fold.
    pub fn learning(self, learning: Learning) -> Self {
        Self { learning, ..self }
    }

    /// Tells `observer` how many of all fits are [`solved`](Observer::solved), and lets it cancel.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    /// Scores every candidate on every fold. One that fails is recorded, and the search goes on.
    pub fn run(&self, candidates: &[Candidate], metric: Metric) -> Result<Results> {
        self.check(candidates, metric)?;
        self.score(candidates, metric, None)
    }

    /// As [`run`](Self::run), but each score is added to the file `record` as it is found, and
    /// those found there are not computed again. The candidates may differ from run to run. A
    /// record of other rows, folds, settings or metric is refused, and left as it is.
    pub fn resume(
        &self,
        candidates: &[Candidate],
        metric: Metric,
        record: impl AsRef<Path>,
    ) -> Result<Results> {
        self.check(candidates, metric)?;
        self.score(candidates, metric, Some(Record::open(record.as_ref(), self, metric)?))
    }

    /// The model of a candidate on all rows, with the scaling that the folds had and no time limit.
    pub fn refit(&self, candidate: &Candidate) -> Result<Model> {
        let svm = candidate.apply(&self.svm).time_limit(None).observer(self.observer);
        self.learning.fit_prepared(&svm, &svm.share(&self.data)?)
    }

    fn check(&self, candidates: &[Candidate], metric: Metric) -> Result<()> {
        require(!candidates.is_empty(), || "there are no candidates to score".into())?;
        let mut kernels =
            candidates.iter().map(|point| point.kernel.as_ref().or(self.data.kernel()));
        kernels.try_for_each(|kernel| self.learning.check(kernel))?;
        let check = |fold| metric.check(&self.truth(&self.folds.split(fold).1), fold);
        (0..self.folds.count()).try_for_each(check)
    }

    fn truth<'t>(&'t self, rows: &'t [usize]) -> Truth<'t> {
        Truth { rows, targets: self.data.targets(), weights: self.svm.row_weights() }
    }

    fn score(&self, all: &[Candidate], metric: Metric, record: Option<Record>) -> Result<Results> {
        let known = |at: usize| {
            let recall = |fold| record.as_ref()?.find(self, &all[at], fold);
            (0..self.folds.count()).map(recall).collect()
        };
        let known = (0..all.len()).map(known).collect();
        let record = record.map(Mutex::new);
        let judge = |trial: Trial| {
            let score = self.fold_score(&trial, metric);
            if let Some(record) = &record {
                let mut record = record.lock().unwrap_or_else(PoisonError::into_inner);
                record.add(self, &all[trial.candidate], trial.fold, &score)?;
            }
            Ok(score)
        };
        let scores = self.sweep_rest(&self.svm.clone().probabilities(false), all, known, judge)?;
        let scored = |(candidate, folds)| Scored { candidate, folds };
        Ok(Results { metric, points: all.iter().cloned().zip(scores).map(scored).collect() })
    }

    fn fold_score(&self, trial: &Trial, metric: Metric) -> FoldScore {
        let score = |fitted| metric.score(fitted, &self.truth(trial.held_out));
        FoldScore {
            score: match trial.fitted {
                Ok(fitted) => score(fitted).map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            },
            status: trial.fitted.map(|fitted| fitted.status()).unwrap_or_default(),
            seconds: trial.seconds,
        }
    }
}
