use std::ops::RangeInclusive;

use crate::Error;

/// One borrowed row of features. Every column that it does not store is 0, so any two points can be
/// compared, whatever their lengths and layouts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point<'a> {
    /// The values of columns 0, 1, 2 and so on.
    Dense(&'a [f64]),
    /// The values of some columns.
    Sparse {
        /// The columns, strictly rising.
        indices: &'a [u32],
        /// One value for each index.
        values: &'a [f64],
    },
}

impl<'a> Point<'a> {
    /// The stored values, in order.
    #[inline]
    pub fn values(self) -> &'a [f64] {
        match self {
            Point::Dense(values) | Point::Sparse { values, .. } => values,
        }
    }

    /// The stored entries as (column, value), in order.
    #[inline]
    pub fn entries(self) -> impl Iterator<Item = (u32, f64)> + Clone + 'a {
        self.values().iter().enumerate().map(move |(place, &value)| match self {
            Point::Dense(_) => (place as u32, value),
            Point::Sparse { indices, .. } => (indices[place], value),
        })
    }

    /// The value of one column.
    pub fn get(self, column: u32) -> f64 {
        match self {
            Point::Dense(values) => values.get(column as usize).copied().unwrap_or(0.0),
            Point::Sparse { indices, values } => {
                indices.binary_search(&column).map_or(0.0, |place| values[place])
            }
        }
    }

    /// The stored values of a run of columns.
    pub(crate) fn values_within(self, span: &RangeInclusive<u32>) -> &'a [f64] {
        let stored_before = |column: u64| match self {
            Point::Dense(values) => column.min(values.len() as u64) as usize,
            Point::Sparse { indices, .. } => indices.partition_point(|&at| u64::from(at) < column),
        };
        let (first, last) = (u64::from(*span.start()), u64::from(*span.end()));
        &self.values()[stored_before(first)..stored_before(last + 1)]
    }

    /// The same columns with other values.
    pub(crate) fn with_values(self, values: &'a [f64]) -> Point<'a> {
        match self {
            Point::Dense(_) => Point::Dense(values),
            Point::Sparse { indices, .. } => Point::Sparse { indices, values },
        }
    }

    /// Checks that indices rise and values are finite. `row` is for the message.
    pub(crate) fn validate(self, row: usize) -> Result<(), Error> {
        if let Point::Sparse { indices, values } = self {
            if indices.len() != values.len() {
                let (indices, values) = (indices.len(), values.len());
                return Err(Error::Shape(format!(
                    "row {row} has {indices} indices and {values} values"
                )));
            }
            if let Some([before, after]) = indices.array_windows().find(|[a, b]| a >= b) {
                return Err(Error::Shape(format!(
                    "row {row} has index {after} after {before}; indices must rise"
                )));
            }
        }
        if all(self.values(), f64::is_finite) {
            return Ok(());
        }
        let culprit = self.entries().find(|(_, value)| !value.is_finite());
        culprit.map_or(Ok(()), |(column, value)| Err(Error::NotFinite { row, column, value }))
    }
}

/// `Iterator::all` without its early exit, which would keep the loop from being vectorised.
#[inline]
pub(crate) fn all(values: &[f64], holds: impl Fn(f64) -> bool) -> bool {
    values.iter().fold(true, |so_far, &value| so_far & holds(value))
}

impl<'a> From<&'a [f64]> for Point<'a> {
    fn from(values: &'a [f64]) -> Self {
        Point::Dense(values)
    }
}

impl<'a, const N: usize> From<&'a [f64; N]> for Point<'a> {
    fn from(values: &'a [f64; N]) -> Self {
        Point::Dense(values)
    }
}

impl<'a> From<&'a Vec<f64>> for Point<'a> {
    fn from(values: &'a Vec<f64>) -> Self {
        Point::Dense(values)
    }
}

impl<'a> From<&'a nalgebra::DVector<f64>> for Point<'a> {
    fn from(vector: &'a nalgebra::DVector<f64>) -> Self {
        Point::Dense(vector.as_slice())
    }
}
