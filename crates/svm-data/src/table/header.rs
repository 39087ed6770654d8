//! Whether a table's first row names its columns.
//!
//! A wrong answer loses a row or invents one, and `csv-nose` compares only the first two rows. This
//! weighs whole columns, and admits when it cannot tell.

use std::collections::HashSet;

use svm_model::schema::Schema;

use super::frame::categories;
use super::records::Record;
use crate::number::{self, is_missing_number, is_number};

/// Whether `first` is unlike the rows below it; `None` if the evidence points both ways.
pub(super) fn is_header(
    first: &[String],
    body: &[Record],
    schema: Option<&Schema>,
) -> Option<bool> {
    let binding = schema.and_then(|schema| schema.bind_by_position(first.len()).ok());
    let mut columns = binding.iter().flat_map(|binding| binding.columns());
    if columns.any(|(at, column)| categories(column).is_some_and(|all| all.contains(&first[at]))) {
        return Some(false);
    }
    let has_number = first.iter().any(|cell| is_number(cell));
    if body.is_empty() {
        return Some(!has_number && !first.iter().all(|cell| is_missing_number(cell)));
    }
    // Joined files repeat their header, which must not pass for a value.
    let body = body.iter().filter(|record| has_number || !record.cells().eq(first));
    Evidence::gather(first, body).verdict()
}

/// How the cells of the first row compare with the columns below them.
#[derive(Default)]
struct Evidence {
    words_over_numbers: usize,
    /// The numbers that stand over numbers.
    numbers: Vec<f64>,
    /// Whether a whole number stands over a column with none.
    over_fractions: bool,
    /// The cells that stand over text.
    words: usize,
    /// Those of them that occur again in their column.
    recurring: usize,
    /// Those that do not, though the column's other words do.
    strangers: usize,
}

impl Evidence {
    fn gather<'a>(first: &[String], body: impl Iterator<Item = &'a Record>) -> Self {
        let mut rows: Vec<_> = body.map(Record::cells).collect();
        let mut evidence = Self::default();
        for cell in first {
            let below = rows.iter_mut().filter_map(Iterator::next);
            let below: Vec<&str> = below.filter(|cell| !is_missing_number(cell)).collect();
            if !is_missing_number(cell) {
                evidence.add(cell, &below);
            }
        }
        evidence
    }

    fn add(&mut self, cell: &str, below: &[&str]) {
        let value = number::parse_either(cell);
        let numbers = below.iter().filter(|cell| is_number(cell)).count();
        if 2 * numbers + usize::from(value.is_some()) <= below.len() {
            let distinct: HashSet<&str> = below.iter().copied().collect();
            self.words += 1;
            self.recurring += usize::from(distinct.contains(cell));
            self.strangers +=
                usize::from(!distinct.contains(cell) && 2 * distinct.len() < below.len());
        } else if let Some(value) = value {
            self.numbers.push(value);
            let has_mark = |cell: &str| cell.contains(['.', ',']);
            self.over_fractions |=
                numbers > 0 && !has_mark(cell) && below.iter().all(|c| has_mark(c));
        } else {
            self.words_over_numbers += 1;
        }
    }

    fn verdict(&self) -> Option<bool> {
        let Self { words_over_numbers, numbers, recurring, .. } = self;
        if numbers.is_empty() {
            return Some(*words_over_numbers > 0 || 2 * recurring < self.words);
        }
        // Columns may be numbered, as pandas does, or named by years or wavelengths.
        let steps = || numbers.array_windows().map(|[last, next]| next - last);
        let counts = numbers.len() >= 2 && steps().all(|step| step == 1.0);
        let is_series =
            numbers.len() >= 3 && (steps().all(|s| s > 0.0) || steps().all(|s| s < 0.0));
        let has_stranger = self.strangers > 0;
        if *words_over_numbers > 0 {
            let is_likely =
                *words_over_numbers > numbers.len() || counts || is_series || has_stranger;
            return (*recurring == 0 && is_likely).then_some(true);
        }
        let is_long = numbers.len() >= 6;
        let are_years = counts && (1900.0..2100.0).contains(&numbers[0]);
        let are_positions =
            counts && numbers[0] == 0.0 && (is_long || self.over_fractions || has_stranger);
        Some(
            *recurring == 0 && (are_years || are_positions || is_series && is_long && has_stranger),
        )
    }
}
