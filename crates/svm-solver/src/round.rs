//! One round: solve a working set's subproblem, and find what that changed.

use std::ops::Range;

use svm_gram::simd::Real;
use svm_gram::{Block, Cancel};

use crate::Error;
use crate::active::Extremes;
use crate::gradient::Gradient;
use crate::smo::{Member, Subproblem};

/// SMO counts as crawling after this many iterations a member.
const PATIENCE: u64 = 16;

/// A working set, laid out for the subproblem: group after group, each padded to whole lines.
pub(crate) struct Round {
    /// Per member, its variable, unless it is padding, and its row's place among the active.
    variables: Vec<Option<usize>>,
    places: Vec<usize>,
    members: Vec<Member>,
    groups: Vec<Range<usize>>,
}

/// How far a round should go.
pub(crate) struct Goal {
    pub from: f64,
    pub to: f64,
    pub most_iterations: u64,
}

pub(crate) struct Outcome {
    pub iterations: u64,
    /// How much the objective fell.
    pub gain: f64,
    /// (row, its coefficient before) for each row that moved, in order.
    pub moved: Vec<(usize, f64)>,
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
                    (program.variables[index], active.place_of(index / program.sides));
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

        let changed = || (0..members.len()).filter(|&at| members[at].beta != self.members[at].beta);
        let mut moved: Vec<_> = changed()
            .map(|at| gradient.active.rows[self.places[at]])
            .map(|row| (row, gradient.coefficient(row)))
            .collect();
        moved.sort_unstable_by_key(|entry| entry.0);
        moved.dedup_by_key(|entry| entry.0);
        let mut gain = 0.0;
        for (at, index) in changed().filter_map(|at| Some((at, self.variables[at]?))) {
            let (old, new) = (self.members[at], members[at]);
            gain += (new.beta - old.beta) * (old.slope + new.slope) / 2.0;
            gradient.beta[index] = new.beta;
            gradient.active.update(gradient.program, &gradient.beta, self.places[at]);
        }
        Ok(Outcome { iterations, gain, moved })
    }
}

fn descend<T: Real>(
    mut subproblem: Subproblem<'_, T>,
    goal: &Goal,
    credit: &mut f64,
    cancel: Cancel<'_>,
) -> u64 {
    let len = subproblem.members.len() as u64;
    let mut iterations = 0;
    for _ in 0..crate::descent::knob("BOUTS", 8.0) as usize {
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
