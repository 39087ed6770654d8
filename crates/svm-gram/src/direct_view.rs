//! A view that stores no entry: where a kernel is cheap, computing beats reading memory.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::fill::fill_square;
use crate::gram::proceed;
use crate::simd::{Buffer, Real};
use crate::tile::{BATCH, Batch, Engine, Sample, Strip, Strips, WIDTH, Workspace, add_columns};
use crate::{Block, Cancel, Error, Usage, View, linear, parallel};

/// The numbers that columns are converted to at once, roughly.
const MOST_CONVERTED: usize = 1 << 19;

pub(crate) struct DirectView<'a, T> {
    pub engine: &'a Engine<'a>,
    pub strips: Strips<T>,
    usage: Usage,
    block: Buffer<T>,
    /// The members of the block.
    members: Vec<usize>,
}

impl<'a, T: Real> DirectView<'a, T> {
    pub fn new(engine: &'a Engine<'a>, rows: &[usize], usage: Usage) -> Self {
        Self {
            engine,
            strips: Strips::new(engine, rows.to_vec()),
            usage,
            block: Buffer::default(),
            members: Vec::new(),
        }
    }

    /// Adds columns of `sample`. `is_needed` can spare a strip a tile of them.
    pub fn add(
        &self,
        sample: &Sample<'_>,
        (columns, coefficients): (&[usize], &[f64]),
        is_needed: &(dyn Fn(usize, &[usize]) -> bool + Sync),
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let (engine, strips) = (self.engine, &self.strips);
        // Few rows keep their strips, so that the columns need not all be converted at once.
        let is_short = sums.len() < columns.len();
        let keeps_strips = is_short || self.usage == Usage::Repeated;
        let chunks: Vec<_> = columns.chunks(BATCH).zip(coefficients.chunks(BATCH)).collect();
        let few =
            (MOST_CONVERTED / (engine.cost().max(1) * BATCH)).max(rayon::current_num_threads());
        for chunks in chunks.chunks(if is_short { few } else { usize::MAX }) {
            let count = chunks.iter().map(|chunk| chunk.0.len()).sum();
            let convert = |index: usize| engine.batch(sample, chunks[index].0.iter().copied());
            let batches: Vec<Batch<T>> =
                parallel::collect(chunks.len(), engine.conversion_work(count), convert);
            let work = sums.len() * (count + WIDTH) * engine.cost();
            parallel::for_chunks(sums, strips.strip_len, work, |index, sums| {
                let strip = match keeps_strips {
                    true => strips.get(engine, index),
                    false => &Strip::pack(engine, strips.rows_of(index)),
                };
                let mut workspace = Workspace::default();
                for (batch, (columns, weights)) in batches.iter().zip(chunks) {
                    proceed(cancel)?;
                    let original = |at: usize| sample.points.row(columns[at]);
                    let is_needed = |tile: &Range<usize>| is_needed(index, &columns[tile.clone()]);
                    for tile in batch.tiles().filter(is_needed) {
                        let entries =
                            engine.tile(strip, batch, tile.clone(), &original, &mut workspace);
                        let column = |at| &entries[at * strip.stride..];
                        add_columns(engine.level, column, &weights[tile], sums);
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Adds columns of the last block, if that has them all, and every row of the view.
    fn add_from_block(
        &self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
    ) -> Option<()> {
        let len = Some(self.members.len()).filter(|&len| len >= sums.len())?;
        let (mut of_column, mut of_position) = (FxHashMap::default(), vec![None; sums.len()]);
        of_column.reserve(len);
        for (place, &member) in self.members.iter().enumerate() {
            of_column.insert(self.strips.rows[member], place);
            of_position[member] = Some(place);
        }
        let columns: Option<Vec<usize>> =
            columns.iter().map(|at| of_column.get(at).copied()).collect();
        let (rows, columns) = (Option::<Vec<usize>>::from_iter(of_position)?, columns?);

        let mut block_sums = Vec::from_iter(self.members.iter().map(|&member| sums[member]));
        for (columns, coefficients) in columns.chunks(WIDTH).zip(coefficients.chunks(WIDTH)) {
            let column = |at: usize| &self.block[columns[at] * len..];
            add_columns(self.engine.level, column, coefficients, &mut block_sums);
        }
        sums.iter_mut().zip(rows).for_each(|(sum, place)| *sum = block_sums[place]);
        Some(())
    }
}

impl<T: Real> View for DirectView<'_, T> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let rows = Vec::from_iter(members.iter().map(|&member| self.strips.rows[member]));
        let block = self.block.room(members.len() * members.len());
        fill_square(self.engine, &rows, block, &|| false)?;
        members.clone_into(&mut self.members);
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
            return match self.add_from_block(columns, coefficients, sums) {
                Some(()) => Ok(()),
                None => self.add(&engine.rows, (columns, coefficients), &|_, _| true, sums, cancel),
            };
        }
        let terms = columns.iter().copied().zip(coefficients.iter().copied());
        let normal = engine.sample(linear::collapse(&engine.rows.points, std::iter::once(terms))?);
        self.add(&normal, (&[0], &[1.0]), &|_, _| true, sums, cancel)
    }
}
