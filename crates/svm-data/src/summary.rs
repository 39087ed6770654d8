//! What reading assumed, filled in or left out.

use serde::Serialize;

use crate::Format;
use crate::error::quote;

/// The facts about a file that its user should see. [`Summary::notes`] puts them in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The name of the source.
    pub file: String,
    /// The kind of file.
    pub format: Format,
    /// The rows that became points.
    pub rows: usize,
    /// Whether a row of column names was found.
    pub header: bool,
    /// The text's encoding, if it was guessed to be other than UTF-8.
    pub encoding: Option<&'static str>,
    /// The name of the label column.
    pub label: Option<String>,
    /// Whether that column is the label only because it is the last.
    pub label_by_default: bool,
    /// Rows with no label: left out of training, kept for prediction.
    pub unlabelled_rows: usize,
    /// Rows that hold no data: titles, comments, bare separators, repeated headers, a total.
    pub skipped_rows: usize,
    /// The columns of text, each with its number of indicators.
    pub text_columns: Vec<Count>,
    /// The missing cells that were filled, by column.
    pub filled: Vec<Count>,
    /// The cells whose category training never saw, by column.
    pub unseen: Vec<Count>,
    /// The spellings that were read as another of the same word, by column.
    pub merged: Vec<Count>,
    /// Columns left out because they only name or number the rows.
    pub identifiers: Vec<String>,
    /// Columns left out because they hold no value.
    pub empty_columns: Vec<String>,
}

/// A count that belongs to one column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Count {
    /// The column's name.
    pub column: String,
    /// The count, never 0.
    pub count: usize,
}

impl Count {
    /// The counts above 0.
    pub(crate) fn of<'a>(counts: impl Iterator<Item = (&'a String, usize)>) -> Vec<Self> {
        let counts = counts.filter(|&(_, count)| count > 0);
        counts.map(|(column, count)| Self { column: column.clone(), count }).collect()
    }
}

impl Summary {
    pub(crate) fn new(format: Format) -> Self {
        Self {
            file: String::new(),
            format,
            rows: 0,
            header: false,
            encoding: None,
            label: None,
            label_by_default: false,
            unlabelled_rows: 0,
            skipped_rows: 0,
            text_columns: Vec::new(),
            filled: Vec::new(),
            unseen: Vec::new(),
            merged: Vec::new(),
            identifiers: Vec::new(),
            empty_columns: Vec::new(),
        }
    }

    /// One short line for each fact worth telling; none for a plain file.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(encoding) = self.encoding {
            notes.push(format!("the text is not UTF-8 and was read as {encoding}"));
        }
        if self.format == Format::Table && !self.header {
            notes.push("no header: columns are taken by position".into());
        }
        if let Some(label) = self.label.as_ref().filter(|_| self.label_by_default) {
            notes.push(format!("the label is the last column, {}", quote(label)));
        }
        for (what, rows) in [
            ("rows with no label", self.unlabelled_rows),
            ("title, empty or total rows skipped", self.skipped_rows),
        ] {
            notes.extend((rows > 0).then(|| format!("{what}: {rows}")));
        }
        for (what, counts) in [
            ("indicators made from text", &self.text_columns),
            ("missing values filled", &self.filled),
            ("cells with an unseen category", &self.unseen),
            ("other spellings merged", &self.merged),
        ] {
            let total: usize = counts.iter().map(|counted| counted.count).sum();
            let each = counts.iter().map(|c| format!("{} {}", quote(&c.column), c.count));
            notes.extend((total > 0).then(|| format!("{what}: {total} ({})", list(each))));
        }
        for (what, names) in [
            ("left out, as row names or numbers", &self.identifiers),
            ("left out, as empty", &self.empty_columns),
        ] {
            let each = names.iter().map(quote);
            notes.extend((!names.is_empty()).then(|| format!("{what}: {}", list(each))));
        }
        notes
    }
}

/// The first few items, and how many more there are.
pub(crate) fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 10;
    let more = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
