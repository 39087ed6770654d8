//! Splitting a working set where the matrix falls apart into islands.
//!
//! Variables of different islands do not affect each other, so parts that share no island can be
//! solved at once, and each has a smaller block. A part keeps its own sum of β. So that this sum
//! can still pass between islands, they are dealt anew in each round.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// The members of a working set, island by island.
pub(crate) struct Islands(Vec<Vec<usize>>);

impl Islands {
    /// `island_of` must rise with the members. `turn` shuffles the islands.
    pub fn new(members: &[usize], island_of: impl Fn(usize) -> u16, turn: u64) -> Self {
        let mut members = members.to_vec();
        members.sort_unstable();
        let (mut islands, mut rest) = (Vec::new(), &members[..]);
        while let Some(island) = rest.first().map(|&member| island_of(member)) {
            let len = rest.partition_point(|&member| island_of(member) == island);
            islands.extend(rest.split_off(..len).map(<[usize]>::to_vec));
        }
        islands.sort_by_cached_key(|island| FxBuildHasher.hash_one((turn, island[0])));
        Self(islands)
    }

    /// How many parts they can make, if the largest may be a quarter above the mean.
    pub fn most_parts(&self) -> usize {
        let sizes = || self.0.iter().map(Vec::len);
        5 * sizes().sum::<usize>() / (4 * sizes().max().unwrap_or(1))
    }

    /// At most `count` parts.
    pub fn deal(mut self, count: usize) -> Vec<Vec<usize>> {
        // Small islands go last, to even out the parts. Those of similar size stay shuffled.
        self.0.sort_by_key(|island| island.len().leading_zeros());
        let mut parts = vec![Vec::new(); count];
        for island in self.0 {
            if let Some(smallest) = parts.iter_mut().min_by_key(|part| part.len()) {
                smallest.extend(island);
            }
        }
        parts.retain(|part| !part.is_empty());
        parts
    }
}
