//! Scores from kernel values that the caller has computed.

use rayon::prelude::*;
use svm_kernels::{Point, Points};

use crate::{Model, Result, error::require, model::Basis, predict::rows_per_task};

impl Model {
    /// Scores rows of kernel values against the support vectors, or else all training rows.
    pub(crate) fn score_given_rows(
        &self,
        chunk: &Points,
        against_support: bool,
    ) -> Result<Vec<f64>> {
        let outputs = self.outputs();
        let mut scores = vec![0.0; chunk.len() * outputs];
        let work = self.expansion.coefficients.len();
        let rows = scores.par_chunks_mut(outputs).with_min_len(rows_per_task(work)).enumerate();
        rows.try_for_each_init(Vec::new, |values, (row, out)| match chunk.row(row) {
            Point::Dense(values) if against_support => self.score_kernel_values(values, out),
            point => self.score_given(point, values, out),
        })?;
        Ok(scores)
    }

    /// Scores a row that holds its kernel values against all training rows.
    pub(crate) fn score_given(
        &self,
        row: Point,
        room: &mut Vec<f64>,
        out: &mut [f64],
    ) -> Result<()> {
        let Basis::Given { columns, .. } = &self.basis else {
            unreachable!("the model has a kernel")
        };
        room.clear();
        room.extend(columns.iter().map(|&column| given_value(row, column)));
        self.score_kernel_values(room, out)
    }

    fn score_kernel_values(&self, values: &[f64], out: &mut [f64]) -> Result<()> {
        self.expansion.score(values, out);
        require!(
            out.iter().all(|score| score.is_finite()),
            "a score overflows, or is not a number"
        );
        Ok(())
    }
}

/// The kernel value against training row `column`, in either layout of `Queries::Rows`.
pub(crate) fn given_value(row: Point, column: usize) -> f64 {
    match row {
        Point::Dense(values) => values[column],
        Point::Sparse { indices, values } => {
            let (wanted, usual) = (column as u32 + 1, column + 1);
            let position = match indices.get(usual) {
                Some(&index) if index == wanted => Ok(usual),
                _ => indices.binary_search(&wanted),
            };
            position.map_or(0.0, |position| values[position])
        }
    }
}
