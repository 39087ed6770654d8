//! Where a table starts, and how wide it is.

use std::collections::BTreeMap;

use svm_model::schema::Schema;

use super::header::is_header;
use super::records::Record;
use crate::Error;
use crate::number::is_number;

/// How far down to look for the columns that a model knows.
const MAX_TITLES: usize = 50;
const UNCLEAR: &str = "this row has both words and numbers above columns of numbers, so it could \
                       be names or data; give --header or --no-header";

pub(super) struct Layout {
    /// The records above the header, or above the data if there is none.
    pub titles: usize,
    pub header: Option<Vec<String>>,
    pub width: usize,
}

impl Layout {
    /// Judges by the first records, and by the model's schema if there is one.
    pub fn find(
        sample: &[Record],
        has_header: Option<bool>,
        schema: Option<&Schema>,
    ) -> Result<Self, Error> {
        let shape = Shape::of(sample).ok_or_else(Error::no_rows)?;
        let with_header = |row: usize| {
            let names = shape.names(&sample[row]);
            Self { titles: row, width: names.len(), header: Some(names) }
        };
        let known = schema.filter(|schema| schema.is_named() && has_header != Some(false));
        let binds = |record| known.is_some_and(|schema| schema.bind(&shape.names(record)).is_ok());
        if let Some(row) = sample.iter().take(MAX_TITLES).position(binds) {
            return Ok(with_header(row));
        }

        let start =
            sample.array_windows().take_while(|[row, next]| shape.is_title(row, next)).count();
        // A row of several cells is a title only above a header. Otherwise it must not vanish.
        let is_remark = |record: &&Record| record.is_comment(shape.fields) || record.extent() == 1;
        let remarks = sample[..start].iter().take_while(is_remark).count();
        // NumPy writes the header as a comment.
        let commented = start.checked_sub(1).filter(|&row| {
            sample[row].is_comment(shape.fields) && shape.names(&sample[row]).len() == shape.extent
        });
        for row in [Some(start), commented, Some(remarks)].into_iter().flatten() {
            let judge = || is_header(&shape.names(&sample[row]), &sample[row + 1..], schema);
            if has_header.or_else(judge).ok_or_else(|| Error::at(sample[row].line, UNCLEAR))? {
                return Ok(with_header(row));
            }
        }
        // The first empty column is kept: it may hold labels that the sample lacks.
        Ok(Self { titles: remarks, header: None, width: shape.fields.min(shape.extent + 1) })
    }
}

struct Shape {
    /// The fields of a usual row.
    fields: usize,
    /// The same without the empty ones that end every row.
    extent: usize,
}

impl Shape {
    fn of(sample: &[Record]) -> Option<Self> {
        // The commonest length, and of equals the greatest. Comments only break ties.
        let mut counts: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for record in sample {
            let (rows, comments) = counts.entry(record.len()).or_default();
            *if record.is_comment(record.len()) { comments } else { rows } += 1;
        }
        let (fields, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
        let usual = sample.iter().filter(|record| record.len() == fields);
        Some(Self { fields, extent: usual.map(Record::extent).max()? })
    }

    fn is_title(&self, record: &Record, next: &Record) -> bool {
        let filled: Vec<&str> = record.cells().filter(|cell| !cell.is_empty()).collect();
        let starts_with_word = filled.first().is_some_and(|cell| !is_number(cell));
        let names_all_but_index = filled.len() + 1 == self.extent && record.extent() == self.extent;
        let is_sparse = 2 * filled.len() <= self.extent && !names_all_but_index;
        let is_misfit = record.extent() > self.fields || record.len() + 1 < self.extent;
        let stands_apart = next.line > record.line + 1
            && (record.extent() < self.extent || filled.iter().any(|cell| is_number(cell)));
        record.is_comment(self.fields)
            || starts_with_word && (is_sparse || is_misfit || stands_apart)
    }

    /// A record's cells as the names of the columns.
    fn names(&self, record: &Record) -> Vec<String> {
        let mut names: Vec<String> = record.cells().map(String::from).collect();
        if names.len() == self.fields + 1 && names[0] == "#" {
            names.remove(0);
        } else if let Some(name) = names[0].strip_prefix("# ") {
            names[0] = name.trim().into();
        } else if names.len() + 1 == self.fields && self.extent == self.fields {
            // R leaves the column of row names out of the header.
            names.insert(0, String::new());
        }
        while names.len() > self.extent.max(1) && names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        names
    }
}
