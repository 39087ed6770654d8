//! From a problem to its solution: what each formulation needs before and after the descent.

use rustc_hash::FxHashSet;
use svm_gram::{Gram, Precision};

use crate::active::Extremes;
use crate::descent::Descent;
use crate::error::require;
use crate::merge::Merged;
use crate::problem::Kind;
use crate::program::{Program, Variable};
use crate::{Error, Observer, Problem, Product, Settings, Solution, Status};

/// From this many rows on, the solve moves onto a thread of the pool, which hands out parallel
/// work much faster than an outside thread does.
const LEAST_POOLED_ROWS: usize = 1000;
/// A margin must stand this far above the rounding of the sums.
const LEAST_MARGIN: f64 = 1e3;

/// Solves `problem` on `gram`, with the threads of the ambient rayon pool. Their number does not
/// change a bit of the result.
pub fn solve(
    gram: &dyn Gram,
    problem: &Problem,
    settings: &Settings,
    observer: &dyn Observer,
) -> Result<Solution, Error> {
    let tolerance = settings.tolerance;
    require(tolerance > 0.0 && tolerance.is_finite(), || {
        format!("the tolerance is {tolerance}; it must be above 0")
    })?;
    for &row in &problem.program.rows {
        require(row < gram.len(), || {
            format!("there is no row {row} in a matrix of {} rows", gram.len())
        })?;
    }
    gram.prepare(&|| observer.cancelled())?;
    let solver = Solver { gram, settings, observer };
    if problem.program.rows.len() < LEAST_POOLED_ROWS {
        solver.solve(problem)
    } else {
        rayon::scope(|_| solver.solve(problem))
    }
}

struct Solver<'a> {
    gram: &'a dyn Gram,
    settings: &'a Settings,
    observer: &'a dyn Observer,
}

impl<'a> Solver<'a> {
    fn solve(&self, problem: &Problem) -> Result<Solution, Error> {
        let merged = Merged::new(&problem.program, self.gram);
        let (program, guess) = (&merged.program, merged.gather(&problem.guess));
        let (guess, earlier_iterations) = match problem.kind {
            Kind::HardMargin => self.separate(program, &guess)?,
            Kind::NuSvc { .. } => (with_norm(&guess, 2.0 * program.totals[0]), 0),
            _ => (guess, 0),
        };
        let mut descent = self.descent(program, &guess, &problem.known)?;
        descent.iterations = earlier_iterations;
        let (status, margin) = match problem.kind {
            Kind::NuSvc { nu } => self
                .resolve_margin(&mut descent, nu)
                .map(|(status, margin)| (status, Some(margin)))?,
            _ => (descent.run(self.settings.tolerance)?, None),
        };

        let (gradient, unit) = (&descent.gradient, margin.unwrap_or(1.0));
        let levels = gradient.levels();
        let mut bias = levels.iter().sum::<f64>() / levels.len() as f64;
        if problem.kind == Kind::OneClass {
            // A row exactly on the boundary, as a lone repeated one is, counts as inside.
            bias += 1e-13 * bias.abs() + 4.0 * descent.gradient.resolution() + f64::MIN_POSITIVE;
        }
        Ok(Solution {
            coefficients: merged
                .spread(&problem.program, &gradient.beta)
                .into_iter()
                .map(|beta| beta / unit)
                .collect(),
            bias: bias / unit,
            status,
            objective: gradient.objective() / unit / unit,
            duality_gap: gradient.duality_gap(&levels) / unit / unit,
            violation: Extremes::violation(&gradient.active.extremes()),
            iterations: descent.iterations,
            margin,
            epsilon: (problem.kind == Kind::NuSvr).then(|| (levels[0] - levels[1]) / 2.0),
            product: descent.product().into(),
        })
    }

    fn descent<'p>(
        &self,
        program: &'p Program,
        guess: &[f64],
        known: &Product,
    ) -> Result<Descent<'p>, Error>
    where
        'a: 'p,
    {
        Descent::new(
            self.gram,
            program,
            program.feasible(guess),
            known,
            self.settings,
            self.observer,
        )
    }

    /// Solves a nu-SVC, and returns its margin. Scores are divided by that, so a narrow one takes
    /// a tighter tolerance than was asked for.
    fn resolve_margin(&self, descent: &mut Descent<'_>, nu: f64) -> Result<(Status, f64), Error> {
        let mut tolerance = self.settings.tolerance;
        loop {
            let status = descent.run(tolerance)?;
            let levels = descent.gradient.levels();
            let (margin, least) =
                ((levels[1] - levels[0]) / 2.0, LEAST_MARGIN * descent.gradient.resolution());
            let violation = Extremes::violation(&descent.gradient.active.extremes());
            let is_resolved = margin > least && violation <= 0.1 * margin;
            let is_lost = tolerance.min(violation) <= 0.1 * least;
            match status {
                Status::Converged if !is_resolved && !is_lost => {
                    tolerance = (0.05 * margin).max(0.01 * tolerance).min(0.5 * violation)
                }
                Status::Converged if is_resolved => return Ok((status, margin)),
                // Cut short, the point may have no margin yet; its scores still need a scale.
                Status::IterationLimit | Status::TimeLimit => {
                    return Ok((status, margin.max(violation)));
                }
                Status::Stalled if margin > least => return Ok((status, margin)),
                _ => return Err(Error::NoMargin { nu }),
            }
            if tolerance <= 0.0 {
                return Err(Error::NoMargin { nu });
            }
        }
    }

    /// Proves that a hard margin exists, and returns a start near it and the iterations spent.
    ///
    /// With each class's coefficients summing to 1, βᵀKβ is the squared distance between a point
    /// of each class's convex hull. The nearest two give the widest margin, or meet if there is none.
    fn separate(&self, program: &Program, guess: &[f64]) -> Result<(Vec<f64>, u64), Error> {
        if program.rows.iter().collect::<FxHashSet<_>>().len() < program.rows.len() {
            // Equal rows that were not merged have opposite labels.
            return Err(Error::NotSeparable { margin: 0.0 });
        }
        let in_hull = |variable: &Variable| {
            Variable::new(0.0, 2.0 * variable.target, usize::from(variable.target < 0.0))
        };
        let hulls = Program {
            variables: program.variables.iter().map(in_hull).collect(),
            totals: vec![1.0, -1.0],
            ..program.clone()
        };
        if !(0..2).all(|group| hulls.variables.iter().any(|variable| variable.group == group)) {
            return Ok((vec![0.0; guess.len()], 0));
        }
        let mut descent = self.descent(&hulls, &with_norm(guess, 2.0), &Product::default())?;
        let least = LEAST_MARGIN * 10.0 * self.gram.accuracy(Precision::Double).error;
        let mut tolerance = f64::INFINITY;
        let mut status = Status::Converged;
        loop {
            let square = 2.0 * descent.gradient.objective();
            // The planes through the two points leave a gap once each violation is below half of this.
            let is_done = tolerance <= square / 4.0
                || matches!(status, Status::IterationLimit | Status::TimeLimit);
            if is_done && square > least {
                return Ok((
                    descent.gradient.beta.iter().map(|beta| 2.0 * beta / square).collect(),
                    descent.iterations,
                ));
            } else if (square <= least && tolerance <= least)
                || status != Status::Converged
                || least.max(square) <= 0.0
            {
                return Err(Error::NotSeparable { margin: square.max(least).sqrt() / 2.0 });
            }
            tolerance = square.max(least) / 8.0;
            status = descent.run(tolerance)?;
        }
    }
}

/// `values`, scaled so that their magnitudes sum to `norm`, unless all are 0.
fn with_norm(values: &[f64], norm: f64) -> Vec<f64> {
    let sum: f64 = values.iter().map(|value| value.abs()).sum();
    values.iter().map(|value| if sum > 0.0 { value / sum * norm } else { 0.0 }).collect()
}
