//! One fit on one kernel matrix: a quadratic program for each score, in parallel.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Instant,
};

use rayon::prelude::*;
use svm_gram::Gram;
use svm_solver::Settings;

use super::{
    Fit, Svm, TargetScale, Targets,
    machine::{Machine, Part, TINY_ROWS},
    start::Start,
    statistics::Moments,
    weights::Weights,
};
use crate::{Error, Formulation, Report, Result, error::require, pair_count, pairs};

/// The two classes that a score tells apart; `None` if the task has no classes.
pub(super) type Pair = Option<(usize, usize)>;

pub(super) struct Job<'a> {
    pub svm: &'a Svm<'a>,
    pub gram: &'a dyn Gram,
    pub targets: &'a Targets,
    /// With epsilon in the targets' own unit.
    pub formulation: Formulation,
    pub weights: Weights,
    pub settings: Settings,
    /// The solver sees a regression's targets as (y − centre) / unit.
    pub centre: f64,
    pub unit: f64,
    /// The rows of positive weight, class by class; one group if there are no classes.
    pub groups: Vec<Vec<usize>>,
    /// Whether the fits before and after it are of the same matrix, and so can share gradients.
    pub is_on_path: bool,
}

impl<'a> Job<'a> {
    pub fn new(
        svm: &'a Svm<'a>,
        gram: &'a dyn Gram,
        targets: &'a Targets,
        rows: Option<&[usize]>,
    ) -> Result<Self> {
        let weights = svm.weigh(gram.len(), targets, rows)?;
        let settings = Settings {
            tolerance: svm.tolerance,
            shrinking: svm.shrinking,
            max_iterations: svm.max_iterations,
            deadline: svm.time_limit.and_then(|limit| Instant::now().checked_add(limit)),
        };
        let (centre, unit) = match targets {
            Targets::Values(values) if svm.target_scale != TargetScale::None => {
                let moments = Moments::of(values, &weights.of_row);
                require!(moments.deviation().is_finite(), "the variance of the targets overflows");
                (moments.mean(), Some(moments.deviation()).filter(|&d| d > 0.0).unwrap_or(1.0))
            }
            _ => (0.0, 1.0),
        };
        let formulation = match (svm.formulation, svm.target_scale) {
            (Formulation::EpsilonSvr { c, epsilon }, TargetScale::Standard) => {
                Formulation::EpsilonSvr { c, epsilon: epsilon * unit }
            }
            (formulation, _) => formulation,
        };
        let mut groups = vec![Vec::new(); targets.classes().len().max(1)];
        for row in (0..gram.len()).filter(|&row| weights.of_row[row] > 0.0) {
            groups[targets.labels().map_or(0, |labels| labels.indices()[row] as usize)].push(row);
        }
        Ok(Self {
            svm,
            gram,
            targets,
            formulation,
            weights,
            settings,
            centre,
            unit,
            groups,
            is_on_path: false,
        })
    }

    /// Solves the `chosen` outputs, or all.
    pub fn run(self, chosen: Option<&[usize]>, start: Option<Start>) -> Result<Fit> {
        let outputs = self.outputs(chosen)?;
        self.gram.prepare(&|| self.svm.observer.cancelled())?;
        let folds = self.svm.probabilities.then(|| self.calibration_folds());
        let done = AtomicUsize::new(0);
        let solve = |&(output, pair): &(usize, Pair)| -> Result<Machine> {
            let part = Part::new(&self, output, pair);
            let guess = start.as_ref().and_then(|start| start.guess(output));
            let machine = part.with_matrix((2..TINY_ROWS).contains(&part.rows.len()), |part| {
                let mut machine = part.solve(guess)?;
                if let Some(folds) = &folds {
                    machine.calibration = Some(Box::new(part.calibrate(&mut machine, folds)?));
                }
                Ok(machine)
            })?;
            self.svm.observer.solved(done.fetch_add(1, Ordering::Relaxed) + 1, outputs.len());
            Ok(machine)
        };
        let mut machines = vec![Machine::default(); outputs.len()];
        match &outputs[..] {
            // A small lone problem is done before a thread of the pool would have woken.
            [only] => machines[0] = solve(only)?,
            // Pairs differ widely in cost, so they go to the threads in small lots.
            many => (machines.par_iter_mut().zip(many).with_max_len(1 + many.len() / 1024))
                .try_for_each(|(machine, output)| solve(output).map(|solved| *machine = solved))?,
        }
        let report = Report {
            formulation: self.formulation,
            tolerance: self.svm.tolerance,
            rows: self.gram.len(),
            class_weights: self.weights.of_class,
            target_scale: self.unit,
            proven_psd: self.svm.is_proven_psd(),
            outcomes: Vec::new(),
        };
        let classes = self.targets.classes().to_vec();
        Ok(Fit { classes, report, calibrated: self.svm.probabilities, machines })
    }

    /// The outputs to solve, rising, each with its pair of classes.
    fn outputs(&self, chosen: Option<&[usize]>) -> Result<Vec<(usize, Pair)>> {
        let classes = self.targets.labels().map(|labels| labels.classes().len());
        let count = classes.map_or(1, pair_count);
        let mut wanted = vec![chosen.is_none(); count];
        for &output in chosen.unwrap_or_default() {
            let unknown = || Error::Data(format!("there is no pair {output} among {count}"));
            *wanted.get_mut(output).ok_or_else(unknown)? = true;
        }
        let all = pairs(classes.unwrap_or(2)).map(|pair| classes.and(Some(pair)));
        Ok(all.enumerate().filter(|&(output, _)| wanted[output]).collect())
    }
}
