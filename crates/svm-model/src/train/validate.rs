//! Cross-validation: what each row gets from a fit that never saw it.

use std::time::Instant;

use rayon::prelude::*;
use svm_kernels::Points;

use super::{Folds, IntoTargets, Svm};
use crate::{IntoPoints, Model, Predictions, Result, Status, Task, error::require};

/// Results for all rows, in their own order, each from the fold that held it out.
#[derive(Clone, Debug, PartialEq)]
pub struct OutOfFold<T> {
    /// The predictions or the scores.
    pub values: T,
    /// The worst status among the folds.
    pub status: Status,
}

impl Svm<'_> {
    /// Predicts each row from the other folds. Class indices refer to the classes of `targets`.
    ///
    /// The folds share one kernel matrix, so scaling and gamma come from the features of all rows,
    /// without class weights. No held-out label has any influence. Each row must be held out once.
    pub fn cross_predict<'p>(
        &self,
        rows: impl IntoPoints<'p>,
        targets: impl IntoTargets,
        folds: &Folds,
    ) -> Result<OutOfFold<Predictions>> {
        if self.formulation.task() == Task::Regress {
            let OutOfFold { values, status } = self.cross_scores(rows, targets, folds)?;
            return Ok(OutOfFold { values: Predictions::Values(values), status });
        }
        let classes = |model: &Model, rows: &Points| model.class_indices(rows);
        let OutOfFold { values, status } = self.out_of_fold(rows, targets, folds, classes)?;
        Ok(OutOfFold { values: Predictions::Classes(values), status })
    }

    /// As [`cross_predict`](Self::cross_predict), for [`Model::scores`].
    pub fn cross_scores<'p>(
        &self,
        rows: impl IntoPoints<'p>,
        targets: impl IntoTargets,
        folds: &Folds,
    ) -> Result<OutOfFold<Vec<f64>>> {
        self.out_of_fold(rows, targets, folds, |model, rows| model.scores(rows))
    }

    fn out_of_fold<'p, T: Copy + Default + Send>(
        &self,
        rows: impl IntoPoints<'p>,
        targets: impl IntoTargets,
        folds: &Folds,
        evaluate: impl Fn(&Model, &Points) -> Result<Vec<T>> + Sync,
    ) -> Result<OutOfFold<Vec<T>>> {
        let points = rows.into_points()?;
        let count = points.len();
        require!(folds.rows() == count, "the folds split {} rows, not {count}", folds.rows());
        let mut times = vec![0; count];
        (0..folds.count()).flat_map(|fold| folds.split(fold).1).for_each(|row| times[row] += 1);
        require!(times.iter().all(|&times| times == 1), "each row must be held out exactly once");

        let svm = self.clone().class_weights_as_costs(true).probabilities(false);
        let data = svm.prepare(points, targets)?;
        let (gram, start) = (data.gram()?, Instant::now());
        let run = |fold| {
            let (training, held_out) = folds.split(fold);
            let left = svm.time_limit.map(|limit| limit.saturating_sub(start.elapsed()));
            let svm = svm.clone().time_limit(left);
            let fit = svm.fit_rows(&*gram, data.targets(), &training, None)?;
            Ok((
                evaluate(&data.bare_model(&fit)?, &data.select(&held_out)?)?,
                held_out,
                fit.status(),
            ))
        };
        let results: Vec<_> = (0..folds.count()).into_par_iter().map(run).collect::<Result<_>>()?;

        let width = results[0].0.len() / results[0].1.len();
        let mut all =
            OutOfFold { values: vec![T::default(); count * width], status: Status::Converged };
        for (values, held_out, status) in results {
            all.status = all.status.max(status);
            for (place, row) in held_out.into_iter().enumerate() {
                all.values[row * width..][..width]
                    .copy_from_slice(&values[place * width..][..width]);
            }
        }
        Ok(all)
    }
}
