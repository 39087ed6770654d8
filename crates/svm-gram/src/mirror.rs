//! A square block is symmetric, so half of it is copied from the other half.

use crate::simd::Real;
use crate::{Error, parallel};

/// The side of the squares that are transposed at once: a cache line of `f32`.
pub(crate) const SIDE: usize = 16;
/// Copying an entry takes as long as this many multiply-adds.
const COPY_COST: usize = 16;

/// Completes a block of `len` rows that come in bands of `band`, a multiple of [`SIDE`]. Each row
/// has its entries up to the end of its band.
pub(crate) fn mirror<T: Real>(block: &mut [T], len: usize, band: usize) -> Result<(), Error> {
    if len <= band {
        return Ok(());
    }
    let (known, mut missing): (Vec<&[T]>, Vec<&mut [T]>) = (block.chunks_mut(len).enumerate())
        .map(|(row, entries)| entries.split_at_mut((row + 1).next_multiple_of(band).min(len)))
        .map(|(known, missing)| (&*known, missing))
        .unzip();
    parallel::for_chunks(&mut missing, SIDE, len * len / 2 * COPY_COST, |index, rows| {
        let (first, later) = (index * SIDE, &known[len - rows[0].len()..]);
        let mut square = [[T::default(); SIDE]; SIDE];
        for (sources, start) in later.chunks(SIDE).zip((0..).step_by(SIDE)) {
            for (line, source) in square.iter_mut().zip(sources) {
                line.copy_from_slice(&source[first..][..SIDE]);
            }
            for (lane, row) in (0..SIDE).zip(&mut *rows) {
                let copy = |(out, line): (&mut T, &[T; SIDE])| *out = line[lane];
                match row[start..].first_chunk_mut::<SIDE>() {
                    Some(whole) => whole.iter_mut().zip(&square).for_each(copy),
                    None => row[start..].iter_mut().zip(&square).for_each(copy),
                }
            }
        }
        Ok(())
    })
}
