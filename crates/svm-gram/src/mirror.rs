//! A square block is symmetric, so half of it is copied from the other half.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::simd::{Real, transpose};
use crate::{Error, parallel};

/// Copying an entry takes as long as this many multiply-adds.
const COPY_COST: usize = 16;

/// Completes a block of `len` rows that come in bands of `band`, a multiple of the lanes. Each row
/// has its entries up to the end of its band.
pub(crate) fn mirror<T: Real>(
    level: Level,
    block: &mut [T],
    len: usize,
    band: usize,
) -> Result<(), Error> {
    if len <= band {
        return Ok(());
    }
    let (known, mut missing): (Vec<&[T]>, Vec<&mut [T]>) = (block.chunks_mut(len).enumerate())
        .map(|(row, entries)| entries.split_at_mut((row + 1).next_multiple_of(band).min(len)))
        .map(|(known, missing)| (&*known, missing))
        .unzip();
    parallel::for_chunks(&mut missing, T::LANES, len * len / 2 * COPY_COST, |index, rows| {
        let later = &known[len - rows[0].len()..];
        dispatch!(level, simd => copy_columns(simd, later, index * T::LANES, rows));
        Ok(())
    })
}

/// Fills `rows` with the columns of `sources` from `first` on.
#[inline(always)]
fn copy_columns<S: Simd, T: Real>(simd: S, sources: &[&[T]], first: usize, rows: &mut [&mut [T]]) {
    let whole = sources.len() / T::LANES;
    for (at, square) in sources.chunks_exact(T::LANES).enumerate() {
        let lines = transpose(simd, |index| &square[index][first..]);
        for (line, row) in lines.iter().zip(&mut rows[..T::LANES]) {
            line.store_array(&mut T::lines_mut(row)[at]);
        }
    }
    for (at, source) in sources.iter().enumerate().skip(whole * T::LANES) {
        rows.iter_mut().zip(&source[first..]).for_each(|(row, &entry)| row[at] = entry);
    }
}
