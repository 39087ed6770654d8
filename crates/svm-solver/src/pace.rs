//! How large each round should be, and how far it should go.
//!
//! A larger working set needs fewer updates of all the sums, but its block costs by the square.
//! Only counts decide, never the clock, so that every run takes the same steps.

use crate::gradient::Gradient;
use crate::round::Round;

const SMALLEST: usize = 128;
/// The size for a large problem with few free variables.
const USUAL: usize = 512;
/// A block of this size still stays in a CPU's last cache.
const LARGEST: usize = 2048;
const MOST_PARTS: u64 = 8;
/// The share of its violation that a round leaves: later ones would undo finer work.
const LEFT: f64 = 0.2;

pub(crate) struct Goal {
    /// The most variables to take is the product of these.
    pub size: usize,
    pub parts: usize,
    /// Whether that is all the active ones.
    pub takes_all: bool,
    /// The violation now, and the one to reach among those variables.
    pub from: f64,
    pub to: f64,
    /// For each part.
    pub most_iterations: u64,
    pub newton_credit: f64,
}

impl Goal {
    /// The most variables to take from one island.
    pub fn largest_island(&self) -> usize {
        (2 * self.size).min(LARGEST)
    }

    /// Many iterations mean strongly coupled variables, which must be solved together.
    pub fn is_slow(&self, round: &Round) -> bool {
        round.iterations > 4 * (self.size * self.parts) as u64
    }
}

#[derive(Default)]
pub(crate) struct Pace {
    /// The cycles that Newton steps may spend.
    newton_credit: f64,
    /// The kernel entries that the rounds have used.
    entries: usize,
    /// The rows that the last round moved.
    moved: Option<usize>,
    least_size: usize,
}

impl Pace {
    pub fn goal(
        &self,
        gradient: &Gradient<'_>,
        (violation, aim): (f64, f64),
        most_iterations: u64,
        most_parts: usize,
    ) -> Goal {
        let variables = gradient.active.rows.len() * gradient.program.sides;
        let cost = gradient.costs().block;
        // Members that stay where they are only make the block dearer.
        let useful = (2 * gradient.free).min(self.moved.map_or(LARGEST, |moved| 5 * moved / 2));
        let for_free = useful.min(variables / (4 * cost)).min(LARGEST);
        let size = (variables / (8 * cost))
            .clamp(SMALLEST, USUAL)
            .max(for_free)
            .max(self.least_size)
            .next_multiple_of(64);
        // A start with many free variables will move most of a small problem.
        let is_warm =
            self.moved.is_none() && variables <= (4 * gradient.free / cost).min(LARGEST / 2);
        // One block of all variables ends the rounds, and is cheap beside the work already done.
        let takes_all = variables <= LARGEST
            && (variables <= 2 * size || is_warm || self.entries >= 4 * variables * variables);
        let (from, newton_credit) = (violation, self.newton_credit);
        if takes_all {
            let (size, to) = (variables, 0.9 * aim);
            return Goal { size, parts: 1, takes_all, from, to, most_iterations, newton_credit };
        }
        // Parts may separate all violating pairs, so a round that moves little ends the splitting.
        let busy = 8 * self.moved.unwrap_or(0) / size;
        let most_parts = (most_parts as u64).min(most_iterations).min(MOST_PARTS) as usize;
        let parts = (most_parts.min(busy).min(variables / (4 * size)) / 2 * 2).max(1);
        let (to, most_iterations) =
            ((LEFT * violation).max(0.5 * aim), most_iterations / parts as u64);
        Goal { size, parts, takes_all, from, to, most_iterations, newton_credit }
    }

    pub fn record(&mut self, gradient: &Gradient<'_>, goal: &Goal, round: &Round) {
        let (moved, size) = (round.moved.len(), goal.size * goal.parts);
        (self.moved, self.newton_credit) = (Some(moved), round.credit);
        self.entries += moved * gradient.active.rows.len() + size * goal.size;
        if goal.is_slow(round) {
            self.least_size = (2 * goal.size).min(LARGEST / 2).max(self.least_size);
        }
    }
}
