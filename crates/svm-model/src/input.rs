//! The forms in which rows are accepted.

use nalgebra::DMatrix;
use svm_kernels::Points;

use crate::{Result, error::require};

/// Rows of features: [`Points`] (never copied), a matrix with a row per point, or a slice,
/// array or vector of [`Row`]s.
pub trait IntoPoints<'a> {
    /// Checks the rows and lays them out.
    fn into_points(self) -> Result<Points<'a>>;
}

impl<'a> IntoPoints<'a> for Points<'a> {
    fn into_points(self) -> Result<Points<'a>> {
        Ok(self)
    }
}

impl<'a> IntoPoints<'a> for &'a Points<'_> {
    fn into_points(self) -> Result<Points<'a>> {
        Ok(self.view())
    }
}

impl<'a> IntoPoints<'a> for &DMatrix<f64> {
    fn into_points(self) -> Result<Points<'a>> {
        let by_row: Vec<f64> = self.transpose().data.into();
        Ok(Points::dense(by_row, self.nrows(), self.ncols())?)
    }
}

impl<'a, R: Row> IntoPoints<'a> for &'a [R] {
    fn into_points(self) -> Result<Points<'a>> {
        R::gather(self)
    }
}

impl<'a, R: Row> IntoPoints<'a> for &'a Vec<R> {
    fn into_points(self) -> Result<Points<'a>> {
        R::gather(self)
    }
}

impl<'a, R: Row, const N: usize> IntoPoints<'a> for &'a [R; N] {
    fn into_points(self) -> Result<Points<'a>> {
        R::gather(self)
    }
}

/// One row: its values, or its `(column, value)` entries by rising column.
pub trait Row: Sized {
    /// Lays out a list of such rows.
    fn gather(rows: &[Self]) -> Result<Points<'_>>;
}

impl<const N: usize> Row for [f64; N] {
    fn gather(rows: &[Self]) -> Result<Points<'_>> {
        Ok(Points::dense(rows.as_flattened(), rows.len(), N)?)
    }
}

impl Row for Vec<f64> {
    fn gather(rows: &[Self]) -> Result<Points<'_>> {
        dense(rows)
    }
}

impl Row for &[f64] {
    fn gather(rows: &[Self]) -> Result<Points<'_>> {
        dense(rows)
    }
}

impl Row for Vec<(u32, f64)> {
    fn gather(rows: &[Self]) -> Result<Points<'_>> {
        let last = rows.iter().flatten().map(|&(column, _)| column as usize).max();
        sparse(rows, last.map_or(0, |last| last + 1))
    }
}

pub(crate) fn sparse(rows: &[Vec<(u32, f64)>], columns: usize) -> Result<Points<'static>> {
    let mut offsets = vec![0];
    offsets.extend(rows.iter().scan(0, |end, row| {
        *end += row.len();
        Some(*end)
    }));
    let (indices, values): (Vec<u32>, Vec<f64>) = rows.iter().flatten().copied().unzip();
    Ok(Points::sparse(offsets, indices, values, columns)?)
}

fn dense(rows: &[impl AsRef<[f64]>]) -> Result<Points<'static>> {
    let columns = rows.first().map_or(0, |row| row.as_ref().len());
    let mut values = Vec::with_capacity(rows.len() * columns);
    for (index, row) in rows.iter().map(AsRef::as_ref).enumerate() {
        let found = row.len();
        require!(found == columns, "row {index} has {found} values, but row 0 has {columns}");
        values.extend_from_slice(row);
    }
    Ok(Points::dense(values, rows.len(), columns)?)
}

/// What a model is asked about.
#[derive(Clone)]
pub enum Queries<'a> {
    /// Rows like the training rows.
    ///
    /// For a model fitted on kernel values these are kernel values too. A dense row holds one
    /// for each training row. A sparse row has LIBSVM's layout: column 0 is ignored, and column
    /// `j` belongs to the training row numbered `j`, counting from 1.
    Rows(Points<'a>),
    /// Dense kernel values against the support vectors alone, in the order of
    /// [`Expansion::support`](crate::Expansion::support).
    SupportKernel(Points<'a>),
}

/// [`Queries`], or anything that is [`IntoPoints`].
pub trait IntoQueries<'a> {
    /// Checks the rows and lays them out.
    fn into_queries(self) -> Result<Queries<'a>>;
}

impl<'a> IntoQueries<'a> for Queries<'a> {
    fn into_queries(self) -> Result<Queries<'a>> {
        Ok(self)
    }
}

impl<'a, T: IntoPoints<'a>> IntoQueries<'a> for T {
    fn into_queries(self) -> Result<Queries<'a>> {
        self.into_points().map(Queries::Rows)
    }
}
