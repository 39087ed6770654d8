//! A view on a matrix that is stored whole.

use crate::gram::proceed;
use crate::simd::{Buffer, Real};
use crate::{Block, Cancel, Error, View, parallel};

/// Reading a scattered entry takes as long as this many multiply-adds.
pub(crate) const READ_COST: usize = 64;

pub(crate) struct StoredView<'a, T, P> {
    /// Row after row, `len` entries each.
    entries: &'a [T],
    len: usize,
    /// Where a row or a column stands there, and those places for the view's rows.
    place: P,
    rows: Vec<usize>,
    block: Buffer<T>,
}

impl<'a, T: Real, P: Fn(usize) -> usize> StoredView<'a, T, P> {
    pub fn new(entries: &'a [T], len: usize, rows: &[usize], place: P) -> Self {
        let rows = rows.iter().map(|&row| place(row)).collect();
        Self { entries, len, place, rows, block: Buffer::default() }
    }
}

impl<T: Real, P: Fn(usize) -> usize + Send + Sync> View for StoredView<'_, T, P> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let rows: Vec<usize> = members.iter().map(|&member| self.rows[member]).collect();
        let block = self.block.room(rows.len() * rows.len());
        parallel::for_chunks(block, rows.len(), block.len() * READ_COST, |index, out| {
            let entries = &self.entries[rows[index] * self.len..];
            out.iter_mut().zip(&rows).for_each(|(out, &row)| *out = entries[row]);
            Ok(())
        })?;
        Ok(T::block(block))
    }

    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let work = sums.len() * columns.len() * READ_COST;
        let share = parallel::share(sums.len(), work, 8, 4096);
        parallel::for_chunks(sums, share, work, |index, sums| {
            proceed(cancel)?;
            for (&column, coefficient) in columns.iter().zip(coefficients) {
                let entries = &self.entries[(self.place)(column) * self.len..];
                sums.iter_mut()
                    .zip(&self.rows[index * share..])
                    .for_each(|(sum, &row)| *sum += coefficient * entries[row].wide());
            }
            Ok(())
        })
    }
}
