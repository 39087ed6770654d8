use std::borrow::Cow;

use crate::stored_view::{READ_COST, StoredView};
use crate::{Error, Gram, Precision, Usage, View, parallel};

/// Mirrored entries may differ by this share of the largest entry, as they do when made in f32 or
/// printed with few digits.
const ASYMMETRY: f64 = 1e-4;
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
        Box::new(StoredView::new(&self.values, self.len(), rows, |row| row))
    }
}
