//! Choosing the variables of a round: recent free ones, and the worst violators.

use crate::active::Extremes;
use crate::gradient::Gradient;

#[derive(Default)]
pub(crate) struct WorkingSet {
    /// Variables, newest first.
    members: Vec<usize>,
    is_member: Vec<bool>,
}

impl WorkingSet {
    /// At most `size` variables, or all the active ones if they are no more.
    pub fn choose(
        &mut self,
        gradient: &Gradient<'_>,
        extremes: &[Extremes],
        size: usize,
    ) -> &[usize] {
        let Gradient { program, active, beta, .. } = gradient;
        self.is_member.resize(beta.len(), false);
        self.members.iter().for_each(|&index| self.is_member[index] = false);
        if active.rows.len() * program.sides <= size {
            self.members = active.rows.iter().flat_map(|&row| program.variables_of(row)).collect();
            return &self.members;
        }

        // Without these, two rounds can undo each other's work for a long time.
        let mut kept = std::mem::take(&mut self.members);
        kept.retain(|&index| {
            program.variables[index].is_free_at(beta[index])
                && active.place_of(index / program.sides).is_some()
        });
        kept.truncate((size as f64 * crate::descent::knob("KEEP", 0.5)) as usize);
        kept.iter().for_each(|&index| self.is_member[index] = true);

        let wanted = size - kept.len();
        let each = (size / extremes.len()).min(2 * wanted);
        let mut queues = Vec::new();
        for (group, (targets, extremes)) in active.targets.iter().zip(extremes).enumerate() {
            for (direction, targets, floor) in [
                (1.0, &targets.rising, extremes.lowest),
                (-1.0, &targets.falling, -extremes.highest),
            ] {
                let pulls = targets
                    .iter()
                    .zip(&active.sums)
                    .map(|(target, sum)| direction * (target - sum));
                let variable_at = move |place: usize| {
                    let is_it = |&index: &usize| {
                        let variable = program.variables[index];
                        let may_move = if direction > 0.0 {
                            beta[index] < variable.high
                        } else {
                            beta[index] > variable.low
                        };
                        variable.group == group && variable.target == targets[place] && may_move
                    };
                    program.variables_of(active.rows[place]).find(is_it)
                };
                queues.push(greatest(pulls, floor, each).into_iter().filter_map(variable_at));
            }
        }
        // The queues take turns, so that each direction of each group has its worst.
        for turn in 0..each * queues.len() {
            let count = queues.len();
            let next = queues[turn % count].next().filter(|&index| !self.is_member[index]);
            if let Some(index) = next.filter(|_| self.members.len() < wanted) {
                self.is_member[index] = true;
                self.members.push(index);
            }
        }
        self.members.extend(kept);
        &self.members
    }
}

/// The places of the `count` greatest values above `floor`, greatest first.
fn greatest(values: impl Iterator<Item = f64>, mut floor: f64, count: usize) -> Vec<usize> {
    // Positive floats order as their bits do, which sort quickly with the place in their low bits.
    let base = floor;
    let key = |value: f64, place: usize| {
        !((value - base).to_bits() >> 31 << 32) ^ (u64::from(u32::MAX) - place as u64)
    };
    let mut best: Vec<u64> = Vec::with_capacity(4 * count);
    for (place, value) in values.enumerate() {
        if value > floor {
            best.push(key(value, place));
            if best.len() == 4 * count {
                let last = *best.select_nth_unstable(count - 1).1;
                best.truncate(count);
                floor = base + f64::from_bits(((!last >> 32) + 1) << 31);
            }
        }
    }
    if best.len() > count {
        best.select_nth_unstable(count);
        best.truncate(count);
    }
    best.sort_unstable();
    best.into_iter().map(|key| key as u32 as usize).collect()
}
