//! CSV and its relatives.

use std::vec;

use svm_model::schema::{MAX_COLUMNS, Schema};

use super::dialect;
use super::frame::{Cells, Frame, Table, Texts};
use super::layout::Layout;
use super::records::{Record, Records};
use crate::error::quote;
use crate::number::is_number;
use crate::text::{Block, Text};
use crate::{Error, Format, Summary, Syntax};

const SAMPLE_ROWS: usize = 500;
const SAMPLE_CELLS: usize = 200_000;

pub(crate) struct Delimited {
    records: Records,
    /// Records that were read to find the layout, and are still to be returned.
    sample: vec::IntoIter<Record>,
    layout: Layout,
    skipped_rows: usize,
}

impl Delimited {
    pub fn open(
        text: Text,
        first: Block,
        syntax: &Syntax,
        schema: Option<&Schema>,
    ) -> Result<Self, Error> {
        let given = syntax.delimiter.map(|delimiter| delimiter.0);
        let delimiter = given.unwrap_or_else(|| dialect::delimiter(&first.bytes, schema));
        let mut records = Records::new(text, first, delimiter);
        let (mut sample, mut record) = (Vec::new(), Record::default());
        let (mut cells, mut skipped_rows) = (0, 0);
        while (sample.len() < 4 || sample.len() < SAMPLE_ROWS && cells < SAMPLE_CELLS)
            && records.read(&mut record)?
        {
            if record.len() > MAX_COLUMNS {
                let cause = format!("{} columns; the limit is {MAX_COLUMNS}", record.len());
                return Err(Error::at(record.line, cause));
            }
            cells += record.len();
            if record.extent() > 0 || record.is_quoted_gap() {
                sample.push(record.clone());
            } else {
                skipped_rows += usize::from(record.len() > 1);
            }
        }
        let layout = Layout::find(&sample, syntax.header, schema)?;
        sample.drain(..layout.titles + usize::from(layout.header.is_some()));
        skipped_rows += layout.titles;
        Ok(Self { records, sample: sample.into_iter(), layout, skipped_rows })
    }

    fn next_record(&mut self, record: &mut Record) -> Result<bool, Error> {
        match self.sample.next() {
            Some(sampled) => *record = sampled,
            None => return self.records.read(record),
        }
        Ok(true)
    }

    /// Files that were joined repeat their header. One of numbers alone may equal a row of data.
    fn repeats_header(&self, record: &Record) -> bool {
        self.layout.header.as_ref().is_some_and(|names| {
            record.cells().take(names.len()).eq(names) && !names.iter().all(|name| is_number(name))
        })
    }

    /// Whether a record is a row of data. One that is neither that nor clearly something else is
    /// an error.
    fn is_data(&self, record: &Record) -> Result<bool, Error> {
        let (width, extent) = (self.layout.width, record.extent());
        if extent == 0 {
            return Ok(width == 1 && record.is_quoted_gap());
        }
        if record.len() >= width && extent <= width {
            return Ok(!self.repeats_header(record));
        }
        if record.is_comment(width) {
            return Ok(false);
        }
        let found = if extent > width { extent } else { record.len() };
        let delimiter = char::from(self.records.delimiter);
        let first = quote(record.cells().next().unwrap_or_default());
        Err(Error::at(
            record.line,
            format!(
                "the table has {width} columns, separated by {delimiter:?}, but this row has {found}, \
             starting with {first}"
            ),
        ))
    }
}

impl Table for Delimited {
    fn header(&self) -> Option<&[String]> {
        self.layout.header.as_deref()
    }

    fn width(&self) -> usize {
        self.layout.width
    }

    fn delimiter(&self) -> Option<u8> {
        Some(self.records.delimiter)
    }

    fn read(&mut self, max_rows: usize) -> Result<Frame, Error> {
        let mut columns = vec![Texts::default(); self.width()];
        let (mut lines, mut record) = (Vec::new(), Record::default());
        while lines.len() < max_rows && self.next_record(&mut record)? {
            if self.is_data(&record)? {
                columns.iter_mut().zip(record.cells()).for_each(|(column, cell)| column.push(cell));
                lines.push(record.line);
            } else {
                self.skipped_rows += usize::from(record.len() > 1 || record.extent() > 0);
            }
        }
        Ok(Frame { columns: columns.into_iter().map(Cells::Text).collect(), lines })
    }

    fn describe(&self, summary: &mut Summary) {
        summary.format = Format::Table;
        summary.header = self.layout.header.is_some();
        summary.encoding = self.records.guessed_encoding();
        summary.skipped_rows = self.skipped_rows;
    }
}
