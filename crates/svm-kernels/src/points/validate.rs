use super::{Pattern, Points, Table};
use crate::point::all;
use crate::{Error, Point};

/// Columns are numbered by `u32`. Rows share the limit, since rows without columns take no space
/// and nothing else would bound their declared number.
const LONGEST_SIDE: u64 = 1 << 32;

impl<'a> Table<'a> {
    pub(super) fn validate(self) -> Result<Points<'a>, Error> {
        self.check_shape().map_err(Error::Shape)?;
        let points = Points(self);
        if points.is_sparse() || !all(points.values(), f64::is_finite) {
            for (row, point) in points.iter().enumerate() {
                point.validate(row)?;
                check_width(point, row, points.columns())?;
            }
        }
        Ok(points)
    }

    fn check_shape(&self) -> Result<(), String> {
        let (rows, columns, stored) = (self.rows, self.columns, self.values.len());
        if rows.max(columns) as u64 > LONGEST_SIDE {
            return Err(format!("{rows} rows of {columns} columns: the limit on each is 2^32"));
        }
        match &self.pattern {
            Some(pattern) => pattern.check(rows, stored),
            None if rows.checked_mul(columns) == Some(stored) => Ok(()),
            None => Err(format!("{stored} values do not make {rows} rows of {columns} columns")),
        }
    }
}

impl Pattern<'_> {
    fn check(&self, rows: usize, stored: usize) -> Result<(), String> {
        let Pattern { offsets, indices } = self;
        if indices.len() != stored {
            return Err(format!("there are {} indices and {stored} values", indices.len()));
        }
        let spans_all = offsets.first() == Some(&0) && offsets.last() == Some(&stored);
        if !(spans_all && offsets.len() - 1 == rows && offsets.is_sorted()) {
            return Err(format!(
                "the offsets must run from 0 to {stored}, never fall, and be one more than the rows"
            ));
        }
        Ok(())
    }
}

fn check_width(point: Point, row: usize, columns: usize) -> Result<(), Error> {
    match point {
        Point::Sparse { indices: &[.., last], .. } if last as usize >= columns => Err(
            Error::Shape(format!("row {row} has index {last}, but there are {columns} columns")),
        ),
        _ => Ok(()),
    }
}
