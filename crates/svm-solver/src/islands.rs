//! Splitting a working set where the matrix falls apart into islands.
//!
//! Variables of different islands hardly affect each other, so parts that share no island can be
//! solved at once, and each has a smaller block. The sums still get every entry that matters.
//!
//! A part keeps its own sum of β. So that this sum can still pass between islands, they are dealt
//! anew in each round.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The members of a working set, island by island.
pub(crate) struct Islands(Vec<Vec<usize>>);

impl Islands {
    /// Each island keeps its members' order. `turn` shuffles the islands.
    pub fn new(members: &[usize], island_of: impl Fn(usize) -> u16, turn: u64) -> Self {
        let mut islands = FxHashMap::<u16, Vec<usize>>::default();
        members
            .iter()
            .for_each(|&member| islands.entry(island_of(member)).or_default().push(member));
        let mut islands = Vec::from_iter(islands);
        islands.sort_by_cached_key(|&(island, _)| (FxBuildHasher.hash_one((turn, island)), island));
        Self(islands.into_iter().map(|island| island.1).collect())
    }

    /// How many parts they can make, if the largest may be a quarter above the mean.
    pub fn most_parts(&self) -> usize {
        let sizes = || self.0.iter().map(Vec::len);
        5 * sizes().sum::<usize>() / (4 * sizes().max().unwrap_or(1))
    }

    /// At most `count` parts, of each island's first `most` members.
    pub fn deal(mut self, count: usize, most: usize) -> Vec<Vec<usize>> {
        // Small islands go last, to even out the parts. Those of similar size stay shuffled.
        self.0.sort_by_key(|island| island.len().leading_zeros());
        let mut parts = vec![Vec::new(); count];
        for island in self.0 {
            if let Some(smallest) = parts.iter_mut().min_by_key(|part| part.len()) {
                smallest.extend(island.into_iter().take(most));
            }
        }
        parts.retain(|part| !part.is_empty());
        parts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_island_keeps_its_first_members_in_one_part() {
        let members = [9, 10, 3, 20, 7, 1, 11];
        let islands = Islands::new(&members, |member| member as u16 / 10, 0);
        assert_eq!(islands.most_parts(), 2);
        assert_eq!(islands.deal(2, 3), [[9, 3, 7], [10, 11, 20]]);
    }
}
