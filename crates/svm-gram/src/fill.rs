//! Writing tiles out to memory, for blocks, the cache and whole matrices.

use crate::gram::proceed;
use crate::mirror::mirror;
use crate::simd::Real;
use crate::tile::{BATCH, Engine, Sample, Strips, WIDTH, Workspace};
use crate::{Cancel, Error, parallel};

/// Writes the entries of all rows of `strips` for each of `columns`, which index `sample`.
/// `out` is cut into one equal part a column.
pub(crate) fn fill<T: Real>(
    engine: &Engine<'_>,
    strips: &Strips<T>,
    sample: &Sample<'_>,
    columns: &[usize],
    out: &mut [T],
    cancel: Cancel<'_>,
) -> Result<(), Error> {
    fill_where(engine, strips, (sample, columns), |_, _| true, out, cancel)
}

/// Writes the square block of some of the engine's rows.
pub(crate) fn fill_square<T: Real>(
    engine: &Engine<'_>,
    rows: &[usize],
    out: &mut [T],
    cancel: Cancel<'_>,
) -> Result<(), Error> {
    let strips = Strips::new(engine, rows.to_vec());
    let is_needed = |strip: usize, column: usize| strip <= column / strips.strip_len;
    fill_where(engine, &strips, (&engine.rows, rows), is_needed, out, cancel)?;
    mirror(engine.level, out, rows.len(), strips.strip_len)
}

/// `is_needed` is asked about a strip and the place of a tile's last column.
fn fill_where<T: Real>(
    engine: &Engine<'_>,
    strips: &Strips<T>,
    (sample, columns): (&Sample<'_>, &[usize]),
    is_needed: impl Fn(usize, usize) -> bool + Sync,
    out: &mut [T],
    cancel: Cancel<'_>,
) -> Result<(), Error> {
    if out.is_empty() || strips.rows.is_empty() {
        return Ok(());
    }
    strips.pack_all(engine);
    let (stride, work) = (out.len() / columns.len(), out.len() * engine.cost());
    // Threads share a few columns by bands of strips, or each would wait to read all the rows.
    // With more columns, the bands let an idle thread help with the last batch.
    let band = parallel::share(strips.count(), work, 1, usize::MAX);
    let share = match columns.len() <= BATCH {
        true => BATCH,
        false => parallel::share(columns.len(), work, WIDTH, BATCH),
    };
    parallel::for_chunks(out, share * stride, work, |index, out| {
        let first = index * share;
        let columns = &columns[first..][..out.len() / stride];
        let batch = engine.batch(sample, columns.iter().copied());
        let original = |at: usize| sample.points.row(columns[at]);
        let mut bands: Vec<Vec<&mut [T]>> = Vec::new();
        bands.resize_with(strips.count().div_ceil(band), Vec::new);
        for column in out.chunks_mut(stride) {
            let pieces = column.chunks_mut(band * strips.strip_len);
            bands.iter_mut().zip(pieces).for_each(|(band, piece)| band.push(piece));
        }
        parallel::for_chunks(&mut bands, 1, work, |index, bands| {
            let mut workspace = Workspace::default();
            for (at, index) in (index * band..strips.count()).take(band).enumerate() {
                proceed(cancel)?;
                let strip = strips.get(engine, index);
                let (start, len) = (at * strips.strip_len, strip.rows.len());
                for tile in batch.tiles().filter(|tile| is_needed(index, first + tile.end - 1)) {
                    let entries =
                        engine.tile(strip, &batch, tile.clone(), &original, &mut workspace);
                    for (out, entries) in
                        bands[0][tile].iter_mut().zip(entries.chunks(strip.stride))
                    {
                        out[start..][..len].copy_from_slice(&entries[..len]);
                    }
                }
            }
            Ok(())
        })
    })
}
