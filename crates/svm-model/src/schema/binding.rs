//! Matching a table's columns to a schema, and turning its cells into points.

use std::collections::HashMap;

use svm_kernels::Points;

use super::{Column, Error, Kind, Names, Schema, Vocabulary};

/// One cell of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    Missing,
    /// A number. NaN is a missing value. In a column of text, it stands for its own digits.
    Number(f64),
    /// Text.
    Text(&'a str),
}

/// A table's rows as points.
#[derive(Clone)]
pub struct Applied {
    /// One point for each row: dense, unless nearly all features are indicators.
    pub points: Points<'static>,
    /// For each of the schema's columns, how many missing cells were filled.
    pub filled: Vec<usize>,
    /// For each of the schema's columns, how many cells held an unseen category.
    pub unseen: Vec<usize>,
}

/// A schema matched to the columns of one table.
#[derive(Clone, Debug)]
pub struct Binding {
    schema: Schema,
    /// For each of the schema's columns, its position in the table.
    positions: Vec<Option<usize>>,
    vocabularies: Vec<Option<Vocabulary>>,
}

impl Schema {
    /// Matches a table that has this header. It may have further columns, and needs no label.
    pub fn bind(&self, header: &[impl AsRef<str>]) -> Result<Binding, Error> {
        if !self.named {
            return self.bind_by_position(header.len());
        }
        let names = Names::new(header);
        let mut positions: Vec<_> = self.columns.iter().map(|c| names.find(&c.name)).collect();
        // Where `x` and `X` both find one column, it belongs to the one that it spells exactly.
        let mut claims: HashMap<usize, usize> = HashMap::new();
        positions.iter().flatten().for_each(|&found| *claims.entry(found).or_default() += 1);
        for (position, column) in positions.iter_mut().zip(&self.columns) {
            position.take_if(|found| claims[found] > 1 && header[*found].as_ref() != column.name);
        }
        let needed: Vec<String> = (self.columns.iter().zip(&positions))
            .filter(|(column, position)| column.features() > 0 && position.is_none())
            .map(|(column, _)| column.name.clone())
            .collect();
        if needed.is_empty() {
            return Ok(Binding::new(self, positions));
        }
        let found = header.iter().map(|name| name.as_ref().into()).collect();
        Err(Error::MissingColumns { needed, found })
    }

    /// Matches a table of `width` columns with no header. In the training table's order, it has
    /// all of that table's columns, all but the label, or only those that give features.
    pub fn bind_by_position(&self, width: usize) -> Result<Binding, Error> {
        let layouts: [fn(&Column) -> bool; 3] = [|_| true, |c| !c.is_label(), |c| c.features() > 0];
        let count = |holds: fn(&Column) -> bool| self.columns.iter().filter(|c| holds(c)).count();
        let Some(holds) = layouts.into_iter().find(|&holds| count(holds) == width) else {
            let (features, all) = (count(layouts[2]), self.columns.len());
            return Err(Error::Width { found: width, features, all });
        };
        let mut next = 0..;
        let positions = self.columns.iter().map(|c| if holds(c) { next.next() } else { None });
        Ok(Binding::new(self, positions.collect()))
    }
}

impl Binding {
    fn new(schema: &Schema, positions: Vec<Option<usize>>) -> Self {
        let vocabulary = |column: &Column| match &column.kind {
            Kind::Category { categories, .. } => Some(Vocabulary::new(categories)),
            _ => None,
        };
        let vocabularies = schema.columns.iter().map(vocabulary).collect();
        Self { schema: schema.clone(), positions, vocabularies }
    }

    /// The schema that was matched.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The schema's columns that the table has, each with its position there.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &Column)> {
        let columns = self.positions.iter().zip(&self.schema.columns);
        columns.filter_map(|(position, column)| Some(((*position)?, column)))
    }

    /// Makes a point of each of `rows` rows, asking `cell(row, position)` for the table's cells.
    pub fn apply<'a>(
        &self,
        rows: usize,
        cell: impl Fn(usize, usize) -> Cell<'a>,
    ) -> Result<Applied, Error> {
        let columns = &self.schema.columns;
        let mut sources = Vec::new();
        let mut features = 0;
        for (index, column) in columns.iter().enumerate().filter(|(_, c)| c.features() > 0) {
            sources.extend(self.positions[index].map(|position| (index, position, features)));
            features += column.features();
        }
        // A row has one entry a column, so memory follows the table's size either way.
        let is_dense = features <= 8 * sources.len();
        let (mut filled, mut unseen) = (vec![0; columns.len()], vec![0; columns.len()]);
        let (mut offsets, mut indices) = (vec![0], Vec::new());
        let mut values = vec![0.0; if is_dense { rows * features } else { 0 }];
        for row in 0..rows {
            for &(index, position, first) in &sources {
                let cell = match cell(row, position) {
                    Cell::Number(value) if value.is_nan() => Cell::Missing,
                    cell => cell,
                };
                filled[index] += usize::from(cell == Cell::Missing);
                match self.entry(index, row, cell)? {
                    Some((at, value)) if is_dense => values[row * features + first + at] = value,
                    Some((at, value)) => {
                        indices.push((first + at) as u32);
                        values.push(value);
                    }
                    None => unseen[index] += 1,
                }
            }
            offsets.push(indices.len());
        }
        let points = if is_dense {
            Points::dense(values, rows, features)
        } else {
            Points::sparse(offsets, indices, values, features)
        };
        let points = points.map_err(|error| Error::Invalid(error.to_string()))?;
        Ok(Applied { points, filled, unseen })
    }

    /// Which of its column's features a cell sets, and to what. An unseen category sets none.
    fn entry(&self, index: usize, row: usize, cell: Cell) -> Result<Option<(usize, f64)>, Error> {
        let Column { name, kind } = &self.schema.columns[index];
        let indicator = |text: &str| Some((self.vocabularies[index].as_ref()?.find(text)?, 1.0));
        let not_a_number = |text| Err(Error::NotANumber { row, column: name.clone(), text });
        match (kind, cell) {
            (Kind::Number { .. }, Cell::Number(value)) if value.is_finite() => Ok(Some((0, value))),
            (Kind::Number { .. }, Cell::Number(value)) => not_a_number(value.to_string()),
            (Kind::Number { .. }, Cell::Text(text)) => not_a_number(text.into()),
            (Kind::Number { fill }, Cell::Missing) => Ok(Some((0, *fill))),
            (Kind::Category { .. }, Cell::Number(value)) => Ok(indicator(&value.to_string())),
            (Kind::Category { .. }, Cell::Text(text)) => Ok(indicator(text)),
            (Kind::Category { fill, .. }, Cell::Missing) => Ok(Some((*fill as usize, 1.0))),
            (Kind::Label { .. } | Kind::Ignored, _) => Ok(None),
        }
    }
}
