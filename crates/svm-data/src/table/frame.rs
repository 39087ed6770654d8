//! A table's rows in memory, column by column.

use svm_model::schema::{Cell, Column, Kind};

use crate::number::is_missing;
use crate::{Error, Summary};

/// A source of rows of equal width.
pub(crate) trait Table: Send {
    /// The columns' names as written, if there is a header.
    fn header(&self) -> Option<&[String]>;

    fn width(&self) -> usize;

    /// What separates the cells of text.
    fn delimiter(&self) -> Option<u8>;

    /// The next rows, at most `max_rows`; none at the end.
    fn read(&mut self, max_rows: usize) -> Result<Frame, Error>;

    /// Records what is known of the file so far.
    fn describe(&self, summary: &mut Summary);
}

pub(crate) struct Frame {
    pub columns: Vec<Cells>,
    pub lines: Vec<u64>,
}

/// One column as the file has it.
pub(crate) enum Cells {
    /// NaN is missing.
    Numbers(Vec<f64>),
    Text(Texts),
}

impl Cells {
    pub fn truncate(&mut self, rows: usize) {
        match self {
            Self::Numbers(numbers) => numbers.truncate(rows),
            Self::Text(texts) => {
                texts.0.truncate(texts.iter().take(rows).map(|c| c.len() + 1).sum())
            }
        }
    }

    /// The cells as text; an array's numbers are written out first.
    pub fn texts(&mut self) -> &Texts {
        match self {
            Self::Text(texts) => texts,
            Self::Numbers(numbers) => {
                let mut texts = Texts::default();
                for number in numbers {
                    texts.push(&if number.is_nan() { String::new() } else { number.to_string() });
                }
                *self = Self::Text(texts);
                self.texts()
            }
        }
    }
}

/// Many short strings in one allocation, each ended by NUL.
#[derive(Clone, Default)]
pub(crate) struct Texts(String);

impl Texts {
    pub fn push(&mut self, cell: &str) {
        self.0.extend(cell.chars().filter(|&c| c != '\0').chain(['\0']));
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.split_terminator(['\0'])
    }
}

/// One column, interpreted.
pub(super) enum Values<'a> {
    /// NaN is missing.
    Numbers(Vec<f64>),
    Text(Vec<Option<&'a str>>),
    Unused,
}

impl<'a> Values<'a> {
    /// Text in which a word such as `NA` is a missing cell, unless `is_category` says otherwise.
    pub fn text(texts: &'a Texts, is_category: impl Fn(&str) -> bool) -> Self {
        let is_present = |cell: &&str| !is_missing(cell) || (!cell.is_empty() && is_category(cell));
        Self::Text(texts.iter().map(|cell| Some(cell).filter(is_present)).collect())
    }

    pub fn cell(&self, row: usize) -> Cell<'a> {
        match self {
            Self::Numbers(numbers) if !numbers[row].is_nan() => Cell::Number(numbers[row]),
            Self::Text(texts) => texts[row].map_or(Cell::Missing, Cell::Text),
            _ => Cell::Missing,
        }
    }
}

/// The sorted categories or classes of a column of text.
pub(super) fn categories(column: &Column) -> Option<&[String]> {
    match &column.kind {
        Kind::Category { categories, .. } => Some(categories),
        Kind::Label { classes } if !classes.is_empty() => Some(classes),
        _ => None,
    }
}

/// Every column's result, or the error that comes first in the file.
pub(super) fn earliest_error<T>(results: Vec<Result<T, Error>>) -> Result<Vec<T>, Error> {
    match results.iter().filter_map(|result| result.as_ref().err()).min_by_key(|e| e.line()) {
        Some(error) => Err(error.clone()),
        None => results.into_iter().collect(),
    }
}
