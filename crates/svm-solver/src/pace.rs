//! How large each round should be, and how far it should go.
//!
//! A larger working set needs fewer updates of all the sums, but its block costs by the square.
//! Only counts decide, never the clock, so that every run takes the same steps.

use crate::gradient::Gradient;

const SMALLEST: usize = 128;
/// The size for a large problem with few free variables.
const USUAL: usize = 512;
/// A block of this size still stays in a CPU's last cache.
const LARGEST: usize = 2048;

pub(crate) struct Goal {
    /// The most variables to take.
    pub size: usize,
    /// The violation now, and the one to reach among those variables.
    pub from: f64,
    pub to: f64,
    pub most_iterations: u64,
}

#[derive(Default)]
pub(crate) struct Pace {
    /// The cycles that Newton steps may spend.
    pub newton_credit: f64,
    /// The kernel entries that the rounds have used.
    entries: usize,
    /// The rows that the last round moved.
    moved: Option<usize>,
    least_size: usize,
    worst_violation: f64,
}

impl Pace {
    pub fn goal(
        &self,
        gradient: &Gradient<'_>,
        violation: f64,
        aim: f64,
        most_iterations: u64,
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
        if takes_all {
            return Goal { size: variables, from: violation, to: 0.9 * aim, most_iterations };
        }
        // Early rounds are mostly undone by later ones, so they are kept rough.
        let share = if violation > 0.2 * self.worst_violation { 0.4 } else { 0.1 };
        Goal { size, from: violation, to: (share * violation).max(0.5 * aim), most_iterations }
    }

    pub fn record(&mut self, gradient: &Gradient<'_>, goal: &Goal, moved: usize, iterations: u64) {
        self.moved = Some(moved);
        self.entries += moved * gradient.active.rows.len() + goal.size * goal.size;
        self.worst_violation = self.worst_violation.max(goal.from);
        // Many iterations mean strongly coupled variables, which must be solved together.
        if iterations > 4 * goal.size as u64 {
            self.least_size = (2 * goal.size).min(LARGEST / 2).max(self.least_size);
        }
    }
}
