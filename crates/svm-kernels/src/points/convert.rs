//! Between points and nested slices, nalgebra's matrices and the other layout.

use nalgebra::{DMatrix, Dim, Matrix, RawStorage};

use super::{Pattern, Points, Table};
use crate::Error;

impl Points<'static> {
    /// Dense points from rows of equal length, such as `&[[0.0, 1.0], [2.0, 3.0]]`.
    pub fn from_rows(rows: impl IntoIterator<Item: AsRef<[f64]>>) -> Result<Self, Error> {
        let (mut values, mut count, mut first_length) = (Vec::new(), 0, None);
        for row in rows {
            let length = row.as_ref().len();
            let columns = *first_length.get_or_insert(length);
            if length != columns {
                return Err(Error::Shape(format!(
                    "row {count} has {length} values, but row 0 has {columns}"
                )));
            }
            values.extend_from_slice(row.as_ref());
            count += 1;
        }
        Points::dense(values, count, first_length.unwrap_or(0))
    }

    /// Sparse points from rows of (column, value), with rising columns. The highest sets the width.
    pub fn from_sparse_rows(
        rows: impl IntoIterator<Item: IntoIterator<Item = (u32, f64)>>,
    ) -> Result<Self, Error> {
        compress(rows).validate()
    }

    /// Dense points from a matrix with one point a row.
    pub fn from_matrix<R: Dim, C: Dim, S: RawStorage<f64, R, C>>(
        matrix: &Matrix<f64, R, C, S>,
    ) -> Result<Self, Error> {
        let (rows, columns) = matrix.shape();
        let mut values = Vec::with_capacity(matrix.len());
        for row in 0..rows {
            values.extend((0..columns).map(|column| matrix[(row, column)]));
        }
        Points::dense(values, rows, columns)
    }
}

impl Points<'_> {
    /// A matrix with one point a row. It stores every zero, so mind the width of sparse points.
    pub fn to_matrix(&self) -> DMatrix<f64> {
        let mut matrix = DMatrix::zeros(self.len(), self.columns());
        for (row, point) in self.iter().enumerate() {
            for (column, value) in point.entries() {
                matrix[(row, column as usize)] = value;
            }
        }
        matrix
    }

    /// A sparse copy that stores no zeros.
    pub fn to_sparse(&self) -> Points<'static> {
        self.filter(|_, value| value != 0.0)
    }

    /// A sparse copy of the entries to keep.
    pub(crate) fn filter(&self, keep: impl Fn(u32, f64) -> bool) -> Points<'static> {
        let rows = self.iter().map(|point| point.entries().filter(|&(at, value)| keep(at, value)));
        Points(Table { columns: self.columns(), ..compress(rows) })
    }

    /// A copy in the same layout, with zeros in all columns but those to keep.
    pub(crate) fn keep_columns(&self, keep: impl Fn(u32) -> bool) -> Points<'static> {
        if self.is_sparse() {
            return self.filter(|column, _| keep(column));
        }
        let width = if self.is_empty() { 0 } else { self.columns() };
        let kept: Vec<bool> = (0..width).map(|column| keep(column as u32)).collect();
        let mut values = Vec::with_capacity(self.values().len());
        for point in self.iter() {
            let entries = point.values().iter().zip(&kept);
            values.extend(entries.map(|(&value, &kept)| if kept { value } else { 0.0 }));
        }
        Points(Table { pattern: None, values: values.into(), ..self.0 })
    }
}

fn compress(rows: impl IntoIterator<Item: IntoIterator<Item = (u32, f64)>>) -> Table<'static> {
    let mut offsets = vec![0];
    let mut entries = (Vec::<u32>::new(), Vec::<f64>::new());
    for row in rows {
        entries.extend(row);
        offsets.push(entries.0.len());
    }
    let (indices, values) = entries;
    Table {
        rows: offsets.len() - 1,
        columns: indices.iter().max().map_or(0, |&last| (last as usize).saturating_add(1)),
        pattern: Some(Pattern { offsets: offsets.into(), indices: indices.into() }),
        values: values.into(),
    }
}
