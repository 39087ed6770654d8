//! Delimited text into records, each with its line.

use std::io::{self, Read};

use csv::StringRecord;

use crate::Error;
use crate::text::{Block, Text, count_lines};

#[derive(Clone, Default)]
pub(super) struct Record {
    fields: StringRecord,
    pub line: u64,
}

impl Record {
    /// The fields, without the spaces, padding and stray quotes around them.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.len()).map(|position| bare(&self.fields[position]))
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    /// The number of cells up to the last that is not empty.
    pub fn extent(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// A table of one column writes a missing cell as `""`, to tell it from a blank line.
    pub fn is_quoted_gap(&self) -> bool {
        self.len() == 1 && self.fields[0].is_empty()
    }

    /// Whether this is a comment in a table of so many `fields`, whose cells may start with `#` too.
    pub fn is_comment(&self, fields: usize) -> bool {
        let first = self.cells().next().unwrap_or_default();
        first == "#" || first.starts_with("# ") || first.starts_with('#') && self.len() != fields
    }
}

fn bare(field: &str) -> &str {
    let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if is_plain(field.as_bytes().first()) && is_plain(field.as_bytes().last()) {
        return field;
    }
    let cell = field.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
    let unquoted = |mark| cell.strip_circumfix(mark, mark);
    unquoted('"').or_else(|| unquoted('\'')).map_or(cell, str::trim)
}

pub(super) struct Records {
    reader: csv::Reader<Blocks>,
    pub delimiter: u8,
    spaced: StringRecord,
}

impl Records {
    pub fn new(text: Text, first: Block, delimiter: u8) -> Self {
        let tabs_are_spaces = delimiter == b' ';
        let blocks = Blocks { text, block: first, start: 0, tabs_are_spaces, ended: false };
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true);
        Self { reader: builder.from_reader(blocks), delimiter, spaced: StringRecord::new() }
    }

    pub fn guessed_encoding(&self) -> Option<&'static str> {
        self.reader.get_ref().text.guessed_encoding()
    }

    /// Reads the next record into `record`, passing over lines with nothing on them.
    pub fn read(&mut self, record: &mut Record) -> Result<bool, Error> {
        let fields = &mut record.fields;
        if !self.reader.read_record(fields).map_err(unwrap)? {
            return Ok(false);
        }
        // Every line is ended, so only an open quote takes a record to the end of the text.
        let is_open = self.reader.get_ref().ended;
        let lines = count_lines(fields.as_slice().as_bytes()) + u64::from(!is_open);
        record.line = self.reader.position().line() - lines;
        if is_open {
            return Err(Error::at(record.line, "a quote is opened and never closed"));
        }
        if self.delimiter == b' ' {
            std::mem::swap(fields, &mut self.spaced);
            fields.clear();
            fields.extend(self.spaced.iter().filter(|field| !field.is_empty()));
        }
        Ok(true)
    }
}

/// Recovers an error of ours that passed through the `csv` crate.
fn unwrap(error: csv::Error) -> Error {
    let inner = if let csv::ErrorKind::Io(error) = error.kind() { error.get_ref() } else { None };
    inner.and_then(|inner| inner.downcast_ref().cloned()).unwrap_or_else(|| Error::new(&error))
}

struct Blocks {
    text: Text,
    block: Block,
    start: usize,
    tabs_are_spaces: bool,
    ended: bool,
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.start == self.block.bytes.len() {
            self.text.read(&mut self.block).map_err(io::Error::other)?;
            (self.start, self.ended) = (0, self.block.bytes.is_empty());
        }
        let count = (&self.block.bytes[self.start..]).read(buffer)?;
        self.start += count;
        if self.tabs_are_spaces {
            buffer[..count].iter_mut().filter(|byte| **byte == b'\t').for_each(|tab| *tab = b' ');
        }
        Ok(count)
    }
}
