//! One column, and learning it from the training rows.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::{Error, MAX_CATEGORIES, Spelling};

/// A column of the training table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Its name, unique in the table.
    pub name: String,
    /// The part that it plays.
    pub kind: Kind,
}

/// The part that a column plays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// One feature.
    Number {
        /// The value of a missing cell.
        fill: f64,
    },
    /// One indicator for each category. An unseen category sets none.
    Category {
        /// The categories, sorted.
        categories: Vec<String>,
        /// The position in `categories` of a missing cell's category.
        fill: u32,
    },
    /// What the model predicts.
    Label {
        /// The sorted spellings of text labels; empty if the labels are numbers.
        classes: Vec<String>,
    },
    /// No feature: later tables need not have it.
    Ignored,
}

impl Column {
    /// A column of numbers, from `(value, row weight)` pairs, with NaN for a missing cell.
    ///
    /// The fill value is the weighted median. A column with no value is ignored.
    pub fn numbers(name: impl Into<String>, cells: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let present = |&(value, weight): &(f64, f64)| value.is_finite() && weight > 0.0;
        let mut cells: Vec<(f64, f64)> = cells.into_iter().filter(present).collect();
        cells.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let half = cells.iter().map(|cell| cell.1).sum::<f64>() / 2.0;
        let mut below = 0.0;
        let median = cells.iter().find(|(_, weight)| {
            below += weight;
            below >= half
        });
        let kind = median.map_or(Kind::Ignored, |&(fill, _)| Kind::Number { fill });
        Self { name: name.into(), kind }
    }

    /// A column of text, from the `(text, row weight)` pairs of the cells that are not missing.
    ///
    /// Each category takes its heaviest spelling, and the heaviest category is the fill value.
    /// A column with no value is ignored.
    pub fn categories<'a>(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = (&'a str, f64)>,
        spelling: Spelling,
    ) -> Self {
        let mut weights: BTreeMap<&str, f64> = BTreeMap::new();
        for (text, weight) in cells.into_iter().filter(|cell| cell.1 > 0.0) {
            *weights.entry(text).or_default() += weight;
        }
        let mut groups: HashMap<String, Vec<(&str, f64)>> = HashMap::new();
        for (text, weight) in weights {
            groups.entry(spelling.key(text)).or_default().push((text, weight));
        }
        let merge = |group: Vec<(&str, f64)>| {
            let text = Spelling::Exact.key(group[heaviest(&group)?].0);
            Some((text, group.iter().map(|spelled| spelled.1).sum()))
        };
        let mut merged: Vec<(String, f64)> = groups.into_values().filter_map(merge).collect();
        merged.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let kind = heaviest(&merged).map_or(Kind::Ignored, |fill| Kind::Category {
            categories: merged.into_iter().map(|category| category.0).collect(),
            fill: fill as u32,
        });
        Self { name: name.into(), kind }
    }

    /// The number of features that this column becomes.
    pub fn features(&self) -> usize {
        match &self.kind {
            Kind::Number { .. } => 1,
            Kind::Category { categories, .. } => categories.len(),
            Kind::Label { .. } | Kind::Ignored => 0,
        }
    }

    pub(super) fn is_label(&self) -> bool {
        matches!(self.kind, Kind::Label { .. })
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let invalid = |fault: &str| Err(Error::Invalid(format!("column {:?} {fault}", self.name)));
        match &self.kind {
            Kind::Number { fill } if !fill.is_finite() => invalid("has no finite fill value"),
            Kind::Category { categories, fill } if *fill as usize >= categories.len() => {
                invalid("has a fill value that is not one of its categories")
            }
            Kind::Category { categories: texts, .. } | Kind::Label { classes: texts } => {
                if texts.len() > MAX_CATEGORIES {
                    let count = texts.len();
                    invalid(&format!("has {count} categories; the limit is {MAX_CATEGORIES}"))
                } else if !texts.is_sorted_by(|a, b| a < b) {
                    invalid("has categories that are repeated or out of order")
                } else {
                    Ok(())
                }
            }
            Kind::Number { .. } | Kind::Ignored => Ok(()),
        }
    }
}

/// The position of the first of the greatest weights.
fn heaviest<T>(weighted: &[(T, f64)]) -> Option<usize> {
    (0..weighted.len()).min_by(|&a, &b| weighted[b].1.total_cmp(&weighted[a].1))
}
