//! Whole matrices and products, in f64.

use nalgebra::DMatrix;
use svm_kernels::{Kernel, Points};

use crate::fill::fill;
use crate::tile::{Engine, Strips};
use crate::{Block, Error, Gram, Level, Precision, Usage};

/// The matrix of k(xᵢ, xⱼ).
pub fn matrix(kernel: &Kernel, points: &Points<'_>) -> Result<DMatrix<f64>, Error> {
    let mut matrix = cross_matrix(kernel, points, points)?;
    // Users compare the diagonal with 1, which an expanded distance can miss in the last place.
    for (index, point) in points.iter().enumerate() {
        matrix[(index, index)] = kernel.eval(point, point);
    }
    Ok(matrix)
}

/// The matrix of k(xᵢ, zⱼ), for x in `rows` and z in `columns`.
pub fn cross_matrix(
    kernel: &Kernel,
    rows: &Points<'_>,
    columns: &Points<'_>,
) -> Result<DMatrix<f64>, Error> {
    let engine = Engine::new(kernel, rows.view().into(), Level::new())?;
    kernel.check_points(columns)?;
    let strips = Strips::new(&engine, (0..rows.len()).collect());
    let mut entries = vec![0.0; rows.len() * columns.len()];
    let all: Vec<usize> = (0..columns.len()).collect();
    fill(&engine, &strips, &engine.sample(columns.view()), &all, &mut entries, &|| false)?;
    Error::check_finite(&entries, rows.len(), |column, row| (row, column))?;
    Ok(DMatrix::from_vec(rows.len(), columns.len(), entries))
}

/// The entries of `gram` on these rows and columns.
pub fn submatrix(
    gram: &dyn Gram,
    rows: &[usize],
    columns: &[usize],
) -> Result<DMatrix<f64>, Error> {
    let mut view = gram.view(rows, Precision::Double, Usage::Repeated);
    if rows == columns {
        let entries = match view.block(&(0..rows.len()).collect::<Vec<_>>())? {
            Block::Double(entries) => entries.to_vec(),
            Block::Single(entries) => entries.iter().map(|&entry| entry.into()).collect(),
        };
        return Ok(DMatrix::from_vec(rows.len(), rows.len(), entries).transpose());
    }
    let mut entries = vec![0.0; rows.len() * columns.len()];
    for (&column, out) in columns.iter().zip(entries.chunks_mut(rows.len().max(1))) {
        view.accumulate(&[column], &[1.0], out, &|| false)?;
    }
    Ok(DMatrix::from_vec(rows.len(), columns.len(), entries))
}

/// K(rows, columns) · coefficients: the scores of held-out rows, less the bias.
pub fn multiply(
    gram: &dyn Gram,
    rows: &[usize],
    columns: &[usize],
    coefficients: &[f64],
) -> Result<Vec<f64>, Error> {
    Error::check_count("coefficients, one a column", columns.len(), coefficients.len())?;
    let terms = columns.iter().copied().zip(coefficients.iter().copied());
    let (columns, coefficients): (Vec<usize>, Vec<f64>) =
        terms.filter(|term| term.1 != 0.0).unzip();
    let mut sums = vec![0.0; rows.len()];
    gram.view(rows, Precision::Double, Usage::Once).accumulate(
        &columns,
        &coefficients,
        &mut sums,
        &|| false,
    )?;
    Ok(sums)
}
