//! One round: solve the parts of a working set, and find what that changed.

use rayon::prelude::*;
use svm_gram::{Cancel, Usage};

use crate::Error;
use crate::active::{Active, Extremes};
use crate::gradient::Gradient;
use crate::pace::Goal;
use crate::part::{Change, Part, Solved};

pub(crate) struct Round {
    pub iterations: u64,
    /// How much the objective fell, if the parts did not affect each other.
    pub gain: f64,
    /// How much it would have, without curvature.
    pub linear_gain: f64,
    /// In order of rows.
    pub moved: Vec<Move>,
    /// What is left for Newton steps.
    pub credit: f64,
}

/// A change of one row's coefficient.
pub(crate) struct Move {
    pub row: usize,
    pub old: f64,
    pub new: f64,
}

impl Round {
    /// Solves and [applies](Self::apply) the parts, each as if the others stood still.
    pub fn solve(
        gradient: &mut Gradient<'_>,
        parts: &[Vec<usize>],
        extremes: &[Extremes],
        goal: &Goal,
        cancel: Cancel<'_>,
    ) -> Result<Self, Error> {
        let Gradient { gram, program, ref beta, ref active, precision, .. } = *gradient;
        let part_of = |variables| Part::new(program, beta, active, variables, extremes);
        let credit = goal.newton_credit / parts.len() as f64;
        let solved = if let [whole] = parts {
            let part = part_of(whole);
            vec![part.solve(gradient.block(&part.places)?, goal, credit, cancel)]
        } else {
            let solve = |part: Part| {
                let rows =
                    Vec::from_iter(part.places.iter().map(|&at| program.rows[active.rows[at]]));
                let mut view = gram.view(&rows, precision, Usage::Once);
                Ok(part.solve(view.block(&Vec::from_iter(0..rows.len()))?, goal, credit, cancel))
            };
            parts.par_iter().map(|part| solve(part_of(part))).collect::<Result<_, Error>>()?
        };
        Ok(Self::apply(gradient, &solved))
    }

    /// Each row that moved, and by how much.
    pub fn changes(&self) -> impl Iterator<Item = (usize, f64)> {
        self.moved.iter().map(|moved| (moved.row, moved.new - moved.old))
    }

    /// Brings the sums up to date, and finds from them how much the objective truly fell.
    pub fn add_and_measure(
        &self,
        gradient: &mut Gradient<'_>,
        cancel: Cancel<'_>,
    ) -> Result<f64, Error> {
        let weighted_sums = |active: &Active| -> f64 {
            let term = |(row, change)| Some(change * active.sums[active.place_of(row)?]);
            self.changes().filter_map(term).sum()
        };
        let before = weighted_sums(&gradient.active);
        gradient.add(self.changes(), cancel)?;
        Ok(self.linear_gain - (weighted_sums(&gradient.active) - before) / 2.0)
    }

    /// Moves the gradient's coefficients, but leaves its sums to the caller.
    pub fn apply(gradient: &mut Gradient<'_>, solved: &[Solved]) -> Self {
        let changes = || solved.iter().flat_map(|part| &part.changes);
        let mut rows = Vec::with_capacity(solved.iter().map(|part| part.changes.len()).sum());
        rows.extend(changes().map(|change| gradient.active.rows[change.place]));
        rows.sort();
        rows.dedup();
        let before: Vec<f64> = rows.iter().map(|&row| gradient.coefficient(row)).collect();
        let (mut gain, mut linear_gain) = (0.0, 0.0);
        for &Change { variable, place, old, new } in changes() {
            gain += (new.beta - old.beta) * (old.slope + new.slope) / 2.0;
            linear_gain += (new.beta - old.beta) * old.slope;
            gradient.beta[variable] = new.beta;
            gradient.free = gradient.free + usize::from(new.is_free()) - usize::from(old.is_free());
            gradient.active.update(gradient.program, &gradient.beta, place);
        }
        let moved = rows.into_iter().zip(before).map(|(row, old)| Move {
            row,
            old,
            new: gradient.coefficient(row),
        });
        Self {
            iterations: solved.iter().map(|part| part.iterations).sum(),
            gain,
            linear_gain,
            moved: moved.collect(),
            credit: solved.iter().map(|part| part.credit).sum(),
        }
    }
}
