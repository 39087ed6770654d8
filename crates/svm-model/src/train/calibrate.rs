//! Fitting probabilities to the scores of rows that the scoring machine has not seen.

use rayon::prelude::*;
use svm_gram::{Precision, Usage};

use super::{
    Targets, folds,
    job::Job,
    machine::{Machine, Part, TINY_ROWS},
    platt,
    start::Guess,
};
use crate::{Calibration, Error, Result, Sigmoid, Status, Task};

/// Three fits of two thirds of the rows cost less than twice the fit itself.
const FOLDS: usize = 3;

/// A class of fewer rows cannot spare any to a fold.
const FEWEST_ROWS: usize = 5;

/// A calibration has two parameters, which this many rows of each class settle to a few per cent.
/// Large data therefore need only some of the folds.
const ENOUGH_ROWS: usize = 1_000;

/// The folds of this few rows would spend longer on setting up tiles than on solving.
const FEW_ROWS: usize = 256;

/// One row's score, what it should have been, and how often it counts.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub score: f64,
    /// The value of a regression, or 1 for a pair's first class and 0 for its second.
    pub target: f64,
    pub weight: f64,
}

impl Job<'_> {
    /// The fold of each row, dealt once for all pairs. Absent rows take no turn.
    pub fn calibration_folds(&self) -> Vec<usize> {
        let classes = self.groups.iter().zip(0..).flat_map(|(rows, class)| vec![class; rows.len()]);
        let dealt = folds::deal(&Vec::from_iter(classes), FOLDS, self.svm.seed);
        let mut fold_of = vec![0; self.gram.len()];
        self.groups.iter().flatten().zip(dealt).for_each(|(&row, fold)| fold_of[row] = fold);
        fold_of
    }
}

impl Part<'_> {
    /// `whole` is the machine of all these rows. A fold that runs out of time makes its status so.
    pub fn calibrate(&self, whole: &mut Machine, fold_of: &[usize]) -> Result<Calibration> {
        let task = self.formulation.task();
        let scarce = match task {
            Task::Classify => self.class_sizes()[0].min(self.class_sizes()[1]),
            _ => self.rows.len(),
        };
        let folds = (FOLDS * ENOUGH_ROWS).div_ceil(scarce.max(1)).min(FOLDS);
        Ok(match task {
            // A class without rows has no chance against one that has some.
            Task::Classify if scarce == 0 => {
                Calibration::Sigmoids(vec![Sigmoid { a: 0.0, b: -20.0 * whole.bias }])
            }
            // Holding out one of so few rows tilts the machine against that very row, which would
            // invert the sigmoid. Platt's softened targets keep the training scores modest.
            Task::Classify if scarce < FEWEST_ROWS => {
                Calibration::Sigmoids(vec![platt::fit(&self.samples(whole)?)])
            }
            Task::Classify => {
                Calibration::Sigmoids(vec![platt::fit(&self.held_out(whole, fold_of, folds)?)])
            }
            Task::Regress if scarce == 1 => Calibration::Laplace(laplace(&self.samples(whole)?)),
            Task::Regress => Calibration::Laplace(laplace(&self.held_out(whole, fold_of, folds)?)),
            Task::Outliers => {
                Calibration::Marks(marks(self.filter(|row| fold_of[row] < folds).samples(whole)?))
            }
        })
    }

    fn held_out(
        &self,
        whole: &mut Machine,
        fold_of: &[usize],
        folds: usize,
    ) -> Result<Vec<Sample>> {
        // The whole machine has seen the held-out labels. As a start it leaves no trace only if the
        // problem is convex and is solved to the end.
        let svm = self.job.svm;
        let start = (svm.is_proven_psd() && svm.max_iterations.is_none())
            .then_some(Guess { machine: whole, c: None });
        let score = |part: &Part, fold| {
            let held_out = part.filter(|row| fold_of[row] == fold);
            if held_out.rows.is_empty() {
                return Ok((Vec::new(), Status::Converged));
            }
            let machine = match part.filter(|row| fold_of[row] != fold).solve(start) {
                // A fold in which nu-SVC finds no margin has no opinion.
                Err(Error::Solver { cause: svm_solver::Error::NoMargin { .. }, .. }) => {
                    Machine::default()
                }
                machine => machine?,
            };
            Ok((held_out.samples(&machine)?, machine.outcome.status))
        };
        // The matrix of a tiny part is stored already.
        let is_few = (TINY_ROWS..=FEW_ROWS).contains(&self.rows.len());
        let results: Vec<_> = self.with_matrix(is_few, |part| {
            (0..folds).into_par_iter().map(|fold| score(part, fold)).collect()
        })?;
        if results.iter().any(|&(_, status)| status == Status::TimeLimit) {
            whole.outcome.status = whole.outcome.status.max(Status::TimeLimit);
        }
        Ok(results.into_iter().flat_map(|(samples, _)| samples).collect())
    }

    /// In f32, which may be cached, if the rounding is far below the solver's own tolerance.
    fn scores(&self, machine: &Machine) -> Result<Vec<f64>> {
        let (gram, Machine { rows, coefficients, .. }) = (self.gram, machine);
        let length = coefficients.iter().map(|beta| beta * beta).sum::<f64>().sqrt();
        let error = gram.accuracy(Precision::Single).error * length;
        let is_enough = error < 0.25 * self.job.svm.tolerance && (1e-12..1e12).contains(&length);
        if self.pair.is_none() || !is_enough {
            return machine.scores(gram, &self.rows);
        }
        let mut scores = vec![machine.bias; self.rows.len()];
        let mut view = gram.view(&self.rows, Precision::Single, Usage::Once);
        view.accumulate(rows, coefficients, &mut scores, &|| self.job.svm.observer.cancelled())?;
        Ok(scores)
    }

    fn samples(&self, machine: &Machine) -> Result<Vec<Sample>> {
        let scores = self.scores(machine)?;
        let sample = |(place, (&row, score)): (usize, (&usize, f64))| {
            let target = match self.job.targets {
                Targets::Values(values) => values[row],
                _ => f64::from(place < self.first_class_rows),
            };
            Sample { score, target, weight: self.job.weights.observed()[row] }
        };
        Ok(self.rows.iter().zip(scores).enumerate().map(sample).collect())
    }
}

/// The mean absolute residual, leaving out those beyond five standard deviations of the Laplace
/// distribution that all would give.
fn laplace(samples: &[Sample]) -> f64 {
    let mean_within = |limit: f64| {
        let residuals = samples.iter().map(|s| ((s.target - s.score).abs(), s.weight));
        let kept = residuals.filter(|&(residual, _)| residual <= limit);
        let (sum, total) = kept.fold((0.0, 0.0), |(sum, total), (r, w)| (sum + w * r, total + w));
        sum / total
    };
    mean_within(5.0 * std::f64::consts::SQRT_2 * mean_within(f64::INFINITY))
}

/// Cuts the negative scores and the others into five bins of equal weight each, and marks the
/// middle of every bin. A side without scores has its marks at 0.
fn marks(mut samples: Vec<Sample>) -> [f64; 10] {
    samples.sort_by(|a, b| a.score.total_cmp(&b.score));
    let (outside, inside) = samples.split_at(samples.partition_point(|sample| sample.score < 0.0));
    let edge = |index: usize| match index {
        ..5 => quantile(outside, index as f64 / 5.0),
        5 => 0.0,
        _ => quantile(inside, (index - 5) as f64 / 5.0),
    };
    std::array::from_fn(|bin| edge(bin).midpoint(edge(bin + 1)))
}

fn quantile(sorted: &[Sample], share: f64) -> f64 {
    let mut left = share * sorted.iter().map(|sample| sample.weight).sum::<f64>();
    let reached = sorted.iter().find(|sample| {
        left -= sample.weight;
        left < 0.0
    });
    reached.or(sorted.last()).map_or(0.0, |sample| sample.score)
}
