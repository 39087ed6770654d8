mod convert;
mod validate;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use crate::{Error, Point};

/// Rows of finite features, dense (row-major) or sparse (compressed rows), borrowed or owned.
///
/// Every way of making them checks them, deserialising too.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Points<'a>(Table<'a>);

/// Points that may not have been checked. Saved models hold this, so its shape is a file format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Table<'a> {
    rows: usize,
    columns: usize,
    pattern: Option<Pattern<'a>>,
    values: Cow<'a, [f64]>,
}

/// Where the values of sparse rows belong.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Pattern<'a> {
    offsets: Cow<'a, [usize]>,
    indices: Cow<'a, [u32]>,
}

impl<'a> Points<'a> {
    /// `rows` rows of `columns` values each, one row after another.
    pub fn dense(
        values: impl Into<Cow<'a, [f64]>>,
        rows: usize,
        columns: usize,
    ) -> Result<Self, Error> {
        Table { rows, columns, pattern: None, values: values.into() }.validate()
    }

    /// Compressed rows: row `i` holds the indices and values in `offsets[i]..offsets[i + 1]`.
    /// Within a row, indices rise strictly and stay below `columns`.
    pub fn sparse(
        offsets: impl Into<Cow<'a, [usize]>>,
        indices: impl Into<Cow<'a, [u32]>>,
        values: impl Into<Cow<'a, [f64]>>,
        columns: usize,
    ) -> Result<Self, Error> {
        let pattern = Pattern { offsets: offsets.into(), indices: indices.into() };
        let rows = pattern.offsets.len().saturating_sub(1);
        Table { rows, columns, pattern: Some(pattern), values: values.into() }.validate()
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of columns, stored or not.
    #[inline]
    pub fn columns(&self) -> usize {
        self.0.columns
    }

    /// Whether the rows are [`Point::Sparse`].
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.0.pattern.is_some()
    }

    /// All stored values, one row after another.
    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.0.values
    }

    /// The offsets and indices of sparse points, as given to [`Points::sparse`].
    pub fn pattern(&self) -> Option<(&[usize], &[u32])> {
        self.0.pattern.as_ref().map(|pattern| (&*pattern.offsets, &*pattern.indices))
    }

    /// One row.
    ///
    /// # Panics
    /// If there is no such row.
    #[inline]
    pub fn row(&self, row: usize) -> Point<'_> {
        let Table { rows, columns, pattern, values } = &self.0;
        assert!(row < *rows, "there is no row {row} among {rows}");
        match pattern {
            None => Point::Dense(&values[row * columns..][..*columns]),
            Some(Pattern { offsets, indices }) => {
                let span = offsets[row]..offsets[row + 1];
                Point::Sparse { indices: &indices[span.clone()], values: &values[span] }
            }
        }
    }

    /// The rows, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Point<'_>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    /// A copy of some rows, in the order given.
    ///
    /// # Panics
    /// If one of them does not exist.
    pub fn select(&self, rows: &[usize]) -> Points<'static> {
        let stored = rows.iter().map(|&row| self.row(row).values().len()).sum();
        let mut values = Vec::with_capacity(stored);
        let mut indices = Vec::with_capacity(if self.is_sparse() { stored } else { 0 });
        let mut offsets = vec![0];
        for &row in rows {
            let point = self.row(row);
            values.extend_from_slice(point.values());
            if let Point::Sparse { indices: own, .. } = point {
                indices.extend_from_slice(own);
                offsets.push(indices.len());
            }
        }
        let pattern =
            self.is_sparse().then(|| Pattern { offsets: offsets.into(), indices: indices.into() });
        Points(Table { rows: rows.len(), columns: self.columns(), pattern, values: values.into() })
    }

    /// A run of rows, whose values are borrowed.
    ///
    /// # Panics
    /// If one of them does not exist.
    pub fn slice(&self, rows: Range<usize>) -> Points<'_> {
        assert!(rows.end <= self.len(), "there is no row {} among {}", rows.end - 1, self.len());
        let start = |row| self.pattern().map_or(row * self.columns(), |(offsets, _)| offsets[row]);
        let span = start(rows.start)..start(rows.end);
        let pattern = self.pattern().map(|(offsets, indices)| Pattern {
            offsets: offsets[rows.start..=rows.end].iter().map(|at| at - span.start).collect(),
            indices: indices[span.clone()].into(),
        });
        Points(Table { rows: rows.len(), pattern, values: self.values()[span].into(), ..self.0 })
    }

    /// The same points, borrowed.
    pub fn view(&self) -> Points<'_> {
        let pattern = self
            .pattern()
            .map(|(offsets, indices)| Pattern { offsets: offsets.into(), indices: indices.into() });
        Points(Table { pattern, values: self.values().into(), ..self.0 })
    }

    /// The same points, copied if they were borrowed.
    pub fn into_owned(self) -> Points<'static> {
        let Table { rows, columns, pattern, values } = self.0;
        let pattern = pattern.map(|Pattern { offsets, indices }| Pattern {
            offsets: offsets.into_owned().into(),
            indices: indices.into_owned().into(),
        });
        Points(Table { rows, columns, pattern, values: values.into_owned().into() })
    }
}

impl fmt::Debug for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} × {} {:?}", self.len(), self.columns(), Vec::from_iter(self.iter()))
    }
}

impl<'de> Deserialize<'de> for Points<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Table::deserialize(deserializer)?.validate().map_err(serde::de::Error::custom)
    }
}
