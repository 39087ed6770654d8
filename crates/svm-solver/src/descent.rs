//! The outer loop: rounds until the tolerance seems met, then f64 until it surely is.

use std::time::Instant;

use svm_gram::{Gram, Precision};

use crate::active::Extremes;
use crate::doubt::Doubt;
use crate::gradient::Gradient;
use crate::islands::Islands;
use crate::momentum::Momentum;
use crate::pace::Pace;
use crate::part::Solved;
use crate::program::Program;
use crate::round::Round;
use crate::working_set::WorkingSet;
use crate::{Error, Observer, Product, Progress, Settings, Status, halves};

/// Problems with fewer rows gain nothing from f32, or from shrinking.
const LEAST_SINGLE_ROWS: usize = 64;
const LEAST_SHRUNK_ROWS: usize = 512;
/// Refreshes in one precision before it counts as not enough.
const MOST_REFRESHES: usize = 6;
/// Rounds without progress before that counts as a stall.
const MOST_IDLE_ROUNDS: usize = 50;
/// The iterations for each free variable that make up for a leap.
const LEAP_ITERATIONS: u64 = 32;
/// Doubt is an upper bound; real errors are some times smaller.
const PESSIMISM: f64 = 4.0;

pub(crate) struct Descent<'a> {
    pub gradient: Gradient<'a>,
    pub iterations: u64,
    settings: &'a Settings,
    observer: &'a dyn Observer,
    doubt: Doubt,
    working_set: WorkingSet,
    islands: Islands,
    pace: Pace,
    momentum: Momentum,
    /// The size of slopes that matter: the range of the targets, or the first violation.
    scale: f64,
    objective: f64,
}

impl<'a> Descent<'a> {
    /// Starts from a feasible `beta`.
    pub fn new(
        gram: &'a dyn Gram,
        program: &'a Program,
        beta: Vec<f64>,
        known: &Product,
        settings: &'a Settings,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        let precision = first_precision(gram, program, settings);
        let mut gradient = Gradient::new(gram, program, beta, precision);
        let (accuracy, coefficients) = (gram.accuracy(precision), gradient.coefficients());
        let start = known.start(&program.rows, &coefficients, accuracy, settings.tolerance);
        gradient
            .active
            .sums
            .iter_mut()
            .zip(&known.sums)
            .for_each(|(sum, old)| *sum = start.factor * old);
        if known.rows == program.rows {
            gradient.exact = known.exact.clone();
        }
        gradient.add(start.rest.iter().copied().enumerate(), &|| observer.cancelled())?;
        let targets = || program.variables.iter().map(|variable| variable.target);
        let range =
            targets().fold(f64::NEG_INFINITY, f64::max) - targets().fold(f64::INFINITY, f64::min);
        let reach = gradient.active.sums.iter().fold(range, |most, sum| sum.abs().max(most));
        Ok(Self {
            iterations: 0,
            settings,
            observer,
            doubt: Doubt::new(accuracy, known, &start, reach),
            working_set: WorkingSet::default(),
            islands: Islands::new(gram, program),
            pace: Pace::default(),
            momentum: Momentum::default(),
            scale: if range > 0.0 { range } else { reach.max(0.0) },
            objective: gradient.objective(),
            gradient,
        })
    }

    /// Goes on until the violation is surely within `tolerance`, or says why not. All rows are
    /// active afterwards.
    pub fn run(&mut self, tolerance: f64) -> Result<Status, Error> {
        let (observer, mut refreshes) = (self.observer, 0);
        let cancel = || observer.cancelled();
        let status = loop {
            let status = self.descend(tolerance)?;
            self.gradient.restore(&cancel)?;
            if matches!(status, Status::IterationLimit | Status::TimeLimit) {
                break status;
            }
            if self.doubt.allows(&self.gradient, tolerance)
                || self.doubt.spot_check(&mut self.gradient, tolerance, &cancel)?
            {
                break Status::Converged;
            }
            refreshes += 1;
            let is_spent = status == Status::Stalled || refreshes > MOST_REFRESHES;
            self.doubt.refresh(&mut self.gradient, tolerance, is_spent, &cancel)?;
            if self.doubt.allows(&self.gradient, tolerance) {
                break Status::Converged;
            } else if is_spent && self.gradient.precision == Precision::Double {
                break Status::Stalled;
            } else if is_spent {
                self.gradient.set_precision(Precision::Double);
                self.doubt.set_accuracy(self.gradient.gram.accuracy(Precision::Double));
                (self.objective, refreshes) = (self.gradient.objective(), 0);
            }
        };
        self.verdict(status, tolerance)
    }

    /// What a later descent may start from. All rows must be active.
    pub fn product(&self) -> Product {
        let Gradient { program, active, exact, .. } = &self.gradient;
        let (coefficients, doubt) = (self.gradient.coefficients(), self.doubt.worst());
        Product {
            rows: program.rows.clone(),
            coefficients,
            sums: active.sums.clone(),
            doubt,
            exact: exact.clone(),
        }
    }

    /// Takes rounds until the running sums say that the violation is low enough.
    fn descend(&mut self, tolerance: f64) -> Result<Status, Error> {
        let (mut least_violation, mut idle_rounds) = (f64::INFINITY, 0);
        loop {
            let mut extremes = self.gradient.active.extremes();
            let (mut violation, aim) = (Extremes::violation(&extremes), self.aim(tolerance));
            self.observer.progress(&Progress {
                iterations: self.iterations,
                violation,
                objective: self.objective,
            });
            if self.observer.cancelled() {
                return Err(Error::Cancelled);
            }
            if violation <= aim && !self.gradient.is_whole() {
                self.gradient.restore(&|| self.observer.cancelled())?;
                least_violation = f64::INFINITY;
                continue;
            }
            if let Some(status) = self.ending(violation, aim, idle_rounds) {
                return Ok(status);
            }
            if self.settings.shrinking && self.gradient.active.rows.len() >= LEAST_SHRUNK_ROWS {
                self.gradient.shrink(&extremes);
            }

            // A leap needs the rounds after it, so none is made near a stall or the limit.
            if idle_rounds == 0
                && self.iterations_left() > LEAP_ITERATIONS * self.gradient.free as u64
                && let Some(leap) = self.momentum.leap(&self.gradient, &extremes, self.objective)
            {
                self.leap(leap)?;
                extremes = self.gradient.active.extremes();
                violation = Extremes::violation(&extremes).max(aim);
            }
            let before = self.objective;
            let noise = self.round(&extremes, violation, aim)?;
            let is_single = self.gradient.precision == Precision::Single;
            if is_single && noise > PESSIMISM * violation {
                // The round followed a curvature that f32 cannot tell from none.
                return Ok(Status::Stalled);
            }
            let is_lost = !is_single && self.doubt.recent() > PESSIMISM * tolerance;
            let is_idle = violation >= least_violation
                && (is_lost || before - self.objective <= 1e-14 * before.abs());
            idle_rounds = if is_idle { idle_rounds + 1 } else { 0 };
            least_violation = least_violation.min(violation);
        }
    }

    /// The violation to stop at: below the tolerance by what may be in doubt, but not so low
    /// that rounding decides the steps.
    fn aim(&self, tolerance: f64) -> f64 {
        let doubt = self.doubt.recent();
        let sure = tolerance - 2.0 * doubt;
        // More rounds on stored entries are cheaper than any check in f64.
        let spares_check = sure >= 0.1 * tolerance && self.gradient.gram.is_double_costly();
        let least = if spares_check { 0.0 } else { 0.8 * tolerance };
        sure.clamp(least, 0.99 * tolerance).max(doubt / 64.0)
    }

    fn ending(&self, violation: f64, aim: f64, idle_rounds: usize) -> Option<Status> {
        let is_drowned = self.doubt.recent() > PESSIMISM * self.scale
            || !(violation + self.objective).is_finite();
        if is_drowned || idle_rounds >= MOST_IDLE_ROUNDS {
            Some(Status::Stalled)
        } else if violation <= aim {
            Some(Status::Converged)
        } else if self.iterations_left() == 0 {
            Some(Status::IterationLimit)
        } else {
            self.settings
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
                .then_some(Status::TimeLimit)
        }
    }

    fn iterations_left(&self) -> u64 {
        let default = (5000 * self.gradient.program.rows.len() as u64).max(20_000_000);
        self.settings.max_iterations.unwrap_or(default).saturating_sub(self.iterations)
    }

    /// Returns how far rounding may have misled the round.
    fn round(&mut self, extremes: &[Extremes], violation: f64, aim: f64) -> Result<f64, Error> {
        let cancel = || self.observer.cancelled();
        let iterations_left = self.iterations_left();
        let goal = self.pace.goal(
            &self.gradient,
            (violation, aim),
            iterations_left,
            self.islands.most_parts,
        );
        let chosen = self.working_set.choose(&self.gradient, extremes, goal.size * goal.parts);
        let parts = match goal.halves {
            true => halves::split(&self.gradient, chosen, self.iterations, &cancel)?,
            false => self.islands.deal(chosen, goal.parts, goal.largest_island()),
        };
        let round = Round::solve(&mut self.gradient, &parts, extremes, &goal, &cancel)?;
        let gain = match goal.halves {
            true => round.add_and_measure(&mut self.gradient, &cancel)?,
            false => self.gradient.add(round.changes(), &cancel).map(|()| round.gain)?,
        };
        self.pace.record(&self.gradient, &goal, &round, gain);
        if goal.is_slow(&round) && !goal.takes_all {
            self.momentum.moved += round.moved.len();
        }
        self.iterations += round.iterations;
        self.objective -= gain;
        Ok(self.doubt.record(&self.gradient, &round.moved))
    }

    fn leap(&mut self, leap: Solved) -> Result<(), Error> {
        let round = Round::apply(&mut self.gradient, &[leap]);
        self.objective -=
            round.add_and_measure(&mut self.gradient, &|| self.observer.cancelled())?;
        self.doubt.record(&self.gradient, &round.moved);
        Ok(())
    }

    /// Claims no more than f64 can tell, and refuses a point whose sums mean nothing.
    fn verdict(&self, status: Status, tolerance: f64) -> Result<Status, Error> {
        let Gradient { active, beta, gram, .. } = &self.gradient;
        let resolution = self.gradient.resolution();
        let status = if status == Status::Converged && resolution > PESSIMISM * tolerance {
            Status::Stalled
        } else {
            status
        };
        let is_finite =
            active.sums.iter().chain(beta).all(|value| value.is_finite()) && resolution.is_finite();
        if !is_finite || (status != Status::Converged && resolution > 0.1 * self.scale) {
            return Err(Error::KernelScale { largest: gram.accuracy(Precision::Double).largest });
        }
        Ok(status)
    }
}

/// f32, unless the problem is tiny or any of its magnitudes is near the ends of that type's range.
fn first_precision(gram: &dyn Gram, program: &Program, settings: &Settings) -> Precision {
    let accuracy = gram.accuracy(Precision::Single);
    let bound = program.variables.iter().map(|variable| variable.bound().abs()).fold(0.0, f64::max);
    let fits = [accuracy.largest, bound, settings.tolerance]
        .iter()
        .all(|size| (1e-12..1e12).contains(size));
    if fits && accuracy.is_useful() && program.rows.len() >= LEAST_SINGLE_ROWS {
        Precision::Single
    } else {
        Precision::Double
    }
}
