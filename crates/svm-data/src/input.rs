//! Telling the format, and handing the source to its reader.

use crate::source::{Bytes, decompress, peek};
use crate::table::{self, Delimited, Npy, Table};
use crate::text::{Block, Text};
use crate::{Dataset, Error, Expected, Format, Options, Source, Syntax, libsvm};

/// Reads a whole file to train on, using the threads of the current rayon pool.
pub fn read(source: Source, options: &Options) -> Result<Dataset, Error> {
    let Source { name, bytes } = source;
    let dataset = Input::open(bytes, &options.syntax, None).and_then(|input| match input {
        Input::Libsvm(text, first) => libsvm::read(text, first, options),
        Input::Table(table) => table::read(table, options),
    });
    let mut dataset = dataset.map_err(|error| error.in_file(&name))?;
    dataset.summary.file = name;
    dataset.summary.rows = dataset.points.len();
    Ok(dataset)
}

pub(crate) enum Input {
    /// The text, and its first block, which has been read.
    Libsvm(Text, Block),
    Table(Box<dyn Table>),
}

impl Input {
    /// `expected` is given when the rows are to be predicted.
    pub fn open(bytes: Bytes, syntax: &Syntax, expected: Option<Expected>) -> Result<Self, Error> {
        const NPY_MAGIC: &[u8] = b"\x93NUMPY";
        let (start, bytes) = peek(decompress(bytes)?, NPY_MAGIC.len() as u64)?;
        if syntax.format.map_or(start == NPY_MAGIC, |format| format == Format::Npy) {
            return Ok(Self::Table(Box::new(Npy::open(bytes)?)));
        }
        let mut text = Text::new(bytes, syntax.encoding.map(|encoding| encoding.0))?;
        let mut first = Block::default();
        text.read(&mut first)?;
        if first.bytes.is_empty() {
            return Err(Error::no_rows());
        }
        let schema =
            if let Some(Expected::Schema(schema)) = expected { Some(schema) } else { None };
        let wants_column = schema.is_some() || matches!(expected, Some(Expected::Columns(1)));
        let is_libsvm = match syntax.format {
            Some(format) => format == Format::Libsvm,
            None if syntax.delimiter.is_some() => false,
            None if schema.is_none() && libsvm::is_in_cells(&first.bytes) => {
                return Err(Error::new(
                    "this looks like LIBSVM text with commas or semicolons between its entries; \
                     put spaces there, or give --format table",
                ));
            }
            // One number a line is both formats. It has a feature only as a table.
            None => libsvm::recognise(&first.bytes).unwrap_or(!wants_column),
        };
        if is_libsvm {
            return Ok(Self::Libsvm(text, first));
        }
        Ok(Self::Table(Box::new(Delimited::open(text, first, syntax, schema)?)))
    }
}
