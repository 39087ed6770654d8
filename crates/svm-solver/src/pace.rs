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
/// Halves go further, since neither sees the violation between them.
const LEFT_IN_HALVES: f64 = 0.08;
/// A smaller working set loses more by being halved than it saves.
const LEAST_HALVED: usize = 1400;

pub(crate) struct Goal {
    /// The most variables to take is the product of these.
    pub size: usize,
    pub parts: usize,
    /// Whether that is all the active ones.
    pub takes_all: bool,
    /// Whether the one part is to be solved in [halves](crate::halves).
    pub halves: bool,
    /// The violation now, and the one to reach among those variables.
    pub from: f64,
    pub to: f64,
    /// For each part, or half.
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
    /// Whether the last round spent about as long on its block and SMO as on the sums.
    is_heavy: bool,
    /// Whether two halves have ever undone nearly all of each other's gain.
    halves_clash: bool,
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
        let whole = Goal {
            size: variables,
            parts: 1,
            takes_all,
            halves: false,
            from: violation,
            to: 0.9 * aim,
            most_iterations,
            newton_credit: self.newton_credit,
        };
        if takes_all {
            return whole;
        }
        // Parts may separate all violating pairs, so a round that moves little ends the splitting.
        let busy = 8 * self.moved.unwrap_or(0) / size;
        let most_parts = (most_parts as u64).min(most_iterations).min(MOST_PARTS) as usize;
        let parts = (most_parts.min(busy).min(variables / (4 * size)) / 2 * 2).max(1);
        let may_halve = parts == 1 && cost == 1 && most_iterations > 1 && !self.halves_clash;
        let halves = may_halve && self.is_heavy && size >= LEAST_HALVED;
        let (left, solves) = if halves { (LEFT_IN_HALVES, 2) } else { (LEFT, parts as u64) };
        let to = (left * violation).max(0.5 * aim);
        Goal { size, parts, halves, to, most_iterations: most_iterations / solves, ..whole }
    }

    /// `gain` is how much the objective fell.
    pub fn record(&mut self, gradient: &Gradient<'_>, goal: &Goal, round: &Round, gain: f64) {
        let (moved, size) = (round.moved.len(), goal.size * goal.parts);
        (self.moved, self.newton_credit) = (Some(moved), round.credit);
        // Halves count as the whole that they stand for, or every other round would seem light.
        let (summed, block) = (moved * gradient.active.rows.len(), size * goal.size);
        self.entries += summed + block;
        self.is_heavy = 3 * (block + round.iterations as usize * goal.size) >= 2 * summed;
        self.halves_clash |= goal.halves && gain < 0.1 * round.gain;
        if goal.is_slow(round) {
            self.least_size = (2 * goal.size).min(LARGEST / 2).max(self.least_size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::round::Move;
    use crate::testing::on_a_line;

    /// A round that promises a gain of 1.
    fn round(iterations: u64) -> Round {
        let moved = Vec::from_iter((0..1000).map(|row| Move { row, old: 0.0, new: 0.5 }));
        Round { iterations, gain: 1.0, linear_gain: 2.0, moved, credit: 0.0 }
    }

    #[test]
    fn heavy_rounds_are_halved_until_the_halves_clash() {
        on_a_line(12_000, |gradient| {
            let mut pace = Pace::default();
            let mut is_halved_after = |iterations, gain| {
                let goal = |pace: &Pace| pace.goal(gradient, (1.0, 1e-3), 1_000_000, 1);
                pace.record(gradient, &goal(&pace), &round(iterations), gain);
                goal(&pace).halves
            };
            assert!(!is_halved_after(100, 1.0));
            assert!(is_halved_after(5000, 1.0));
            assert!(is_halved_after(5000, 0.5));
            assert!(!is_halved_after(5000, -0.5));
            assert!(!is_halved_after(5000, 1.0));
        });
    }
}
