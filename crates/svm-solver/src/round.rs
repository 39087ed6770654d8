//! One round: solve a working set's subproblem, and find what that changed.

use std::ops::Range;

use svm_gram::simd::Real;
use svm_gram::{Block, Cancel};

use crate::Error;
use crate::active::Extremes;
use crate::gradient::Gradient;
use crate::pace::Goal;
use crate::smo::{Member, Subproblem};

/// SMO counts as crawling after this many iterations a member.
const PATIENCE: u64 = 16;
/// A round ends after this many bouts, so that the observer and the deadline get their turn.
const BOUTS: usize = 8;

/// A working set, laid out for the subproblem: group after group, each padded to whole lines.
pub(crate) struct Round {
    /// Per member, its variable, unless it is padding, and its row's place among the active.
    variables: Vec<Option<usize>>,
    places: Vec<usize>,
    members: Vec<Member>,
    groups: Vec<Range<usize>>,
}

pub(crate) struct Outcome {
    pub iterations: u64,
    /// How much the objective fell.
    pub gain: f64,
    /// In order of rows.
    pub moved: Vec<Move>,
}

/// A change of one row's coefficient.
pub(crate) struct Move {
    pub row: usize,
    pub old: f64,
    pub new: f64,
}

impl Round {
    pub fn new(gradient: &Gradient<'_>, chosen: &[usize], extremes: &[Extremes]) -> Self {
        let Gradient { program, active, beta, .. } = gradient;
        let mut chosen = chosen.to_vec();
        chosen.sort_unstable();
        let mut round = Self {
            variables: Vec::new(),
            places: Vec::new(),
            members: Vec::new(),
            groups: Vec::new(),
        };
        for (group, extremes) in extremes.iter().enumerate() {
            let (start, level) = (round.members.len(), extremes.middle());
            for &index in chosen.iter().filter(|&&index| program.variables[index].group == group) {
                let (variable, place) =
                    (program.variables[index], active.place_of(program.row_of(index)));
                let place = place.expect("a working set holds only active rows");
                let slope = variable.target - active.sums[place] - level;
                round.members.push(Member {
                    beta: beta[index],
                    low: variable.low,
                    high: variable.high,
                    slope,
                });
                round.variables.push(Some(index));
                round.places.push(place);
            }
            let end = round.members.len().next_multiple_of(f32::LANES);
            round.members.resize(end, Member::default());
            round.variables.resize(end, None);
            round.places.resize(end, round.places.last().copied().unwrap_or(0));
            round.groups.push(start..end);
        }
        round
    }

    /// Moves the gradient's coefficients, but leaves its sums to the caller. `credit` is for Newton steps.
    pub fn solve(
        self,
        gradient: &mut Gradient<'_>,
        goal: &Goal,
        credit: &mut f64,
        cancel: Cancel<'_>,
    ) -> Result<Outcome, Error> {
        let (mut members, groups) = (self.members.clone(), &self.groups[..]);
        let iterations = match gradient.block(&self.places)? {
            Block::Single(block) => {
                descend(Subproblem { block, members: &mut members, groups }, goal, credit, cancel)
            }
            Block::Double(block) => {
                descend(Subproblem { block, members: &mut members, groups }, goal, credit, cancel)
            }
        };

        let changed: Vec<usize> =
            (0..members.len()).filter(|&at| members[at].beta != self.members[at].beta).collect();
        let mut rows: Vec<usize> =
            changed.iter().map(|&at| gradient.active.rows[self.places[at]]).collect();
        rows.sort();
        rows.dedup();
        let before: Vec<f64> = rows.iter().map(|&row| gradient.coefficient(row)).collect();
        let mut gain = 0.0;
        for (at, index) in changed.into_iter().filter_map(|at| Some((at, self.variables[at]?))) {
            let (old, new) = (self.members[at], members[at]);
            gain += (new.beta - old.beta) * (old.slope + new.slope) / 2.0;
            gradient.beta[index] = new.beta;
            gradient.free = gradient.free + usize::from(new.is_free()) - usize::from(old.is_free());
            gradient.active.update(gradient.program, &gradient.beta, self.places[at]);
        }
        let moved = rows.into_iter().zip(before).map(|(row, old)| Move {
            row,
            old,
            new: gradient.coefficient(row),
        });
        Ok(Outcome { iterations, gain, moved: moved.collect() })
    }
}

/// SMO in bouts, with Newton steps after each one that ends unfinished.
fn descend<T: Real>(
    mut subproblem: Subproblem<'_, T>,
    goal: &Goal,
    credit: &mut f64,
    cancel: Cancel<'_>,
) -> u64 {
    let len = subproblem.members.len() as u64;
    let mut iterations = 0;
    for _ in 0..BOUTS {
        let limit = (PATIENCE * len).min(goal.most_iterations - iterations);
        let taken = subproblem.smo(goal.from, goal.to, limit);
        iterations += taken;
        *credit += (taken * (len / T::LANES as u64 * 6 + 150)) as f64;
        if taken < PATIENCE * len {
            break;
        }
        subproblem.newton(credit, cancel);
    }
    iterations
}
