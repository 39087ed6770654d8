//! A whole table into a training set and its schema.

use std::collections::HashSet;

use rayon::prelude::*;
use svm_model::schema::{Cell, Column, Kind, Schema, Vocabulary};

use super::field::Field;
use super::frame::{Frame, Table, Values, categories, earliest_error};
use super::infer;
use super::numbers::{Convention, Marks, Place, Survey};
use super::roles::{self, Role};
use crate::error::quote;
use crate::{Count, Dataset, Error, Format, Labels, Options, Summary};

pub(crate) fn read(mut table: Box<dyn Table>, options: &Options) -> Result<Dataset, Error> {
    let mut summary = Summary::new(Format::Table);
    let (mut fields, lines) = read_fields(&mut *table, options, &mut summary)?;
    let surveys: Vec<Option<Survey>> = fields.par_iter_mut().map(Field::survey).collect();
    let marks =
        surveys.iter().flatten().map(|survey| survey.marks).fold(Marks::default(), Marks::and);
    let convention =
        Convention { given: options.syntax.decimal, table: marks, delimiter: table.delimiter() };
    let values = (fields.par_iter().zip(surveys))
        .map(|(field, survey)| field.values(survey, convention, &lines));
    let values = earliest_error(values.collect())?;

    let position = |role| fields.iter().position(|field| field.role == role);
    let label = position(Role::Label).filter(|_| !options.unlabelled);
    let has_label = |&row: &usize| label.is_none_or(|at| values[at].cell(row) != Cell::Missing);
    let rows: Vec<usize> = (0..lines.len()).filter(has_label).collect();
    if let (Some(at), []) = (label, rows.as_slice()) {
        return Err(Error::new(format!("the label column {} is empty", quote(&fields[at].name))));
    }
    summary.unlabelled_rows = lines.len() - rows.len();
    let weights =
        position(Role::Weight).map(|at| weights(&values[at], &rows, fields[at].place(&lines)));
    let weights = weights.transpose()?;
    let groups =
        position(Role::Group).map(|at| groups(&values[at], &rows, fields[at].place(&lines)));
    let groups = groups.transpose()?;

    let learn = |(field, values): (&Field, &Values)| field.learn(values, &rows, weights.as_deref());
    let columns: Vec<Column> = fields.par_iter().zip(&values).map(learn).collect();
    describe(&mut summary, &fields, &values, &columns, &rows);
    let labels = label.map(|at| labels(&columns[at], &values[at], &rows));
    let schema = if summary.header { Schema::named(columns) } else { Schema::positional(columns) };
    let schema = schema.map_err(Error::new)?;
    let applied = (schema.bind_by_position(fields.len()))
        .and_then(|binding| binding.apply(rows.len(), |row, at| values[at].cell(rows[row])))
        .map_err(Error::new)?;
    summary.filled = Count::of(fields.iter().map(|field| &field.name).zip(applied.filled));
    let lines = rows.iter().map(|&row| lines[row]).collect();
    Ok(Dataset {
        points: applied.points,
        labels,
        weights,
        groups,
        lines,
        schema: Some(schema),
        summary,
    })
}

/// Reads every row, and gives each column its role.
fn read_fields(
    table: &mut dyn Table,
    options: &Options,
    summary: &mut Summary,
) -> Result<(Vec<Field>, Vec<u64>), Error> {
    let names = roles::names(table);
    let (mut roles, categorical) = roles::assign(&names, options)?;
    let Frame { mut columns, mut lines } = table.read(usize::MAX)?;
    table.describe(summary);
    if infer::ends_in_total(&columns) {
        lines.pop();
        columns.iter_mut().for_each(|cells| cells.truncate(lines.len()));
        summary.skipped_rows += 1;
    }
    if lines.is_empty() {
        return Err(Error::no_rows());
    }
    if let [name] = names.as_slice()
        && !options.unlabelled
    {
        return Err(Error::new(format!(
            "the table has only the column {}; if that is several, give their --delimiter",
            quote(name)
        )));
    }
    let has_index = table.header().is_some_and(|header| infer::is_index(&header[0]));
    if has_index && roles[0] == Role::Feature && !categorical[0] {
        roles[0] = Role::Ignored;
        summary.identifiers.extend((!infer::is_empty(&columns[0])).then(|| names[0].clone()));
    }
    if options.label.is_none() && !options.unlabelled {
        // An empty column with a name stays the label, so that no feature silently takes its place.
        let is_named = |at: usize| table.header().is_some_and(|header| !header[at].is_empty());
        let can_be = |&at: &usize| {
            roles[at] == Role::Feature && (is_named(at) || !infer::is_empty(&columns[at]))
        };
        let last = (0..names.len()).rfind(can_be);
        roles[last.ok_or_else(|| Error::new("no column is left to be the label"))?] = Role::Label;
        summary.label_by_default = true;
    }
    let parts = names.into_iter().zip(roles).zip(categorical).zip(columns);
    let fields =
        parts.map(|(((name, role), categorical), cells)| Field { name, role, categorical, cells });
    Ok((fields.collect(), lines))
}

fn weights(values: &Values, rows: &[usize], place: Place) -> Result<Vec<f64>, Error> {
    let weight = |&row: &usize| match values.cell(row) {
        Cell::Number(weight) if weight >= 0.0 => Ok(weight),
        Cell::Number(weight) => {
            Err(place.error(row, format_args!("has the negative weight {weight}")))
        }
        _ => Err(place.error(row, "has no weight for this row")),
    };
    let weights = rows.iter().map(weight).collect::<Result<Vec<f64>, Error>>()?;
    if weights.iter().all(|&weight| weight == 0.0) {
        return Err(Error::new(format!("every weight in column {} is 0", quote(place.name))));
    }
    Ok(weights)
}

fn groups(values: &Values, rows: &[usize], place: Place) -> Result<Vec<String>, Error> {
    let group = |&row: &usize| match values.cell(row) {
        Cell::Text(text) => Ok(text.into()),
        _ => Err(place.error(row, "has no group for this row")),
    };
    rows.iter().map(group).collect()
}

fn labels(column: &Column, values: &Values, rows: &[usize]) -> Labels {
    if let Values::Numbers(numbers) = values {
        return Labels::Numbers(rows.iter().map(|&row| numbers[row]).collect());
    }
    let classes = categories(column).unwrap_or_default();
    let vocabulary = Vocabulary::new(classes);
    let name = |&row: &usize| match values.cell(row) {
        Cell::Text(text) => vocabulary.find(text).map_or(text, |class| &classes[class]).into(),
        _ => String::new(),
    };
    Labels::Text(rows.iter().map(name).collect())
}

fn describe(
    summary: &mut Summary,
    fields: &[Field],
    values: &[Values],
    columns: &[Column],
    rows: &[usize],
) {
    for ((field, values), column) in fields.iter().zip(values).zip(columns) {
        let name = || field.name.clone();
        let count = |count| (count > 0).then(|| Count { column: name(), count });
        match (field.role, &column.kind) {
            (Role::Label, _) => summary.label = Some(name()),
            (Role::Feature, Kind::Ignored) if field.is_identifier(values) => {
                summary.identifiers.push(name())
            }
            (Role::Feature, Kind::Ignored) => summary.empty_columns.push(name()),
            (_, Kind::Category { categories, .. }) => {
                summary.text_columns.extend(count(categories.len()))
            }
            _ => {}
        }
        if let (Values::Text(texts), Some(categories)) = (values, categories(column)) {
            let vocabulary = Vocabulary::new(categories);
            let spellings: HashSet<&str> = rows.iter().filter_map(|&row| texts[row]).collect();
            let known = spellings.into_iter().filter(|text| vocabulary.find(text).is_some());
            summary.merged.extend(count(known.count().saturating_sub(categories.len())));
        }
    }
}
