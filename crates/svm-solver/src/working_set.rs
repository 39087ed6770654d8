//! Choosing the variables of a round: recent free ones, and the worst violators.

use crate::active::Extremes;
use crate::gradient::Gradient;

/// Fewer rows are ranked before a second thread has started on them.
const LEAST_SHARED_ROWS: usize = 4096;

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
            self.members = Vec::with_capacity(size);
            self.members.extend(active.rows.iter().flat_map(|&row| program.variables_of(row)));
            return &self.members;
        }

        // Without these, two rounds can undo each other's work for a long time.
        let mut kept = std::mem::take(&mut self.members);
        kept.retain(|&index| {
            program.variables[index].is_free_at(beta[index])
                && active.place_of(program.row_of(index)).is_some()
        });
        kept.truncate(size / 2);
        kept.iter().for_each(|&index| self.is_member[index] = true);

        let wanted = size - kept.len();
        let mut queues = Vec::new();
        for (group, &extremes) in extremes.iter().enumerate() {
            let steepest = |direction| active.steepest(group, direction, extremes, wanted);
            let (rising, falling) = match active.rows.len() < LEAST_SHARED_ROWS {
                true => (steepest(1.0), steepest(-1.0)),
                false => rayon::join(|| steepest(1.0), || steepest(-1.0)),
            };
            for (direction, places) in [(1.0, rising), (-1.0, falling)] {
                queues.push(
                    places
                        .into_iter()
                        .filter_map(move |place| variable_at(gradient, place, group, direction)),
                );
            }
        }
        // The queues take turns, so that each direction of each group has its worst.
        for turn in (0..queues.len()).cycle().take(wanted * queues.len()) {
            if let Some(index) = queues[turn].next().filter(|&index| !self.is_member[index]) {
                self.is_member[index] = true;
                self.members.push(index);
            }
            if self.members.len() == wanted {
                break;
            }
        }
        self.members.extend(kept);
        &self.members
    }
}

/// The variable of an active row that pulls hardest in a direction.
fn variable_at(
    gradient: &Gradient<'_>,
    place: usize,
    group: usize,
    direction: f64,
) -> Option<usize> {
    let Gradient { program, active, beta, .. } = gradient;
    let target = active.targets[group].towards(direction)[place];
    program.variables_of(active.rows[place]).find(|&index| {
        let variable = program.variables[index];
        let may_move =
            if direction > 0.0 { beta[index] < variable.high } else { beta[index] > variable.low };
        variable.group == group && variable.target == target && may_move
    })
}
