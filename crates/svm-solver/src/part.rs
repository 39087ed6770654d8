//! Some variables, solved together while all others stay where they are.

use std::ops::Range;

use svm_gram::simd::Real;
use svm_gram::{Block, Cancel};

use crate::active::{Active, Extremes};
use crate::pace::Goal;
use crate::program::Program;
use crate::smo::{Member, Subproblem};

/// SMO counts as crawling after this many iterations a member.
const PATIENCE: u64 = 16;
/// A round ends after this many bouts, so that the observer and the deadline get their turn.
const BOUTS: usize = 8;

/// Laid out for the subproblem: group after group, each padded to whole lines.
pub(crate) struct Part {
    /// Per member, its row's place among the active, and its variable, unless it is padding.
    pub places: Vec<usize>,
    variables: Vec<Option<usize>>,
    members: Vec<Member>,
    groups: Vec<Range<usize>>,
}

pub(crate) struct Solved {
    pub iterations: u64,
    pub changes: Vec<Change>,
    /// What is left for Newton steps.
    pub credit: f64,
}

pub(crate) struct Change {
    pub variable: usize,
    pub place: usize,
    pub old: Member,
    pub new: Member,
}

impl Part {
    pub fn new(
        program: &Program,
        beta: &[f64],
        active: &Active,
        chosen: &[usize],
        extremes: &[Extremes],
    ) -> Self {
        let mut chosen = chosen.to_vec();
        chosen.sort_unstable();
        let most = chosen.len() + extremes.len() * f32::LANES;
        let mut part = Self {
            variables: Vec::with_capacity(most),
            places: Vec::with_capacity(most),
            members: Vec::with_capacity(most),
            groups: Vec::new(),
        };
        for (group, extremes) in extremes.iter().enumerate() {
            let (start, level) = (part.members.len(), extremes.middle());
            for &index in chosen.iter().filter(|&&index| program.variables[index].group == group) {
                let (variable, place) =
                    (program.variables[index], active.place_of(program.row_of(index)));
                let place = place.expect("a working set holds only active rows");
                let slope = variable.target - active.sums[place] - level;
                part.members.push(Member {
                    beta: beta[index],
                    low: variable.low,
                    high: variable.high,
                    slope,
                });
                part.variables.push(Some(index));
                part.places.push(place);
            }
            let end = part.members.len().next_multiple_of(f32::LANES);
            part.members.resize(end, Member::default());
            part.variables.resize(end, None);
            part.places.resize(end, part.places.last().copied().unwrap_or(0));
            part.groups.push(start..end);
        }
        part
    }

    /// `block` is that of the places. `credit` is for Newton steps.
    pub fn solve(
        &self,
        block: Block<'_>,
        goal: &Goal,
        mut credit: f64,
        cancel: Cancel<'_>,
    ) -> Solved {
        let (mut members, groups) = (self.members.clone(), &self.groups[..]);
        let iterations = match block {
            Block::Single(block) => descend(
                Subproblem { block, members: &mut members, groups },
                goal,
                &mut credit,
                cancel,
            ),
            Block::Double(block) => descend(
                Subproblem { block, members: &mut members, groups },
                goal,
                &mut credit,
                cancel,
            ),
        };
        Solved { iterations, changes: self.changes(&members), credit }
    }

    /// Moves each variable by about its `step`, as far as the bounds and the groups' sums allow.
    /// The slopes stay as they were.
    pub fn push(&self, step: impl Fn(usize) -> f64) -> Option<Solved> {
        let mut members = self.members.clone();
        for (member, variable) in members.iter_mut().zip(&self.variables) {
            member.shift(variable.map_or(0.0, &step));
        }
        for group in &self.groups {
            let (old, new) = (&self.members[group.clone()], &mut members[group.clone()]);
            let free =
                |members: &[Member]| members.iter().filter(|member| member.is_free()).count();
            // The free ones give back what the sum has gained, until no bound stops one of them.
            loop {
                let excess: f64 = old.iter().zip(&*new).map(|(old, new)| new.beta - old.beta).sum();
                let count = free(new);
                if count == 0 && excess != 0.0 {
                    return None;
                }
                let givers = new.iter_mut().filter(|member| member.is_free());
                givers.for_each(|member| member.shift(-excess / count as f64));
                if free(new) == count {
                    break;
                }
            }
        }
        Some(Solved { iterations: 0, changes: self.changes(&members), credit: 0.0 })
    }

    fn changes(&self, members: &[Member]) -> Vec<Change> {
        let mut changes = Vec::with_capacity(members.len());
        for (at, (&old, &new)) in self.members.iter().zip(members).enumerate() {
            if let Some(variable) = self.variables[at].filter(|_| new.beta != old.beta) {
                changes.push(Change { variable, place: self.places[at], old, new });
            }
        }
        changes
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
