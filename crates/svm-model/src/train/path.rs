//! Fits of the same rows of one matrix, each going on from the one before.

use std::sync::{Mutex, PoisonError};

use svm_gram::Gram;
use svm_solver::Rescaling;

use super::{Fit, Svm, Targets, job::Job};
use crate::{Predictions, Result, Status, Task, predict::vote};

/// One fold's fits as C rises. Each starts from the coefficients and the gradient of the last.
///
/// A start is dropped where it could leave a trace: after a fit that fell short, under a limit on
/// iterations, or with a kernel that is not proven positive semidefinite.
pub struct Path<'a> {
    gram: &'a dyn Gram,
    targets: &'a Targets,
    rows: &'a [usize],
    last: Option<Fit>,
}

impl<'a> Path<'a> {
    /// The arguments are those of [`Svm::fit_rows`].
    pub fn new(gram: &'a dyn Gram, targets: &'a Targets, rows: &'a [usize]) -> Self {
        Self { gram, targets, rows, last: None }
    }

    /// The next fit.
    pub fn fit(&mut self, svm: &Svm) -> Result<Fit> {
        let has_one_end =
            svm.max_iterations.is_none() && (svm.kernel.is_none() || svm.is_proven_psd());
        let start = self.last.as_ref().filter(|_| has_one_end).map(Into::into);
        let job =
            Job { is_on_path: true, ..Job::new(svm, self.gram, self.targets, Some(self.rows))? };
        let fit = job.run(None, start)?;
        self.last = Some(fit.clone()).filter(|fit| fit.status() == Status::Converged);
        Ok(fit)
    }
}

/// Rows whose scores follow the fits of a [`Path`], at the cost of the coefficients that changed.
pub struct Followed<'a> {
    gram: &'a dyn Gram,
    rows: &'a [usize],
    /// The last fit's coefficient for every row of the matrix, and its scores less the bias.
    last: Mutex<(Vec<f64>, Vec<f64>)>,
}

impl<'a> Followed<'a> {
    /// These rows of the matrix.
    pub fn new(gram: &'a dyn Gram, rows: &'a [usize]) -> Self {
        Self { gram, rows, last: Mutex::default() }
    }

    /// The rows.
    pub fn rows(&self) -> &[usize] {
        self.rows
    }

    /// [`Fit::scores`] of the rows. Only a fit of a single score gains from the one before.
    pub fn scores(&self, fit: &Fit) -> Result<Vec<f64>> {
        let [machine] = &fit.machines[..] else { return fit.scores(self.gram, self.rows) };
        fit.check_matrix(self.gram, self.rows)?;
        let mut coefficients = vec![0.0; self.gram.len()];
        machine
            .rows
            .iter()
            .zip(&machine.coefficients)
            .for_each(|(&row, &own)| coefficients[row] = own);

        let last = || self.last.lock().unwrap_or_else(PoisonError::into_inner);
        let (old_coefficients, old_sums) = std::mem::take(&mut *last());
        let Rescaling { factor, rest } = Rescaling::new(&old_coefficients, &coefficients);
        let mut sums =
            svm_gram::multiply(self.gram, self.rows, &Vec::from_iter(0..rest.len()), &rest)?;
        sums.iter_mut().zip(old_sums).for_each(|(sum, old)| *sum += factor * old);
        let scores = sums.iter().map(|sum| sum + machine.bias).collect();
        *last() = (coefficients, sums);
        Ok(scores)
    }

    /// [`Fit::predict`] of the rows.
    pub fn predict(&self, fit: &Fit) -> Result<Predictions> {
        match (fit.task(), fit.machines.len()) {
            (Task::Regress, _) => self.scores(fit).map(Predictions::Values),
            (_, 1) => Ok(Predictions::Classes(vote(self.rows.len(), &self.scores(fit)?, 2))),
            _ => fit.predict(self.gram, self.rows),
        }
    }
}
