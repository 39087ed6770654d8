//! Which file to learn from, and how to read it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use svm_data::{Dataset, Decimal, Delimiter, Encoding, Format, Options, Source, Syntax};

#[derive(Args)]
#[command(next_help_heading = "Columns of a table, by name or by number from 1")]
pub struct DataOptions {
    /// A table, LIBSVM text or a .npy array, plain or compressed; - is standard input
    #[arg(value_name = "DATA", help_heading = None)]
    pub path: PathBuf,
    /// What to predict [default: the last column]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,
    /// How often each row counts
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// Columns of categories, even if these look like numbers
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,
    #[command(flatten)]
    pub syntax: SyntaxOptions,
}

impl DataOptions {
    /// Reads the file. If it is `unlabelled`, no column is the label by default.
    pub fn read(&self, unlabelled: bool) -> Result<Dataset> {
        self.read_grouped(unlabelled, None)
    }

    /// Also reads the column `group`, which is then no feature.
    pub fn read_grouped(&self, unlabelled: bool, group: Option<String>) -> Result<Dataset> {
        let options = Options {
            group,
            label: self.label.clone(),
            weight: self.weight.clone(),
            ignore: self.ignore.clone(),
            categorical: self.categorical.clone(),
            unlabelled,
            syntax: self.syntax.get(),
        };
        Ok(svm_data::read(Source::open(&self.path)?, &options)?)
    }
}

#[derive(Args)]
#[command(next_help_heading = "How the file is written, if its content does not tell")]
pub struct SyntaxOptions {
    /// libsvm, table or npy
    #[arg(long)]
    format: Option<Format>,
    /// The first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The first row is data
    #[arg(long)]
    no_header: bool,
    /// What separates cells: a punctuation mark, tab or space
    #[arg(long, value_name = "MARK")]
    delimiter: Option<Delimiter>,
    /// The decimal mark: point or comma
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The text's encoding, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl SyntaxOptions {
    pub fn get(&self) -> Syntax {
        let Self { format, header, no_header, delimiter, decimal, encoding } = *self;
        let header = (header || no_header).then_some(header);
        Syntax { format, header, delimiter, decimal, encoding }
    }
}
