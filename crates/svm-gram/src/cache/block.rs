//! Putting a square block together from cached columns.

use super::GATHER_COST;
use super::store::Segment;
use crate::mirror::mirror;
use crate::simd::{Buffer, Real};
use crate::{Error, Level, parallel};

/// The rows of a band: whole lines, in either precision.
const SIDE: usize = 16;

/// `segments` has, for each shelf, each member's column if it is cached. `places` has each
/// member's shelf and its place there. `compute` writes the block of some members.
pub(super) fn assemble<T: Real>(
    level: Level,
    block: &mut [T],
    segments: &[Vec<Option<Segment>>],
    places: &[(usize, usize)],
    compute: impl Fn(&[usize], &mut [T]) -> Result<(), Error>,
) -> Result<(), Error> {
    let len = places.len();
    let is_known = |at: &usize| segments.iter().all(|shelf| shelf[*at].is_some());
    let (known, unknown): (Vec<usize>, Vec<usize>) = (0..len).partition(is_known);
    if known.is_empty() {
        return compute(&unknown, block);
    }

    // Neighbouring members mostly share a shelf.
    let runs = places.chunk_by(|a, b| a.0 == b.0);
    let runs: Vec<(usize, Vec<u32>)> =
        runs.map(|run| (run[0].0, run.iter().map(|place| place.1 as u32).collect())).collect();
    // A cached column gives its row's half of the block, and its entries with the unknown members.
    parallel::for_chunks(block, len, known.len() * len / 2 * GATHER_COST, |row, out| {
        if !is_known(&row) {
            return Ok(());
        }
        let entries = |shelf: usize| segments[shelf][row].as_ref().map_or(&[][..], Segment::values);
        let half = (row + 1).next_multiple_of(SIDE).min(len);
        let mut rest = &mut out[..half];
        for (shelf, places) in &runs {
            let (run, later) = rest.split_at_mut(places.len().min(rest.len()));
            let entries: &[T] = entries(*shelf);
            rest = later;
            run.iter_mut().zip(places).for_each(|(out, &place)| *out = entries[place as usize]);
        }
        for &column in &unknown[unknown.partition_point(|&column| column < half)..] {
            out[column] = entries(places[column].0)[places[column].1];
        }
        Ok(())
    })?;

    let mut fresh = Buffer::zeros(unknown.len() * unknown.len());
    compute(&unknown, &mut fresh)?;
    for (&row, entries) in unknown.iter().zip(fresh.chunks(unknown.len().max(1))) {
        unknown.iter().zip(entries).for_each(|(&column, &entry)| block[row * len + column] = entry);
    }
    for some in unknown.chunks(SIDE) {
        let half = (some[some.len() - 1] + 1).next_multiple_of(SIDE);
        for &column in known.iter().take_while(|&&column| column < half) {
            some.iter().for_each(|&row| block[row * len + column] = block[column * len + row]);
        }
    }
    mirror(level, block, len, SIDE)
}
