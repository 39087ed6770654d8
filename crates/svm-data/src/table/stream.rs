//! A table's rows, a batch at a time, as the points that a model expects.

use rayon::prelude::*;
use svm_model::Label;
use svm_model::schema::{Binding, Cell, Column, Kind, Schema, Vocabulary};

use super::frame::{Cells, Frame, Table, Values, categories, earliest_error};
use super::numbers::{Convention, Marks, Place, Survey};
use super::roles;
use crate::number;
use crate::{Batch, Count, Error, Summary, Syntax};

const BATCH_CELLS: usize = 1 << 20;

pub(crate) struct Stream {
    table: Box<dyn Table>,
    binding: Binding,
    /// Whether the schema is the model's. Otherwise it knows neither fill values nor classes.
    is_trained: bool,
    convention: Convention,
    classes: Vocabulary,
    /// So far, for each of the table's columns.
    marks: Vec<Marks>,
    /// So far, for each of the schema's columns.
    filled: Vec<usize>,
    unseen: Vec<usize>,
}

impl Stream {
    pub fn with_schema(
        table: Box<dyn Table>,
        schema: &Schema,
        syntax: &Syntax,
    ) -> Result<Self, Error> {
        let binding = match table.header() {
            Some(_) => schema.bind(&roles::names(&*table)),
            None => schema.bind_by_position(table.width()),
        };
        let (given, delimiter) = (syntax.decimal, table.delimiter());
        Ok(Self {
            binding: binding.map_err(Error::new)?,
            is_trained: true,
            convention: Convention { given, table: Marks::default(), delimiter },
            classes: Vocabulary::new(schema.label().and_then(categories).unwrap_or_default()),
            marks: vec![Marks::default(); table.width()],
            filled: vec![0; schema.columns().len()],
            unseen: vec![0; schema.columns().len()],
            table,
        })
    }

    pub fn with_columns(
        table: Box<dyn Table>,
        features: usize,
        syntax: &Syntax,
    ) -> Result<Self, Error> {
        let width = table.width();
        if width != features && width - 1 != features {
            return Err(Error::new(format!(
                "the table has {width} columns, but the model needs {features}, with or without a label after them"
            )));
        }
        let kind = |at| {
            if at < features {
                Kind::Number { fill: 0.0 }
            } else {
                Kind::Label { classes: Vec::new() }
            }
        };
        let columns = roles::names(&*table).into_iter().enumerate();
        let schema =
            Schema::positional(columns.map(|(at, name)| Column { name, kind: kind(at) }).collect());
        let stream = Self::with_schema(table, &schema.map_err(Error::new)?, syntax)?;
        Ok(Self { is_trained: false, ..stream })
    }

    pub fn next(&mut self, max_rows: usize, summary: &mut Summary) -> Result<Option<Batch>, Error> {
        let max_rows = (BATCH_CELLS / self.table.width()).clamp(1, max_rows);
        let mut frame = self.table.read(max_rows)?;
        self.table.describe(summary);
        if frame.lines.is_empty() {
            return Ok(None);
        }
        let rows = frame.lines.len();
        let values = self.values(&mut frame)?;
        let applied =
            self.binding.apply(rows, |row, at| values[at].cell(row)).map_err(Error::new)?;
        let label =
            self.binding.columns().find(|(_, column)| matches!(column.kind, Kind::Label { .. }));
        let label_of =
            |row| label.and_then(|(at, column)| self.label(column, values[at].cell(row)));
        let labels = (0..rows).map(label_of).collect();

        summary.label = label.map(|(_, column)| column.name.clone());
        let names = || self.binding.schema().columns().iter().map(|column| &column.name);
        let add = |totals: &mut [usize], counts: Vec<usize>| {
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
            Count::of(names().zip(totals.iter().copied()))
        };
        summary.filled = add(&mut self.filled, applied.filled);
        summary.unseen = add(&mut self.unseen, applied.unseen);
        Ok(Some(Batch { points: applied.points, labels, lines: frame.lines }))
    }

    /// Each of the table's columns, read as the type that it had in training.
    fn values<'a>(&mut self, frame: &'a mut Frame) -> Result<Vec<Values<'a>>, Error> {
        let mut columns: Vec<Option<&Column>> = vec![None; frame.columns.len()];
        for (at, column) in
            self.binding.columns().filter(|(_, column)| column.kind != Kind::Ignored)
        {
            columns[at] = Some(column);
        }
        let is_trained = self.is_trained;
        let survey = |(cells, column): (&mut Cells, &Option<&Column>)| {
            let column = (*column)?;
            if categories(column).is_some() || (!is_trained && column.features() == 0) {
                cells.texts();
                return None;
            }
            Some(Survey::of(cells))
        };
        let mut surveys: Vec<_> = frame.columns.par_iter_mut().zip(&columns).map(survey).collect();
        for (survey, earlier) in surveys.iter_mut().zip(&mut self.marks) {
            let Some(survey) = survey else { continue };
            self.convention.table = self.convention.table.and(survey.marks);
            *earlier = earlier.and(survey.marks);
            survey.marks = *earlier;
        }

        let (convention, lines) = (self.convention, &frame.lines);
        let read =
            |((cells, column), survey): ((&'a Cells, Option<&Column>), Option<Survey>)| match (
                column, survey, cells,
            ) {
                (Some(column), Some(survey), _) => {
                    let place = Place { name: &column.name, lines, advice: "" };
                    let numbers = survey.into_numbers(cells, convention, place)?;
                    match numbers.iter().position(|value| value.is_nan()).filter(|_| !is_trained) {
                        Some(row) => {
                            Err(place.error(row, "has no value, and the model has none to fill in"))
                        }
                        None => Ok(Values::Numbers(numbers)),
                    }
                }
                (Some(column), None, Cells::Text(texts)) => {
                    let known = categories(column).unwrap_or_default();
                    Ok(Values::text(texts, |word| {
                        known.binary_search_by(|c| c.as_str().cmp(word)).is_ok()
                    }))
                }
                _ => Ok(Values::Unused),
            };
        earliest_error(frame.columns.par_iter().zip(columns).zip(surveys).map(read).collect())
    }

    fn label(&self, column: &Column, cell: Cell) -> Option<Label> {
        match (cell, categories(column)) {
            (Cell::Missing, _) => None,
            (Cell::Number(number), _) => Some(Label::from(number)),
            (Cell::Text(text), Some(classes)) => Some(Label::Text(
                self.classes.find(text).map_or(text, |class| &classes[class]).into(),
            )),
            (Cell::Text(text), None) => {
                Some(number::parse_either(text).map_or_else(|| text.into(), Label::from))
            }
        }
    }
}
