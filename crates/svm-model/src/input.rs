//! The forms in which rows are accepted.

use nalgebra::DMatrix;
use svm_kernels::Points;

use crate::Result;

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
        Ok(Points::from_matrix(self)?)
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
        Ok(Points::from_rows(rows)?)
    }
}

impl Row for &[f64] {
    fn gather(rows: &[Self]) -> Result<Points<'_>> {
        Ok(Points::from_rows(rows)?)
    }
}

impl Row for Vec<(u32, f64)> {
    fn gather(rows: &[Self]) -> Result<Points<'_>> {
        Ok(Points::from_sparse_rows(rows.iter().map(|row| row.iter().copied()))?)
    }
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
