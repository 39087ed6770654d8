//! Reading a column as numbers, and settling its decimal mark.
//!
//! `1,234` is a different number under each mark. The other cells of its column decide, and failing
//! that the other columns.

use super::frame::{Cells, Texts};
use crate::error::quote;
use crate::number::{is_missing_number, parse};
use crate::{Decimal, Error};

/// How many cells can be read with only one of the marks.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    points: usize,
    commas: usize,
}

impl Marks {
    pub fn and(self, other: Self) -> Self {
        Self { points: self.points + other.points, commas: self.commas + other.commas }
    }

    fn most_common(self) -> Option<Decimal> {
        let most = if self.commas > self.points { Decimal::Comma } else { Decimal::Point };
        (self.points + self.commas > 0).then_some(most)
    }
}

/// What is known of the decimal mark from outside a column.
#[derive(Clone, Copy)]
pub(super) struct Convention {
    pub given: Option<Decimal>,
    pub table: Marks,
    pub delimiter: Option<u8>,
}

impl Convention {
    fn settle(self, column: Marks, ambiguous: &str) -> Option<Decimal> {
        let usual = match self.delimiter {
            // Spreadsheets turn to semicolons where the comma is the decimal mark.
            Some(b';') => None,
            Some(b',') => Some(Decimal::Point),
            _ => (!ambiguous.contains(',')).then_some(Decimal::Point),
        };
        let table = match self.table {
            Marks { points: 0, commas: 0 } => usual,
            Marks { points: 0, .. } | Marks { commas: 0, .. } => self.table.most_common(),
            _ => None,
        };
        self.given.or(column.most_common()).or(table)
    }
}

/// One pass over a column.
#[derive(Default)]
pub(super) struct Survey {
    /// The cells as read with a decimal point; NaN where that gives no number.
    values: Vec<f64>,
    pub marks: Marks,
    pub numbers: usize,
    pub words: usize,
    /// The first row whose value depends on the mark.
    ambiguous: Option<usize>,
}

impl Survey {
    pub fn of(cells: &mut Cells) -> Self {
        let mut survey = Self::default();
        match cells {
            Cells::Text(texts) => texts.iter().for_each(|cell| survey.push(cell)),
            Cells::Numbers(values) => {
                (survey.numbers, survey.values) = (values.len(), std::mem::take(values));
            }
        }
        survey
    }

    fn push(&mut self, cell: &str) {
        let point = parse(cell, Decimal::Point);
        let has_mark = cell.bytes().any(|byte| matches!(byte, b'.' | b','));
        let comma = if has_mark { parse(cell, Decimal::Comma) } else { point };
        match (point, comma) {
            (None, None) => self.words += usize::from(!is_missing_number(cell)),
            (Some(_), None) => self.marks.points += 1,
            (None, Some(_)) => self.marks.commas += 1,
            _ if has_mark => self.ambiguous = self.ambiguous.or(Some(self.values.len())),
            _ => {}
        }
        self.numbers += usize::from(point.or(comma).is_some());
        self.values.push(point.unwrap_or(f64::NAN));
    }

    /// The column's numbers, with NaN for a missing cell. Any other cell is an error.
    pub fn into_numbers(
        self,
        cells: &Cells,
        convention: Convention,
        place: Place,
    ) -> Result<Vec<f64>, Error> {
        let Cells::Text(texts) = cells else { return Ok(self.values) };
        let ambiguous = self.ambiguous.and_then(|row| Some((row, texts.iter().nth(row)?)));
        let decimal =
            match (convention.settle(self.marks, ambiguous.map_or("", |a| a.1)), ambiguous) {
                (Some(decimal), _) => decimal,
                (None, None) => Decimal::Point,
                (None, Some((row, cell))) => {
                    return Err(place.error(row, format_args!(
                    "has {}, where the mark could be decimal or group thousands; give --decimal \
                     point or --decimal comma",
                    quote(cell)
                )));
                }
            };
        if decimal == Decimal::Point && self.words + self.marks.commas == 0 {
            return Ok(self.values);
        }
        strictly(texts, decimal, place)
    }
}

fn strictly(texts: &Texts, decimal: Decimal, place: Place) -> Result<Vec<f64>, Error> {
    let read = |(row, cell)| match parse(cell, decimal) {
        Some(value) => Ok(value),
        None if is_missing_number(cell) => Ok(f64::NAN),
        None if crate::number::is_number(cell) => {
            let mark = if decimal == Decimal::Point { "point" } else { "comma" };
            let cell = quote(cell);
            Err(place.error(row, format_args!("has a decimal {mark}, but this row has {cell}")))
        }
        None => Err(place.error(
            row,
            format_args!("holds numbers, but this row has {}{}", quote(cell), place.advice),
        )),
    };
    texts.iter().enumerate().map(read).collect()
}

/// A column, for messages.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub name: &'a str,
    pub lines: &'a [u64],
    /// What to do about a stray word.
    pub advice: &'a str,
}

impl Place<'_> {
    pub fn error(self, row: usize, fault: impl std::fmt::Display) -> Error {
        Error::at(self.lines[row], format!("column {} {fault}", quote(self.name)))
    }
}
