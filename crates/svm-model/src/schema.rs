//! The columns of a table, and how their cells become features.
//!
//! A column of numbers is one feature. A column of text is one indicator for each category that
//! training saw. Missing cells take a value learned from the training rows.
//!
//! ```
//! use svm_model::schema::{Cell, Column, Schema, Spelling};
//!
//! let schema = Schema::named(vec![
//!     Column::numbers("mass", [(3.0, 1.0), (4.0, 1.0), (9.0, 1.0)]),
//!     Column::categories("sex", [("male", 1.0), ("female", 1.0)], Spelling::Loose),
//! ])?;
//! assert_eq!(schema.feature_names(), ["mass", "sex=female", "sex=male"]);
//!
//! // Another table may order its columns differently.
//! let cells = [Cell::Text("Male"), Cell::Missing];
//! let applied = schema.bind(&["Sex", "mass"])?.apply(1, |_row, position| cells[position])?;
//! let features: Vec<f64> = applied.points.row(0).entries().map(|(_, value)| value).collect();
//! assert_eq!(features, [4.0, 0.0, 1.0]);
//! # Ok::<(), svm_model::schema::Error>(())
//! ```

mod binding;
mod column;
mod error;
mod spelling;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use binding::{Applied, Binding, Cell};
pub use column::{Column, Kind};
pub use error::Error;
pub use spelling::{Names, Spelling, Vocabulary};

/// The most columns that a table may have.
pub const MAX_COLUMNS: usize = 1_000_000;
/// The most categories that one column may have.
pub const MAX_CATEGORIES: usize = 100_000;
const MAX_FEATURES: usize = i32::MAX as usize;

/// Every column of the training table, in its order, with the part that each plays.
///
/// A schema is checked when it is made and when it is loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Schema {
    columns: Vec<Column>,
    named: bool,
}

#[derive(Deserialize)]
struct Unchecked {
    columns: Vec<Column>,
    named: bool,
}

impl TryFrom<Unchecked> for Schema {
    type Error = Error;

    fn try_from(Unchecked { columns, named }: Unchecked) -> Result<Self, Error> {
        let invalid = |reason: String| Err(Error::Invalid(reason));
        if columns.len() > MAX_COLUMNS {
            return invalid(format!("{} columns; the limit is {MAX_COLUMNS}", columns.len()));
        }
        columns.iter().try_for_each(Column::check)?;
        let mut names = HashSet::new();
        if let Some(column) = columns.iter().find(|column| !names.insert(&column.name)) {
            return invalid(format!("two columns are named {:?}", column.name));
        }
        if columns.iter().filter(|column| column.is_label()).count() > 1 {
            return invalid("more than one column is the label".into());
        }
        let schema = Self { columns, named };
        match schema.features() {
            0 => invalid("no column is left to learn from".into()),
            1..=MAX_FEATURES => Ok(schema),
            features => invalid(format!("{features} features; the limit is {MAX_FEATURES}")),
        }
    }
}

impl Schema {
    /// The schema of a table with a header. Later tables are matched to it by name.
    pub fn named(columns: Vec<Column>) -> Result<Self, Error> {
        Unchecked { columns, named: true }.try_into()
    }

    /// The schema of a table without a header. Later tables are matched to it by position.
    pub fn positional(columns: Vec<Column>) -> Result<Self, Error> {
        Unchecked { columns, named: false }.try_into()
    }

    /// Whether the names came from a header.
    pub fn is_named(&self) -> bool {
        self.named
    }

    /// All the columns, the label and the ignored ones too.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The column that held the labels.
    pub fn label(&self) -> Option<&Column> {
        self.columns.iter().find(|column| column.is_label())
    }

    /// The number of features that a row becomes.
    pub fn features(&self) -> usize {
        self.columns.iter().map(Column::features).sum()
    }

    /// A name for each feature: `mass` for a number, `sex=male` for an indicator.
    pub fn feature_names(&self) -> Vec<String> {
        let names = |Column { name, kind }: &Column| match kind {
            Kind::Number { .. } => vec![name.clone()],
            Kind::Category { categories, .. } => {
                categories.iter().map(|category| format!("{name}={category}")).collect()
            }
            Kind::Label { .. } | Kind::Ignored => Vec::new(),
        };
        self.columns.iter().flat_map(names).collect()
    }

    /// The features that the column `name` becomes, for restricting a kernel to it.
    pub fn features_of(&self, name: &str) -> Option<Range<u32>> {
        let position = Names::new(self.columns.iter().map(|column| &column.name)).find(name)?;
        let start: usize = self.columns[..position].iter().map(Column::features).sum();
        let end = start + self.columns[position].features();
        (start < end).then_some(start as u32..end as u32)
    }
}
