use std::borrow::Cow;

use crate::gram::proceed;
use crate::simd::Buffer;
use crate::{Block, Cancel, Error, Gram, Precision, Usage, View, parallel};

/// Mirrored entries may differ by this share of the largest entry, as they do when made in f32 or
/// printed with few digits.
const ASYMMETRY: f64 = 1e-4;
/// Reading a scattered entry takes as long as this many multiply-adds.
const READ_COST: usize = 64;
const SQUARE: usize = 64;

/// A kernel matrix that the caller has computed.
pub struct Precomputed<'a> {
    values: Cow<'a, [f64]>,
    diagonal: Vec<f64>,
}

impl<'a> Precomputed<'a> {
    /// Takes `len` × `len` entries, row after row. They must be finite and symmetric.
    pub fn new(values: impl Into<Cow<'a, [f64]>>, len: usize) -> Result<Self, Error> {
        let values = values.into();
        Error::check_count(
            "entries in the square kernel matrix",
            len.saturating_mul(len),
            values.len(),
        )?;
        Error::check_finite(&values, len, |row, column| (row, column))?;
        let gram = Self { diagonal: values.iter().step_by(len + 1).copied().collect(), values };
        gram.check_symmetric()?;
        Ok(gram)
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.len()..][..self.len()]
    }

    /// Walks in squares, so that the mirrored entries come from the CPU's cache.
    fn check_symmetric(&self) -> Result<(), Error> {
        let (len, largest) = (self.len(), self.accuracy(Precision::Double).largest);
        let bands = parallel::collect(len.div_ceil(SQUARE), len * len * READ_COST, |band| {
            for start in (0..=band * SQUARE).step_by(SQUARE) {
                for row in band * SQUARE..len.min((band + 1) * SQUARE) {
                    for column in start..row.min(start + SQUARE) {
                        let (value, mirrored) =
                            (self.values[row * len + column], self.values[column * len + row]);
                        if (value - mirrored).abs() > ASYMMETRY * largest.max(value.abs()) {
                            return Err(Error::NotSymmetric { row, column, value, mirrored });
                        }
                    }
                }
            }
            Ok(())
        });
        bands.into_iter().collect()
    }
}

impl Gram for Precomputed<'_> {
    fn len(&self) -> usize {
        self.diagonal.len()
    }

    fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    fn view(&self, rows: &[usize], _: Precision, _: Usage) -> Box<dyn View + '_> {
        Box::new(PrecomputedView { gram: self, rows: rows.to_vec(), block: Buffer::default() })
    }
}

struct PrecomputedView<'a> {
    gram: &'a Precomputed<'a>,
    rows: Vec<usize>,
    block: Buffer<f64>,
}

impl View for PrecomputedView<'_> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let rows: Vec<usize> = members.iter().map(|&member| self.rows[member]).collect();
        let block = self.block.room(rows.len() * rows.len());
        parallel::for_chunks(block, rows.len(), block.len() * READ_COST, |index, out| {
            let entries = self.gram.row(rows[index]);
            out.iter_mut().zip(&rows).for_each(|(out, &row)| *out = entries[row]);
            Ok(())
        })?;
        Ok(Block::Double(block))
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
                let entries = self.gram.row(column);
                sums.iter_mut()
                    .zip(&self.rows[index * share..])
                    .for_each(|(sum, &row)| *sum += coefficient * entries[row]);
            }
            Ok(())
        })
    }
}
