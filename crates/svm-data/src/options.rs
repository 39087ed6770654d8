//! What a caller may say about a file. Messages name each field as its flag in the `ksvm` command.

use std::str::FromStr;

use serde::Serialize;

/// The parts that a training table's columns play. Each is given by name, or by number from 1.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The label column; by default the last that has no other part.
    pub label: Option<String>,
    /// The column of row weights.
    pub weight: Option<String>,
    /// The column whose equal cells put rows in one group, or fold, of cross-validation.
    pub group: Option<String>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns whose cells are categories exactly as written, numbers and `NA` too.
    pub categorical: Vec<String>,
    /// Learn without labels: keep every row, and take no column as the label by default.
    pub unlabelled: bool,
    /// How the file is written.
    pub syntax: Syntax,
}

/// How a file is written. What is `None` is told from the content.
#[derive(Clone, Copy, Debug, Default)]
pub struct Syntax {
    /// The kind of file.
    pub format: Option<Format>,
    /// Whether a table starts with its columns' names.
    pub header: Option<bool>,
    /// What separates a table's cells.
    pub delimiter: Option<Delimiter>,
    /// The decimal mark in a table.
    pub decimal: Option<Decimal>,
    /// The encoding of text with no byte-order mark.
    pub encoding: Option<Encoding>,
}

/// A kind of data file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// LIBSVM or SVMlight text: `label index:value ...`.
    Libsvm,
    /// Cells between commas, semicolons, tabs or spaces.
    Table,
    /// A NumPy array, read as a table with no header.
    Npy,
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "libsvm" | "svmlight" => Ok(Self::Libsvm),
            "table" | "csv" | "tsv" => Ok(Self::Table),
            "npy" => Ok(Self::Npy),
            _ => Err("expected libsvm, table or npy"),
        }
    }
}

/// What separates cells: an ASCII punctuation mark, `tab`, or `space` for any run of blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(crate) u8);

impl FromStr for Delimiter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes() {
            b"tab" | b"\\t" | b"\t" => Ok(Self(b'\t')),
            b"space" | b" " => Ok(Self(b' ')),
            &[mark] if mark.is_ascii_punctuation() && mark != b'"' => Ok(Self(mark)),
            _ => Err("expected one punctuation mark, tab or space"),
        }
    }
}

/// A decimal mark. The other mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl FromStr for Decimal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "point" | "." => Ok(Self::Point),
            "comma" | "," => Ok(Self::Comma),
            _ => Err("expected point or comma"),
        }
    }
}

/// A text encoding, parsed from any name that web browsers know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(text.as_bytes());
        encoding.map(Self).ok_or("expected an encoding such as utf-8, windows-1252 or shift_jis")
    }
}
