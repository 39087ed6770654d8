//! The outer loop: rounds until the tolerance seems met, then f64 until it surely is.

use std::time::Instant;

use svm_gram::{Gram, Precision};

use crate::active::Extremes;
use crate::doubt::Doubt;
use crate::gradient::Gradient;
use crate::program::Program;
use crate::round::{Goal, Round};
use crate::working_set::WorkingSet;
use crate::{Error, Observer, Progress, Settings, Status};

pub fn knob(name: &str, default: f64) -> f64 {
    static K: std::sync::OnceLock<Vec<(String, f64)>> = std::sync::OnceLock::new();
    K.get_or_init(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    })
    .iter()
    .find(|e| e.0 == name)
    .map_or(default, |e| e.1)
}

/// Problems with fewer rows gain nothing from f32.
const LEAST_SINGLE_ROWS: usize = 64;
/// Refreshes in one precision before it counts as not enough.
const MOST_REFRESHES: usize = 6;
/// Rounds without a lower objective or violation before that counts as a stall.
const MOST_IDLE_ROUNDS: usize = 50;

pub(crate) struct Descent<'a> {
    pub gradient: Gradient<'a>,
    pub iterations: u64,
    settings: &'a Settings,
    observer: &'a dyn Observer,
    doubt: Doubt,
    working_set: WorkingSet,
    /// The size of slopes that matter: the range of the targets, or the worst violation seen.
    scale: f64,
    objective: f64,
    newton_credit: f64,
    rounds: usize,
}

impl<'a> Descent<'a> {
    /// Starts from a feasible `beta`.
    pub fn new(
        gram: &'a dyn Gram,
        program: &'a Program,
        beta: Vec<f64>,
        settings: &'a Settings,
        observer: &'a dyn Observer,
    ) -> Result<Self, Error> {
        let precision = first_precision(gram, program, settings);
        let gradient = Gradient::new(gram, program, beta, precision, &|| observer.cancelled())?;
        let mut doubt = Doubt::new(gram.accuracy(precision), program.rows.len());
        gradient
            .coefficients()
            .into_iter()
            .enumerate()
            .for_each(|(row, beta)| doubt.moved(row, 0.0, beta));
        let targets = || program.variables.iter().map(|variable| variable.target);
        let scale =
            targets().fold(f64::NEG_INFINITY, f64::max) - targets().fold(f64::INFINITY, f64::min);
        doubt.reached(gradient.active.sums.iter().fold(scale, |most, sum| sum.abs().max(most)));
        let (objective, working_set) = (gradient.objective(), WorkingSet::default());
        Ok(Self {
            gradient,
            iterations: 0,
            settings,
            observer,
            doubt,
            working_set,
            scale,
            objective,
            newton_credit: 0.0,
            rounds: 0,
        })
    }

    /// Goes on until the violation is surely within `tolerance`, or says why not. All rows are
    /// active afterwards.
    pub fn run(&mut self, tolerance: f64) -> Result<Status, Error> {
        let mut refreshes = 0;
        loop {
            let status = self.descend(tolerance)?;
            self.gradient.restore(&|| self.observer.cancelled())?;
            if matches!(status, Status::IterationLimit | Status::TimeLimit) {
                return self.checked(status);
            }
            if self.surely_meets(tolerance) {
                return self.checked(Status::Converged);
            }
            refreshes += 1;
            let is_spent = status == Status::Stalled || refreshes > MOST_REFRESHES;
            let is_promoted = is_spent && self.gradient.precision == Precision::Single;
            self.refresh(tolerance, is_spent)?;
            if self.surely_meets(tolerance) {
                return self.checked(Status::Converged);
            } else if is_promoted {
                self.gradient.set_precision(Precision::Double);
                self.doubt.set_accuracy(self.gradient.gram.accuracy(Precision::Double));
                refreshes = 0;
            } else if is_spent {
                return self.checked(Status::Stalled);
            }
        }
    }

    /// The doubt that even f64 leaves in a sum.
    pub fn resolution(&self) -> f64 {
        Doubt::of_fresh_sum(
            self.gradient.gram.accuracy(Precision::Double),
            &self.gradient.coefficients(),
        )
    }

    /// Takes rounds until the running sums say that the violation is low enough.
    fn descend(&mut self, tolerance: f64) -> Result<Status, Error> {
        let (mut least_violation, mut idle_rounds) = (f64::INFINITY, 0);
        let mut has_looked_back = false;
        loop {
            let extremes = self.gradient.active.extremes();
            let (violation, aim) = (Extremes::violation(&extremes), self.aim(tolerance));
            self.scale = self.scale.max(violation);
            self.observer.progress(&Progress {
                iterations: self.iterations,
                violation,
                objective: self.objective,
            });
            if self.observer.cancelled() {
                return Err(Error::Cancelled);
            }
            // One early look at the shelved rows saves polishing a solution that they would upset.
            if !self.gradient.is_whole()
                && violation <= if has_looked_back { aim } else { knob("BACK", 10.0) * aim }
            {
                if knob("TRACE", 0.0) > 0.0 {
                    eprintln!("restore");
                }
                self.gradient.restore(&|| self.observer.cancelled())?;
                (has_looked_back, least_violation) = (true, f64::INFINITY);
                continue;
            }
            if let Some(status) = self.ending(violation, aim, idle_rounds) {
                return Ok(status);
            }
            if self.settings.shrinking
                && self.gradient.active.rows.len() > knob("SMIN", 512.0) as usize
            {
                self.gradient.shrink(&extremes, knob("SLACK", 0.0) * violation);
            }
            let before = self.objective;
            self.round(&extremes, violation, aim)?;
            let is_idle =
                violation >= least_violation && before - self.objective <= 1e-14 * before.abs();
            idle_rounds = if is_idle { idle_rounds + 1 } else { 0 };
            least_violation = least_violation.min(violation);
        }
    }

    /// The violation to stop at: below the tolerance by what may be in doubt, but not so low
    /// that rounding decides the steps.
    fn aim(&self, tolerance: f64) -> f64 {
        let doubt = self.doubt.recent();
        (tolerance - 2.0 * doubt)
            .clamp(0.8 * tolerance, 0.99 * tolerance)
            .max(doubt / knob("EARLY", 64.0))
    }

    fn ending(&self, violation: f64, aim: f64, idle_rounds: usize) -> Option<Status> {
        let is_drowned = self.doubt.recent() > knob("DROWN", 4.0) * self.scale
            || !violation.is_finite()
            || !self.objective.is_finite();
        if violation <= aim {
            Some(Status::Converged)
        } else if self.iterations_left() == 0 {
            Some(Status::IterationLimit)
        } else if self.settings.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Some(Status::TimeLimit)
        } else {
            (is_drowned || idle_rounds >= MOST_IDLE_ROUNDS).then_some(Status::Stalled)
        }
    }

    fn iterations_left(&self) -> u64 {
        let default = (5000 * self.gradient.program.rows.len() as u64).max(20_000_000);
        self.settings.max_iterations.unwrap_or(default).saturating_sub(self.iterations)
    }

    fn round(&mut self, extremes: &[Extremes], violation: f64, aim: f64) -> Result<(), Error> {
        let variables = self.gradient.active.rows.len() * self.gradient.program.sides;
        let size = self.working_set_size(variables);
        let to = if variables <= size {
            0.9 * aim
        } else {
            (knob("INNER", 0.1) * violation).max(knob("INAIM", 0.5) * aim)
        };
        let goal = Goal { from: violation, to, most_iterations: self.iterations_left() };
        let chosen = self.working_set.choose(&self.gradient, extremes, size);
        let chosen_len = chosen.len();
        let cancel = || self.observer.cancelled();
        let outcome = Round::new(&self.gradient, chosen, extremes).solve(
            &mut self.gradient,
            &goal,
            &mut self.newton_credit,
            &cancel,
        )?;
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!(
                "round {} active {} q {chosen_len} viol {violation:.2e} iters {} moved {} doubt {:.1e} {:?} obj {}",
                self.rounds,
                self.gradient.active.rows.len(),
                outcome.iterations,
                outcome.moved.len(),
                self.doubt.recent(),
                self.gradient.precision,
                self.objective
            );
        }
        let mut changes = Vec::with_capacity(outcome.moved.len());
        for (row, old) in outcome.moved {
            let new = self.gradient.coefficient(row);
            self.doubt.moved(row, old, new);
            changes.push((row, new - old));
        }
        self.gradient.add(changes.into_iter(), &cancel)?;
        self.iterations += outcome.iterations;
        self.objective -= outcome.gain;
        self.rounds += 1;
        Ok(())
    }

    fn working_set_size(&self, variables: usize) -> usize {
        let size = (variables as f64 / knob("QDIV", 16.0))
            .clamp(knob("QMIN", 128.0), knob("QMAX", 512.0)) as usize;
        let size = (size << (self.rounds / knob("GROW", 400.0) as usize).min(4))
            .min(knob("QTOP", 1024.0) as usize)
            .next_multiple_of(64);
        if variables <= 2 * size { 2 * size } else { size }
    }

    fn surely_meets(&self, tolerance: f64) -> bool {
        self.gradient.worst_violation(&self.doubt.of_rows().collect::<Vec<_>>()) <= tolerance
    }

    /// Recomputes in f64 the sums of all rows, or of those whose doubt could hide a violation.
    fn refresh(&mut self, tolerance: f64, all: bool) -> Result<(), Error> {
        let (active, extremes) = (&self.gradient.active, self.gradient.active.extremes());
        let matters = |&(row, doubt): &(usize, f64)| {
            all || active.may_violate(row, &extremes, 1.5 * doubt + tolerance)
        };
        let rows: Vec<usize> =
            self.doubt.of_rows().enumerate().filter(matters).map(|entry| entry.0).collect();
        let correction = self.gradient.refresh(&rows, &|| self.observer.cancelled())?;
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!(
                "refresh {} rows, doubt {:.1e} correction {correction:.1e}",
                rows.len(),
                self.doubt.recent()
            );
        }
        // An independent check is in f64 too, so its rounding is allowed for only up to a point.
        let left = self.resolution().min(tolerance / 16.0);
        self.doubt.refreshed(&rows, left, correction, self.gradient.coefficients());
        Ok(())
    }

    /// Refuses a point whose sums mean nothing.
    fn checked(&self, status: Status) -> Result<Status, Error> {
        let is_finite = self
            .gradient
            .active
            .sums
            .iter()
            .chain(&self.gradient.beta)
            .all(|value| value.is_finite());
        if !is_finite || (status != Status::Converged && self.resolution() > 0.1 * self.scale) {
            return Err(Error::KernelScale {
                largest: self.gradient.gram.accuracy(Precision::Double).largest,
            });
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
    let is_enough = fits && accuracy.error <= 1e-3 * accuracy.largest;
    if is_enough && program.rows.len() >= LEAST_SINGLE_ROWS {
        Precision::Single
    } else {
        Precision::Double
    }
}
