//! Splitting a working set where the matrix falls apart into islands.
//!
//! Variables of different islands hardly affect each other, so parts that share no island can be
//! solved at once, and each has a smaller block. The sums still get every entry that matters.
//!
//! A part keeps its own sum of β. So that this sum can still pass between islands, they are dealt
//! anew in each round.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use svm_gram::Gram;

use crate::program::Program;

#[derive(Default)]
pub(crate) struct Islands {
    /// Each variable's island; empty if the matrix tells of none.
    of_variable: Vec<u16>,
    count: usize,
    /// The parts that the last working set could have made, with none a quarter above the mean.
    pub most_parts: usize,
    turn: u64,
}

impl Islands {
    pub fn new(gram: &dyn Gram, program: &Program) -> Self {
        let Some(locations) = gram.locations() else { return Self::default() };
        let island = |index| locations[program.rows[program.row_of(index)]].island;
        Self::of((0..program.variables.len()).map(island).collect())
    }

    fn of(of_variable: Vec<u16>) -> Self {
        let count = of_variable.iter().max().map_or(0, |&last| usize::from(last) + 1);
        Self { of_variable, count, ..Self::default() }
    }

    /// Deals the first `most` members of each island into at most `parts` parts.
    pub fn deal(&mut self, members: &[usize], parts: usize, most: usize) -> Vec<Vec<usize>> {
        if self.count < 2 {
            return vec![members.to_vec()];
        }
        let mut islands = vec![Vec::new(); self.count];
        members
            .iter()
            .for_each(|&member| islands[usize::from(self.of_variable[member])].push(member));
        islands.retain(|island| !island.is_empty());
        self.most_parts = 5 * members.len() / (4 * islands.iter().map(Vec::len).max().unwrap_or(1));

        // Small islands go last, to even out the parts. Those of similar size are shuffled.
        self.turn += 1;
        islands.sort_by_cached_key(|island| {
            (island.len().leading_zeros(), FxBuildHasher.hash_one((self.turn, island[0])))
        });
        let mut parts = vec![Vec::new(); parts.min(islands.len()).max(1)];
        for island in islands {
            if let Some(smallest) = parts.iter_mut().min_by_key(|part| part.len()) {
                smallest.extend(island.into_iter().take(most));
            }
        }
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_island_keeps_its_first_members_in_one_part() {
        let mut islands = Islands::of((0..30).map(|variable| variable / 10).collect());
        assert_eq!(islands.deal(&[9, 10, 3, 20, 7, 1, 11], 2, 3), [[9, 3, 7], [10, 11, 20]]);
        assert_eq!(islands.most_parts, 2);
    }
}
