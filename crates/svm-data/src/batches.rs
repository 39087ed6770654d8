//! Streaming the rows to predict.

use crate::input::Input;
use crate::{Batch, Error, Expected, Format, Source, Summary, Syntax, libsvm, table};

const BATCH_ROWS: usize = 8192;

/// The rows of a file, a few thousand at a time, with one point for each row.
///
/// A file with no rows is an error. After an error the iterator ends.
pub struct Batches {
    stream: Option<Stream>,
    summary: Summary,
}

enum Stream {
    Libsvm(libsvm::Stream),
    Table(table::Stream),
}

impl Batches {
    /// Reads the start of `source`, and matches its columns to what the model expects.
    pub fn new(source: Source, expected: Expected, syntax: &Syntax) -> Result<Self, Error> {
        let Source { name, bytes } = source;
        let input = Input::open(bytes, syntax, Some(expected));
        let stream = input.and_then(|input| match (input, expected) {
            (Input::Libsvm(..), Expected::Schema(_)) => {
                Err(Error::new("this is LIBSVM text, but the model needs a table's columns"))
            }
            (Input::Libsvm(text, first), _) => Ok(Stream::Libsvm(libsvm::Stream::new(text, first))),
            (Input::Table(table), Expected::Schema(schema)) => {
                table::Stream::with_schema(table, schema, syntax).map(Stream::Table)
            }
            (Input::Table(table), Expected::Columns(columns)) => {
                table::Stream::with_columns(table, columns, syntax).map(Stream::Table)
            }
            (Input::Table(_), Expected::Indices) => Err(Error::new(
                "this is a table, but the model needs LIBSVM text: label index:value ...",
            )),
        });
        let stream = stream.map_err(|error| error.in_file(&name))?;
        Ok(Self {
            stream: Some(stream),
            summary: Summary { file: name, ..Summary::new(Format::Libsvm) },
        })
    }

    /// The facts about the rows read so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

impl Iterator for Batches {
    type Item = Result<Batch, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = match self.stream.as_mut()? {
            Stream::Libsvm(stream) => stream.next(BATCH_ROWS),
            Stream::Table(stream) => stream.next(BATCH_ROWS, &mut self.summary),
        };
        let error = match batch {
            Ok(Some(batch)) => {
                self.summary.rows += batch.labels.len();
                if self.summary.label.is_some() {
                    self.summary.unlabelled_rows +=
                        batch.labels.iter().filter(|l| l.is_none()).count();
                }
                return Some(Ok(batch));
            }
            Ok(None) => (self.summary.rows == 0).then(Error::no_rows),
            Err(error) => Some(error),
        };
        self.stream = None;
        error.map(|error| Err(error.in_file(&self.summary.file)))
    }
}
