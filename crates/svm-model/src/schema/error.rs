/// Why a schema could not be made, or a table does not fit it. Rows count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The columns break a rule or a limit.
    #[error("{0}")]
    Invalid(String),
    /// The table lacks columns that the model needs.
    #[error("the model needs the column {}, but the table has {}", list(.needed), list(.found))]
    MissingColumns {
        /// The columns that were not found.
        needed: Vec<String>,
        /// The table's columns.
        found: Vec<String>,
    },
    /// A table matched by position has the wrong number of columns.
    #[error(
        "the table has {found} columns, matched by position, but the model needs its {features} \
         feature columns or all {all} columns of the training table"
    )]
    Width {
        /// The table's width.
        found: usize,
        /// The number of columns that give features.
        features: usize,
        /// The training table's width.
        all: usize,
    },
    /// A column of numbers holds text or an infinity.
    #[error("column {column:?} holds numbers, but row {row} has {text:?}")]
    NotANumber {
        /// The cell's row.
        row: usize,
        /// The column's name.
        column: String,
        /// The cell.
        text: String,
    },
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
