//! The solved machines of one fit, still tied to the kernel matrix by row numbers.

use rayon::prelude::*;
use svm_gram::Gram;

use super::{machine::Machine, weights::check_rows};
use crate::{
    Calibration, Expansion, Formulation, Label, Model, Predictions, Report, Result, Status, Task,
    error::{intact, require},
    file::envelope,
    model::Basis,
    pair_count, pairs,
    predict::{CHUNK_VALUES, vote},
};

const MAGIC: &[u8; 8] = b"\x89KSVMfit";

/// The coefficients that [`Svm::fit_rows`](super::Svm::fit_rows) or
/// [`Svm::fit_pairs`](super::Svm::fit_pairs) found. It scores other rows of the same kernel
/// matrix, warm-starts the next fit, and becomes a [`Model`].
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

    /// What [`Model::scores`] would give for these rows of the matrix.
    pub fn scores(&self, gram: &dyn Gram, rows: &[usize]) -> Result<Vec<f64>> {
        let mut all = Vec::new();
        self.in_chunks(gram, rows, |_, scores| all.extend(scores))?;
        Ok(all)
    }

    /// What [`Model::predict`] would give for these rows of the matrix.
    pub fn predict(&self, gram: &dyn Gram, rows: &[usize]) -> Result<Predictions> {
        match self.task() {
            Task::Regress => self.scores(gram, rows).map(Predictions::Values),
            _ => self.class_indices(gram, rows).map(Predictions::Classes),
        }
    }

    pub(super) fn class_indices(&self, gram: &dyn Gram, rows: &[usize]) -> Result<Vec<u32>> {
        let classes = if self.task() == Task::Outliers { 2 } else { self.classes.len() };
        let mut winners = Vec::new();
        self.in_chunks(gram, rows, |count, scores| winners.extend(vote(count, &scores, classes)))?;
        Ok(winners)
    }

    /// Joins the shares of one fit, in any order. A pair that was solved twice counts once.
    pub fn merge(shares: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut shares = shares.into_iter();
        let Some(mut whole) = shares.next() else {
            return Err(crate::Error::Data("there are no fits to merge".into()));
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

    /// A model that predicts from kernel values. [`Prepared::model`](super::Prepared::model) gives
    /// one that predicts from features.
    pub fn into_model(self) -> Result<Model> {
        let width = Some(self.report.rows);
        self.into_model_with(|support| Basis::Given { columns: support.to_vec(), width })
    }

    pub(super) fn into_model_with(self, basis: impl FnOnce(&[usize]) -> Basis) -> Result<Model> {
        let expansion = self.expansion()?;
        require!(expansion.is_finite(), "the coefficients overflow: scale the data or lower C");
        let calibration = self.calibration();
        let Self { classes, mut report, machines, .. } = self;
        report.outcomes = machines.into_iter().map(|machine| machine.outcome).collect();
        let kind = report.formulation.kind();
        let model = Model::new(kind, classes, basis(&expansion.support), expansion);
        Ok(Model { calibration, report: Some(report), ..model })
    }

    /// The coefficients of a model, to start from.
    pub(super) fn from_model(model: &Model) -> Self {
        let expansion = model.expansion();
        let machine = |(output, entries): (usize, Vec<(usize, f64)>)| {
            let (rows, coefficients) = entries.iter().map(|&(i, c)| (expansion.support[i], c)).unzip();
            let outcome = model.report().map(|report| report.outcomes[output].clone());
            Machine { output, rows, coefficients, outcome: outcome.unwrap_or_default(), ..Machine::default() }
        };
        let unknown = || Report {
            formulation: Formulation::CSvc { c: f64::NAN },
            tolerance: f64::NAN,
            rows: 0,
            class_weights: Vec::new(),
            target_scale: 1.0,
            proven_psd: false,
            outcomes: Vec::new(),
        };
        Self {
            classes: if model.task() == Task::Classify { model.classes.clone() } else { Vec::new() },
            report: model.report().cloned().unwrap_or_else(unknown),
            calibrated: false,
            machines: expansion.by_score().into_iter().enumerate().map(machine).collect(),
        }
    }

    pub(super) fn machine(&self, output: usize) -> Option<&Machine> {
        let position = self.machines.binary_search_by_key(&output, |machine| machine.output);
        position.ok().map(|position| &self.machines[position])
    }

    fn task(&self) -> Task {
        self.report.formulation.task()
    }

    fn check_complete(&self) -> Result<()> {
        let needed = if self.task() == Task::Classify { pair_count(self.classes.len()) } else { 1 };
        let complete = self.machines.iter().map(|machine| machine.output).eq(0..needed);
        require!(complete, "the fit has {} of its {needed} pairs", self.machines.len());
        Ok(())
    }

    fn calibration(&self) -> Option<Calibration> {
        let mut parts = self.machines.iter().map(|machine| machine.calibration.as_deref());
        if self.task() != Task::Classify {
            return parts.next()?.cloned();
        }
        let sigmoid = |part: Option<&Calibration>| match part? {
            Calibration::Sigmoids(one) => one.first().copied(),
            _ => None,
        };
        let sigmoids: Vec<_> = parts.map(sigmoid).collect::<Option<_>>()?;
        self.calibrated.then_some(Calibration::Sigmoids(sigmoids))
    }

    /// Lays the machines out over the union of their support vectors.
    fn expansion(&self) -> Result<Expansion> {
        self.check_complete()?;
        let biases = self.machines.iter().map(|machine| machine.bias).collect();
        let classify = self.task() == Task::Classify;
        if let [only] = &self.machines[..] {
            let (count, first) = (only.rows.len(), only.first_class_rows);
            let class_sizes = if classify { vec![first, count - first] } else { vec![count] };
            let (support, coefficients) = (only.rows.clone(), only.coefficients.clone());
            return Ok(Expansion { support, class_sizes, coefficients, biases });
        }

        let classes = self.classes.len();
        let mut class_of = vec![None; self.report.rows];
        for ((i, j), machine) in pairs(classes).zip(&self.machines) {
            for (place, &row) in machine.rows.iter().enumerate() {
                class_of[row] = Some(if place < machine.first_class_rows { i } else { j });
            }
        }
        let mut support: Vec<_> = (0..class_of.len()).filter(|&row| class_of[row].is_some()).collect();
        support.sort_by_key(|&row| class_of[row]);
        let (mut class_sizes, mut position) = (vec![0; classes], vec![0; class_of.len()]);
        class_of.iter().flatten().for_each(|&class| class_sizes[class] += 1);
        support.iter().enumerate().for_each(|(place, &row)| position[row] = place);

        let mut coefficients = vec![0.0; classes.saturating_sub(1) * support.len()];
        for ((i, j), machine) in pairs(classes).zip(&self.machines) {
            for (&row, &coefficient) in machine.rows.iter().zip(&machine.coefficients) {
                let line = if class_of[row] == Some(i) { j - 1 } else { i };
                coefficients[line * support.len() + position[row]] = coefficient;
            }
        }
        Ok(Expansion { support, class_sizes, coefficients, biases })
    }

    fn in_chunks(
        &self,
        gram: &dyn Gram,
        rows: &[usize],
        mut take: impl FnMut(usize, Vec<f64>),
    ) -> Result<()> {
        let (fitted, given) = (self.report.rows, gram.len());
        require!(fitted == given, "the fit is of a matrix of {fitted} rows, not {given}");
        check_rows(rows, given)?;
        self.check_complete()?;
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
