//! Training rows that are kernel values.

use std::borrow::Cow;

use svm_gram::Precomputed;
use svm_kernels::Points;

use crate::{Error, Result, error::require, given::given_value, model::Basis};

pub(super) struct KernelRows<'a> {
    pub rows: Points<'a>,
    /// For each row, which kernel value of any row is the one against it.
    columns: Vec<usize>,
    width: usize,
}

impl<'a> KernelRows<'a> {
    pub fn new(rows: Points<'a>) -> Result<Self> {
        let count = rows.len();
        if !rows.is_sparse() {
            let width = rows.columns();
            require!(width == count, "a precomputed kernel must be square, not {count} × {width}");
            return Ok(Self { rows, columns: (0..count).collect(), width });
        }
        let width = rows.columns().saturating_sub(1);
        let column = |row| match rows.row(row).entries().next() {
            Some((0, id)) if id.fract() == 0.0 && (1.0..=width as f64).contains(&id) => {
                Ok(id as usize - 1)
            }
            _ => {
                let cause = format!("a precomputed row must start with 0:N, for N in 1 to {width}");
                Err(Error::Row { row, cause })
            }
        };
        let columns = (0..count).map(column).collect::<Result<_>>()?;
        Ok(Self { rows, columns, width })
    }

    pub fn gram(&self) -> Result<Precomputed<'_>> {
        let values = if self.rows.is_sparse() {
            Cow::Owned(self.gather()?)
        } else {
            self.rows.values().into()
        };
        let gram = Precomputed::new(values, self.rows.len())?;
        svm_gram::check_definite(&gram)?;
        Ok(gram)
    }

    pub fn basis(&self, support: &[usize]) -> Basis {
        let columns = support.iter().map(|&row| self.columns[row]).collect();
        Basis::Given { columns, width: Some(self.width) }
    }

    fn gather(&self) -> Result<Vec<f64>> {
        let (count, mut values) = (self.rows.len(), Vec::new());
        let fits = values.try_reserve_exact(count.saturating_mul(count)).is_ok();
        require!(fits, "a precomputed kernel of {count} rows does not fit in memory");
        for row in self.rows.iter() {
            values.extend(self.columns.iter().map(|&column| given_value(row, column)));
        }
        Ok(values)
    }
}
