//! Threads for large jobs only: waking a worker costs more than a small job does.
//!
//! `work` counts multiply-adds, roughly.

use rayon::prelude::*;

use crate::Error;

const LEAST_SHARED_WORK: usize = 1 << 21;

/// Calls `visit` with the index of each chunk of `values`, and that chunk.
pub(crate) fn for_chunks<T: Send>(
    values: &mut [T],
    chunk: usize,
    work: usize,
    visit: impl Fn(usize, &mut [T]) -> Result<(), Error> + Sync,
) -> Result<(), Error> {
    let visit = |(index, part)| visit(index, part);
    if work < LEAST_SHARED_WORK {
        values.chunks_mut(chunk.max(1)).enumerate().try_for_each(visit)
    } else {
        values.par_chunks_mut(chunk.max(1)).enumerate().try_for_each(visit)
    }
}

/// The values of `make` on `0..count`, in order.
pub(crate) fn collect<T: Send>(
    count: usize,
    work: usize,
    make: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    if work < LEAST_SHARED_WORK {
        (0..count).map(make).collect()
    } else {
        (0..count).into_par_iter().map(&make).collect()
    }
}

/// A chunk size of whole `steps`, up to `most`, that gives each thread an even share of `count`.
pub(crate) fn share(count: usize, work: usize, step: usize, most: usize) -> usize {
    let threads = if work < LEAST_SHARED_WORK { 1 } else { rayon::current_num_threads() };
    let chunks = count.div_ceil(most).next_multiple_of(threads).max(1);
    count.div_ceil(chunks).next_multiple_of(step).clamp(step, most.max(step))
}
