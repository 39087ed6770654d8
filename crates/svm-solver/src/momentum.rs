//! Leaps along the way that the last rounds have gone: Nesterov's momentum, with restarts.
//!
//! Where more variables are strongly coupled than a round can hold, as at a large C, rounds zigzag
//! down a narrow valley. A leap also climbs its walls, but SMO undoes that part quickly. There is
//! none until the objective is lower than before any earlier one, so the descent still converges.

use crate::active::Extremes;
use crate::gradient::Gradient;
use crate::part::{Part, Solved};

/// The share of the last sweep that a leap repeats, at most.
const MOST_SHARE: f64 = 0.8;

#[derive(Default)]
pub(crate) struct Momentum {
    /// The rows that slow rounds have moved. Once they outnumber the free ones, a *sweep* ends.
    pub moved: usize,
    /// β when the last sweep ended.
    earlier: Vec<f64>,
    /// The lowest objective that a sweep has ended with, and how many in a row have lowered it.
    record: Option<f64>,
    streak: u32,
}

impl Momentum {
    /// A leap of the free variables, if one is due.
    pub fn leap(
        &mut self,
        gradient: &Gradient<'_>,
        extremes: &[Extremes],
        objective: f64,
    ) -> Option<Solved> {
        let Gradient { program, active, beta, free, .. } = gradient;
        if self.moved <= *free {
            return None;
        }
        self.moved = 0;
        let earlier = std::mem::replace(&mut self.earlier, beta.clone());
        if self.record.is_some_and(|record| objective >= record) {
            self.streak = 0;
            return None;
        }
        let share = (f64::from(self.streak) / f64::from(self.streak + 3)).min(MOST_SHARE);
        (self.record, self.streak) = (Some(objective), self.streak + 1);
        if share == 0.0 {
            return None;
        }
        let variables = active.rows.iter().flat_map(|&row| program.variables_of(row));
        let free =
            Vec::from_iter(variables.filter(|&at| program.variables[at].is_free_at(beta[at])));
        Part::new(program, beta, active, &free, extremes)
            .push(|at| share * (beta[at] - earlier[at]))
    }
}
