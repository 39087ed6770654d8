//! What a model reads, as its user knows it: a column of numbers, or one of categories.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use svm_model::schema::{Kind, Names, Schema};
use svm_model::{ColumnScale, Model, Point};

use crate::picture::Axis;
use crate::text::{short, some_of};

/// Columns of a row in the user's units, rising. The others are 0.
pub type Entries = Vec<(u32, f64)>;

/// A value of a feature is a number, or lies in the [band](Axis::bands) of its category.
#[derive(Clone)]
pub struct Feature<'a> {
    pub name: String,
    /// Its column in a row of features, or the first of its indicators.
    pub column: u32,
    pub categories: Option<&'a [String]>,
    /// Its value where it is on neither axis.
    pub held: f64,
}

impl<'a> Feature<'a> {
    /// The features of a table, or else the columns that the support `vectors` use.
    pub fn all(model: &'a Model, vectors: &[Entries]) -> Vec<Self> {
        let mut features = model.schema().map_or_else(|| Self::of_vectors(vectors), Self::of_table);
        // Scaling leaves out what was constant in training.
        if let Some(scaling) = model.scaling() {
            let lists = [scaling.shifted(), scaling.divided()];
            features.retain(|f| lists.iter().any(|scales| scale_of(scales, f.column).is_some()));
        }
        features
    }

    fn of_table(schema: &'a Schema) -> Vec<Self> {
        let (mut features, mut next) = (Vec::new(), 0);
        for source in schema.columns() {
            let (categories, held) = match &source.kind {
                Kind::Number { fill } => (None, *fill),
                Kind::Category { categories, fill } => (Some(&categories[..]), f64::from(*fill)),
                Kind::Label { .. } | Kind::Ignored => continue,
            };
            features.push(Self { name: source.name.clone(), column: next, categories, held });
            next += source.features() as u32;
        }
        features
    }

    fn of_vectors(vectors: &[Entries]) -> Vec<Self> {
        let mut columns: BTreeMap<u32, Vec<f64>> = BTreeMap::new();
        for &(column, value) in vectors.iter().flatten() {
            columns.entry(column).or_default().push(value);
        }
        let feature = |(column, mut values): (u32, Vec<f64>)| {
            let middle = vectors.len() / 2;
            // The median of a column that is mostly absent is 0, and costs nothing to find.
            let held = if values.len() > middle {
                values.resize(vectors.len(), 0.0);
                *values.select_nth_unstable_by(middle, f64::total_cmp).1
            } else {
                0.0
            };
            Self { name: format!("feature {column}"), column, categories: None, held }
        };
        columns.into_iter().map(feature).collect()
    }

    /// The position among `features` of the one that a user calls `wanted`.
    pub fn find(features: &[Self], model: &Model, wanted: &str) -> Result<usize> {
        let schema = model.schema();
        let position = |name: &str| features.iter().position(|feature| feature.name == name);
        let found = match schema.map(Schema::columns) {
            None => position(&format!("feature {wanted}")),
            Some(columns) => position(wanted).or_else(|| {
                let numbered = wanted.parse::<usize>().ok().and_then(|at| at.checked_sub(1));
                let named = || Names::new(columns.iter().map(|column| &column.name)).find(wanted);
                position(&columns.get(numbered.or_else(named)?)?.name)
            }),
        };
        found.with_context(|| {
            let spelled = |feature: &Self| match schema {
                Some(_) => format!("{:?}", feature.name),
                None => feature.column.to_string(),
            };
            let known = some_of(features.iter().map(spelled));
            format!("the model uses no feature {wanted:?}; choose from {known}")
        })
    }

    /// Its value in a row; `None` for a category that training never saw.
    pub fn read(&self, row: &[(u32, f64)]) -> Option<f64> {
        let own = row[row.partition_point(|entry| entry.0 < self.column)..].iter();
        let mut own = own.take_while(|entry| entry.0 < self.end());
        match self.categories {
            None => Some(own.next().map_or(0.0, |entry| entry.1)),
            Some(_) => own.find(|entry| entry.1 > 0.5).map(|set| f64::from(set.0 - self.column)),
        }
    }

    /// The entry of a row in which it has `value`.
    pub fn write(&self, value: f64) -> (u32, f64) {
        match self.categories {
            None => (self.column, value),
            Some(_) => (self.column.saturating_add(value as u32).min(self.end() - 1), 1.0),
        }
    }

    pub fn axis(&self, values: impl IntoIterator<Item = f64>) -> Axis {
        match self.categories {
            None => Axis::numbers(&self.name, values),
            Some(categories) => Axis::bands(&self.name, categories),
        }
    }

    pub fn describe_held(&self) -> String {
        let value = self.categories.map_or(short(self.held), |all| all[self.held as usize].clone());
        // Spaces that do not break keep a name with its value.
        format!("{}\u{a0}=\u{a0}{value}", self.name)
    }

    fn end(&self) -> u32 {
        self.column + self.categories.map_or(1, |categories| categories.len() as u32)
    }
}

/// A support vector in the user's units.
pub fn unscale(model: &Model, vector: Point) -> Entries {
    let Some(scaling) = model.scaling() else { return vector.entries().collect() };
    let shifted = scaling.shifted().iter().map(|scale| {
        let value = vector.get(scale.column) * scale.divisor + scale.offset;
        // Rounding must not turn a 0 into a tiny number.
        (scale.column, if value.abs() < 1e-14 * scale.offset.abs() { 0.0 } else { value })
    });
    let divided = vector.entries().filter_map(|(column, value)| {
        Some((column, value * scale_of(scaling.divided(), column)?.divisor))
    });
    let mut entries: Entries = shifted.chain(divided).collect();
    entries.sort_by_key(|entry| entry.0);
    entries
}

fn scale_of(scales: &[ColumnScale], column: u32) -> Option<&ColumnScale> {
    Some(&scales[scales.binary_search_by_key(&column, |scale| scale.column).ok()?])
}
