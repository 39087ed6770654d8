//! The solved machines of one fit, still tied to the kernel matrix by row numbers.

use rayon::prelude::*;
use svm_gram::Gram;

use super::{machine::Machine, weights::check_rows};
use crate::{
    Error, Label, Outcome, Predictions, Report, Result, Status, Task,
    error::{intact, require},
    file::envelope,
    pair_count,
    predict::{CHUNK_VALUES, vote},
};

const MAGIC: &[u8; 8] = b"\x89KSVMfit";

/// The coefficients that [`Svm::fit_rows`](super::Svm::fit_rows) or
/// [`Svm::fit_pairs`](super::Svm::fit_pairs) found. It scores other rows of the same kernel
/// matrix, warm-starts the next fit, and becomes a model.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub(super) classes: Vec<Label>,
    /// Its outcomes are still with the machines.
    pub(super) report: Report,
    pub(super) calibrated: bool,
    /// By rising output.
    pub(super) machines: Vec<Machine>,
}

impl Fit {
    /// The worst status among the pairs.
    pub fn status(&self) -> Status {
        self.machines.iter().map(|machine| machine.outcome.status).max().unwrap_or_default()
    }

    /// The solver's steps, over all pairs.
    pub fn iterations(&self) -> u64 {
        self.machines.iter().map(|machine| machine.outcome.iterations).sum()
    }

    /// The dual objective, as a minimum, summed over the pairs.
    pub fn objective(&self) -> f64 {
        self.machines.iter().map(|machine| machine.outcome.objective).sum()
    }

    /// For each score, the rows that have a coefficient, those coefficients, and the bias.
    pub fn machines(&self) -> impl Iterator<Item = (&[usize], &[f64], f64)> {
        self.machines.iter().map(|m| (m.rows.as_slice(), m.coefficients.as_slice(), m.bias))
    }

    /// How each of the [`machines`](Self::machines) was solved.
    pub fn outcomes(&self) -> impl Iterator<Item = &Outcome> {
        self.machines.iter().map(|machine| &machine.outcome)
    }

    /// What [`Model::scores`](crate::Model::scores) would give for these rows of the matrix.
    pub fn scores(&self, gram: &dyn Gram, rows: &[usize]) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        self.in_chunks(gram, rows, |_, scores| all.extend(scores))?;
        Ok(all)
    }

    /// What [`Model::predict`](crate::Model::predict) would give for these rows of the matrix.
    pub fn predict(&self, gram: &dyn Gram, rows: &[usize]) -> Result<Predictions> {
        let classes = match self.task() {
            Task::Regress => return self.scores(gram, rows).map(Predictions::Values),
            Task::Outliers => 2,
            Task::Classify => self.classes.len(),
        };
        let mut winners = Vec::new();
        self.in_chunks(gram, rows, |count, scores| winners.extend(vote(count, &scores, classes)))?;
        Ok(Predictions::Classes(winners))
    }

    /// Joins the shares of one fit, in any order. A pair that was solved twice counts once.
    pub fn merge(shares: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut shares = shares.into_iter();
        let Some(mut whole) = shares.next() else {
            return Err(Error::Data("there are no fits to merge".into()));
        };
        for share in shares {
            let same = share.classes == whole.classes && share.report == whole.report;
            require!(same, "the fits to merge have different data or parameters");
            whole.machines.extend(share.machines);
        }
        whole.machines.sort_by_key(|machine| machine.output);
        whole.machines.dedup_by_key(|machine| machine.output);
        Ok(whole)
    }

    /// Bytes to send to another process of the same release. They are no format for storage.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        envelope::seal(MAGIC, &self.classes, &(&self.report, self.calibrated, &self.machines))
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (classes, (report, calibrated, machines)) = envelope::open(MAGIC, bytes)?;
        let fit = Self { classes, report, calibrated, machines };
        let sound = fit.machines.iter().all(|machine| machine.is_valid(fit.report.rows));
        intact(sound, "a machine's rows are invalid")?;
        Ok(fit)
    }

    pub(super) fn task(&self) -> Task {
        self.report.formulation.task()
    }

    pub(super) fn check_complete(&self) -> Result<()> {
        let needed = if self.task() == Task::Classify { pair_count(self.classes.len()) } else { 1 };
        let complete = self.machines.iter().map(|machine| machine.output).eq(0..needed);
        require!(complete, "the fit has {} of its {needed} pairs", self.machines.len());
        Ok(())
    }

    pub(super) fn check_matrix(&self, gram: &dyn Gram, rows: &[usize]) -> Result<()> {
        let (fitted, given) = (self.report.rows, gram.len());
        require!(fitted == given, "the fit is of a matrix of {fitted} rows, not {given}");
        check_rows(rows, given)?;
        self.check_complete()
    }

    fn in_chunks(
        &self,
        gram: &dyn Gram,
        rows: &[usize],
        mut take: impl FnMut(usize, Vec<f64>),
    ) -> Result<()> {
        self.check_matrix(gram, rows)?;
        match &self.machines[..] {
            [] => take(rows.len(), Vec::new()),
            [only] => take(rows.len(), only.scores(gram, rows)?),
            // Pairs share support vectors, so each kernel value is computed once for them all.
            many => {
                let (expansion, outputs) = (self.expansion()?, many.len());
                let count = expansion.support.len();
                for chunk in rows.chunks((CHUNK_VALUES / count.max(outputs)).max(1)) {
                    let values = svm_gram::submatrix(gram, &expansion.support, chunk)?;
                    let mut scores = vec![0.0; chunk.len() * outputs];
                    scores.par_chunks_mut(outputs).enumerate().for_each(|(row, out)| {
                        expansion.score(&values.as_slice()[row * count..][..count], out);
                    });
                    take(chunk.len(), scores);
                }
            }
        }
        Ok(())
    }
}
