//! Precomputed kernels: rows that hold kernel values instead of features.

use crate::{Dataset, Error, Format};

/// The kernel's values between the rows of a training file.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelMatrix {
    /// The square matrix, row by row.
    pub values: Vec<f64>,
    /// For each row, the column of a point that holds the kernel's value with that row: the
    /// `0:id` of LIBSVM text, or the row's position in a table.
    pub ids: Vec<u32>,
}

impl Dataset {
    /// Takes the features as kernel values.
    ///
    /// LIBSVM rows are `label 0:id 1:k(x, x₁) 2:k(x, x₂) ...`, with ids from 1, and may be any
    /// subset of the full matrix's rows. A table must be square, apart from its label.
    pub fn kernel_matrix(&self) -> Result<KernelMatrix, Error> {
        let ids = self.ids().map_err(|error| error.in_file(&self.summary.file))?;
        let mut by_id: Vec<(u32, usize)> = ids.iter().copied().zip(0..).collect();
        by_id.sort_unstable();
        if let Some([(id, first), (_, second)]) = by_id.array_windows().find(|[a, b]| a.0 == b.0) {
            let cause = format!("line {} also has the id {id}", self.lines[*first]);
            return Err(Error::at(self.lines[*second], cause).in_file(&self.summary.file));
        }
        let mut values = Vec::new();
        let rows = ids.len();
        values.try_reserve_exact(rows.saturating_mul(rows)).map_err(|_| {
            Error::new(format!("a {rows} x {rows} matrix does not fit in memory"))
                .in_file(&self.summary.file)
        })?;
        values.resize(rows * rows, 0.0);
        for (point, row) in self.points.iter().zip(values.chunks_mut(rows.max(1))) {
            let mut wanted = by_id.iter().peekable();
            for (index, value) in point.entries() {
                while let Some(&(id, column)) = wanted.next_if(|&&(id, _)| id <= index) {
                    if id == index {
                        row[column] = value;
                    }
                }
            }
        }
        Ok(KernelMatrix { values, ids })
    }

    fn ids(&self) -> Result<Vec<u32>, Error> {
        let (rows, columns) = (self.points.len(), self.points.columns());
        if self.summary.format != Format::Libsvm {
            if rows != columns || !self.summary.filled.is_empty() {
                return Err(Error::new(format!(
                    "a precomputed kernel must be square with no value missing; this has {rows} \
                     rows of {columns} values"
                )));
            }
            return Ok((0..rows as u32).collect());
        }
        let ids = self.points.iter().zip(&self.lines).map(|(point, &line)| {
            match point.entries().next() {
                Some((0, id)) if id.fract() == 0.0 && (1.0..columns as f64).contains(&id) => {
                    Ok(id as u32)
                }
                _ => Err(Error::at(line, format!(
                    "a row of a precomputed kernel must start with 0:id, where id is its number \
                     from 1 to {}",
                    columns.saturating_sub(1)
                ))),
            }
        });
        ids.collect()
    }
}
