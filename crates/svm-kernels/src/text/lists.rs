//! Columns, dense vectors `[1, 0, 2]` and sparse vectors `{0: 1, 2: 2}`.

use std::ops::RangeInclusive;

use winnow::Parser;
use winnow::ascii::digit1;

use super::cursor::Cursor;
use crate::error::finite;
use crate::{Columns, Error, Points};

/// Numbers, ranges and names, up to and including the closing parenthesis.
pub(super) fn columns(text: &mut Cursor) -> Result<Columns, Error> {
    let (mut ranges, mut names) = (Vec::new(), Vec::new());
    text.items(')', |text| {
        if at_digit(text) || text.peek() == Some('-') {
            ranges.push(range(text)?);
            text.count(|used| &mut used.numbers)
        } else {
            names.push(text.name()?);
            text.count(|used| &mut used.names)
        }
    })?;
    Ok(Columns::new(ranges, names))
}

fn range(text: &mut Cursor) -> Result<RangeInclusive<u32>, Error> {
    let (place, first) = (text.place(), column(text)?);
    let last = match text.accept("..") {
        None => Some(first),
        Some(_) if text.skip('=') => Some(column(text)?),
        Some(_) if at_digit(text) => column(text)?.checked_sub(1),
        Some(_) => Some(u32::MAX),
    };
    let range = last.map(|last| first..=last).filter(|range| !range.is_empty());
    range.ok_or_else(|| text.error(place, "this range holds no column"))
}

fn at_digit(text: &Cursor) -> bool {
    text.peek().is_some_and(|c| c.is_ascii_digit())
}

fn column(text: &mut Cursor) -> Result<u32, Error> {
    let column = text.accept(digit1.parse_to());
    column.ok_or_else(|| text.error(text.place(), "expected a column from 0 to 4294967295"))
}

fn value(text: &mut Cursor) -> Result<f64, Error> {
    text.count(|used| &mut used.numbers)?;
    let (place, value) = (text.place(), text.number()?);
    text.locate(place, finite("this number", value))
}

pub(super) fn numbers(text: &mut Cursor) -> Result<Vec<f64>, Error> {
    let mut values = Vec::new();
    text.expect('[')?;
    text.items(']', |text| value(text).map(|value| values.push(value)))?;
    Ok(values)
}

/// One vector, as the only row.
pub(super) fn vector(text: &mut Cursor) -> Result<Points<'static>, Error> {
    let mut rows = Rows::starting_at(text);
    rows.read(text)?;
    rows.finish()
}

/// A list of vectors, all dense or all sparse.
pub(super) fn vectors(text: &mut Cursor) -> Result<Points<'static>, Error> {
    text.expect('[')?;
    let mut rows = Rows::starting_at(text);
    text.items(']', |text| rows.read(text))?;
    rows.finish()
}

struct Rows {
    sparse: bool,
    offsets: Vec<usize>,
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl Rows {
    fn starting_at(text: &Cursor) -> Rows {
        Rows { sparse: text.peek() == Some('{'), offsets: vec![0], indices: vec![], values: vec![] }
    }

    fn read(&mut self, text: &mut Cursor) -> Result<(), Error> {
        text.count(|used| &mut used.numbers)?;
        if self.sparse { self.read_sparse(text) } else { self.read_dense(text) }?;
        self.offsets.push(self.values.len());
        Ok(())
    }

    fn read_dense(&mut self, text: &mut Cursor) -> Result<(), Error> {
        let (place, row) = (text.place(), numbers(text)?);
        if let Some(first) = self.offsets.get(1).filter(|&&first| first != row.len()) {
            let cause = format!("this vector has {} values, but the first has {first}", row.len());
            return Err(text.error(place, cause));
        }
        self.values.extend(row);
        Ok(())
    }

    fn read_sparse(&mut self, text: &mut Cursor) -> Result<(), Error> {
        let mut previous = None;
        text.expect('{')?;
        text.items('}', |text| {
            let (place, index) = (text.place(), column(text)?);
            if previous.replace(index) >= Some(index) {
                return Err(text.error(place, "indices must rise"));
            }
            text.expect(':')?;
            self.indices.push(index);
            self.values.push(value(text)?);
            Ok(())
        })
    }

    fn finish(self) -> Result<Points<'static>, Error> {
        if self.sparse {
            let columns = self.indices.iter().max().map_or(0, |&last| last as usize + 1);
            return Points::sparse(self.offsets, self.indices, self.values, columns);
        }
        let columns = self.offsets.get(1).copied().unwrap_or(0);
        Points::dense(self.values, self.offsets.len() - 1, columns)
    }
}
