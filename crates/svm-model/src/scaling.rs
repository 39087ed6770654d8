//! The map of each column that a model applies before its kernel.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use svm_kernels::{Point, Points};

use crate::Result;

/// How to scale columns.
///
/// Only columns that are mostly non-zero are ever shifted, so sparse data stay sparse. Nor is a
/// column shifted if the kernel refuses negative values in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scale {
    /// Leave the data alone.
    #[default]
    None,
    /// Leave data within [-1, 1] alone. Otherwise map each column to [0, 1] by its range, or, if
    /// it may not be shifted, divide it by its largest magnitude.
    Auto,
    /// Subtract each column's minimum and divide by its range.
    Range,
    /// Subtract each column's mean and divide by its standard deviation.
    Standard,
}

/// One column's map: x ↦ (x − offset) / divisor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnScale {
    /// The column.
    pub column: u32,
    /// What is subtracted.
    pub offset: f64,
    /// What the rest is divided by.
    pub divisor: f64,
}

impl ColumnScale {
    fn apply(&self, value: f64) -> f64 {
        (value - self.offset) / self.divisor
    }
}

/// The scaling learned from the training rows. A column that was constant there, or absent,
/// has no unit to measure by, and becomes 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scaling {
    pub(crate) method: Scale,
    pub(crate) shifted: Vec<ColumnScale>,
    pub(crate) divided: Vec<ColumnScale>,
}

/// Room for scaled rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entries {
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl Scaling {
    /// The method that was asked for.
    pub fn method(&self) -> Scale {
        self.method
    }

    /// The columns that were free to shift, rising.
    pub fn shifted(&self) -> &[ColumnScale] {
        &self.shifted
    }

    /// The columns that are only divided, so that 0 stays 0, rising.
    pub fn divided(&self) -> &[ColumnScale] {
        &self.divided
    }

    /// The scaled rows. A model does this itself when it predicts.
    pub fn apply(&self, points: &Points) -> Result<Points<'static>> {
        let columns = points.columns();
        if !points.is_sparse() && self.width() <= columns && columns > 0 {
            let mut values = vec![0.0; points.len() * columns];
            let rows = values.par_chunks_mut(columns).with_min_len(1 + (1 << 16) / columns);
            rows.enumerate().for_each(|(row, out)| {
                if let Point::Dense(row) = points.row(row) {
                    self.write_dense(row, out);
                }
            });
            return Ok(Points::dense(values, points.len(), columns)?);
        }
        let (mut offsets, mut entries) = (vec![0], Entries::default());
        for point in points.iter() {
            self.append_sparse(point, &mut entries);
            offsets.push(entries.indices.len());
        }
        Ok(Points::sparse(offsets, entries.indices, entries.values, columns.max(self.width()))?)
    }

    /// Room enough for any one row that is sparse, or dense with that many columns.
    pub(crate) fn room(&self, dense_columns: usize) -> Entries {
        let count = self.shifted.len() + self.divided.len();
        let values = Vec::with_capacity(count.max(dense_columns));
        Entries { indices: Vec::with_capacity(count), values }
    }

    pub(crate) fn apply_one<'r>(&self, point: Point, room: &'r mut Entries) -> Point<'r> {
        room.indices.clear();
        room.values.clear();
        match point {
            Point::Dense(row) if self.width() <= row.len() => {
                room.values.resize(row.len(), 0.0);
                self.write_dense(row, &mut room.values);
                Point::Dense(&room.values)
            }
            _ => {
                self.append_sparse(point, room);
                Point::Sparse { indices: &room.indices, values: &room.values }
            }
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let sound = |scale: &ColumnScale| {
            scale.offset.is_finite() && scale.divisor.is_finite() && scale.divisor > 0.0
        };
        let lists = [&self.shifted, &self.divided];
        lists.iter().all(|list| list.is_sorted_by(|a, b| a.column < b.column))
            && lists.iter().all(|list| list.iter().all(sound))
            && self.divided.iter().all(|scale| scale.offset == 0.0)
            && self.shifted.iter().all(|scale| self.find_divided(scale.column).is_none())
    }

    fn width(&self) -> usize {
        let last = self.shifted.last().into_iter().chain(self.divided.last());
        last.map(|scale| scale.column as usize + 1).max().unwrap_or(0)
    }

    fn find_divided(&self, column: u32) -> Option<&ColumnScale> {
        let position = self.divided.binary_search_by_key(&column, |scale| scale.column).ok()?;
        Some(&self.divided[position])
    }

    fn write_dense(&self, row: &[f64], out: &mut [f64]) {
        for scale in self.shifted.iter().chain(&self.divided) {
            out[scale.column as usize] = scale.apply(row[scale.column as usize]);
        }
    }

    /// Merges the point's entries with the shifted columns, where an absent entry counts too.
    fn append_sparse(&self, point: Point, out: &mut Entries) {
        let mut push = |scale: &ColumnScale, value| {
            let scaled = scale.apply(value);
            if scaled != 0.0 {
                out.indices.push(scale.column);
                out.values.push(scaled);
            }
        };
        let mut shifted = self.shifted.iter().peekable();
        for (column, value) in point.entries() {
            while let Some(absent) = shifted.next_if(|scale| scale.column < column) {
                push(absent, 0.0);
            }
            let own = shifted.next_if(|scale| scale.column == column);
            if let Some(scale) = own.or_else(|| self.find_divided(column)) {
                push(scale, value);
            }
        }
        shifted.for_each(|absent| push(absent, 0.0));
    }
}
