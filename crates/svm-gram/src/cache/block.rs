//! Putting a square block together from cached columns.

use super::GATHER_COST;
use super::store::Segment;
use crate::simd::{Buffer, Real};
use crate::{Error, parallel};

/// `segments` has, for each shelf, each member's column if it is cached. `places` has each
/// member's shelf and its place there. `compute` writes the block of some members.
pub(super) fn assemble<T: Real>(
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
    parallel::for_chunks(block, len, known.len() * len * GATHER_COST, |row, out| {
        let mut out = out.iter_mut();
        for (shelf, places) in runs.iter().filter(|_| is_known(&row)) {
            let entries = segments[*shelf][row].as_ref().map_or(&[][..], Segment::values::<T>);
            places.iter().zip(&mut out).for_each(|(&place, out)| *out = entries[place as usize]);
        }
        Ok(())
    })?;

    for some in unknown.chunks(T::LANES) {
        for &column in &known {
            some.iter().for_each(|&row| block[row * len + column] = block[column * len + row]);
        }
    }
    let mut fresh = Buffer::zeros(unknown.len() * unknown.len());
    compute(&unknown, &mut fresh)?;
    for (&row, entries) in unknown.iter().zip(fresh.chunks(unknown.len().max(1))) {
        unknown.iter().zip(entries).for_each(|(&column, &entry)| block[row * len + column] = entry);
    }
    Ok(())
}
