//! A view that stores no entry: where a kernel is cheap, computing beats reading memory.

use crate::gram::proceed;
use crate::simd::{Buffer, Real};
use crate::tile::{BATCH, Batch, Engine, Sample, Strip, Strips, WIDTH, Workspace, add_columns};
use crate::{Block, Cancel, Error, Usage, View, linear, parallel};

pub(crate) struct DirectView<'a, T> {
    engine: &'a Engine<'a>,
    strips: Strips<T>,
    usage: Usage,
    block: Buffer<T>,
}

impl<'a, T: Real> DirectView<'a, T> {
    pub fn new(engine: &'a Engine<'a>, rows: &[usize], usage: Usage) -> Self {
        Self { engine, strips: Strips::new(engine, rows.to_vec()), usage, block: Buffer::default() }
    }

    fn add(
        &self,
        sample: &Sample<'_>,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let engine = self.engine;
        let chunks: Vec<_> = columns.chunks(BATCH).zip(coefficients.chunks(BATCH)).collect();
        let batches: Vec<Batch<T>> =
            parallel::collect(chunks.len(), engine.conversion_work(columns.len()), |index| {
                engine.batch(sample, chunks[index].0.iter().copied())
            });
        let work = sums.len() * (columns.len() + WIDTH) * engine.cost();
        parallel::for_chunks(sums, self.strips.strip_len, work, |index, sums| {
            let strip = match self.usage {
                Usage::Repeated => self.strips.get(engine, index),
                Usage::Once => &Strip::pack(
                    engine,
                    &self.strips.rows[index * self.strips.strip_len..][..sums.len()],
                ),
            };
            let mut workspace = Workspace::default();
            for (batch, (columns, coefficients)) in batches.iter().zip(&chunks) {
                proceed(cancel)?;
                engine.sweep(
                    strip,
                    batch,
                    &|at| sample.points.row(columns[at]),
                    &mut workspace,
                    |first, tile| {
                        let coefficients = &coefficients[first..][..tile.len() / strip.stride];
                        add_columns(
                            engine.level,
                            |at| &tile[at * strip.stride..],
                            coefficients,
                            sums,
                        );
                    },
                );
            }
            Ok(())
        })
    }
}

impl<T: Real> View for DirectView<'_, T> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let strips = Strips::new(
            self.engine,
            members.iter().map(|&member| self.strips.rows[member]).collect(),
        );
        let block = self.block.room(members.len() * members.len());
        fill(self.engine, &strips, &self.engine.rows, &strips.rows, block, &|| false)?;
        Ok(T::block(block))
    }

    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let engine = self.engine;
        if !engine.is_linear() {
            return self.add(&engine.rows, columns, coefficients, sums, cancel);
        }
        let terms = columns.iter().copied().zip(coefficients.iter().copied());
        let normal = linear::collapse(&engine.rows.points, std::iter::once(terms))?;
        self.add(&engine.sample(normal), &[0], &[1.0], sums, cancel)
    }
}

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
    let Some(stride) = out.len().checked_div(columns.len()) else { return Ok(()) };
    strips.pack_all(engine);
    let work = out.len() * engine.cost();
    let share = parallel::share(columns.len(), work, WIDTH, BATCH);
    parallel::for_chunks(out, share * stride, work, |index, out| {
        let columns = &columns[index * share..][..out.len() / stride];
        let batch = engine.batch(sample, columns.iter().copied());
        let mut workspace = Workspace::default();
        for index in 0..strips.count() {
            proceed(cancel)?;
            let strip = strips.get(engine, index);
            let (start, len) = (index * strips.strip_len, strip.rows.len());
            engine.sweep(
                strip,
                &batch,
                &|at| sample.points.row(columns[at]),
                &mut workspace,
                |first, tile| {
                    for (entries, out) in
                        tile.chunks(strip.stride).zip(out[first * stride..].chunks_mut(stride))
                    {
                        out[start..][..len].copy_from_slice(&entries[..len]);
                    }
                },
            );
        }
        Ok(())
    })
}
