//! Named columns: those of a frame that a model was fitted on, and of one that it is asked about.

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use svm_kernels::Points;
use svm_model::schema::{Cell, Column, Kind, Schema};
use svm_model::{Label, Model};

use crate::arrays::to_vec;
use crate::error::value_error;

/// The schema that lets the command find a frame's columns by name.
///
/// The training rows are gone, so a missing cell takes the median of the support vectors.
pub fn schema_of_frame(
    model: &Model,
    names: Vec<String>,
    label: Option<String>,
) -> PyResult<Schema> {
    let mut cells = vec![Vec::new(); names.len()];
    for point in model.support_vectors().iter().flat_map(|vectors| vectors.iter()) {
        cells.iter_mut().for_each(|column| column.push((0.0, 1.0)));
        for (column, value) in point.entries() {
            cells[column as usize].last_mut().into_iter().for_each(|cell| cell.0 = value);
        }
    }
    let number = |(name, cells): (String, Vec<_>)| match cells.is_empty() {
        true => Column { name, kind: Kind::Number { fill: 0.0 } },
        false => Column::numbers(name, cells),
    };
    let label = label.filter(|label| !names.contains(label)).map(|name| {
        let texts = model.classes().iter().filter(|class| matches!(class, Label::Text(_)));
        let mut classes = Vec::from_iter(texts.map(Label::to_string));
        classes.sort_unstable();
        Column { name, kind: Kind::Label { classes } }
    });
    Schema::named(names.into_iter().zip(cells).map(number).chain(label).collect())
        .map_err(value_error)
}

/// A table's rows as points, and the names of the columns that hold an unseen category.
///
/// `header` lists its columns' names, or is their number. `column(position, holds_numbers)` gives
/// an array of floats, or a list of floats and strings, with NaN for a missing cell.
pub fn encode(
    schema: &Schema,
    header: &Bound<'_, PyAny>,
    rows: usize,
    column: &Bound<'_, PyAny>,
) -> PyResult<(Points<'static>, Vec<String>)> {
    let binding = match header.extract::<usize>() {
        Ok(width) => schema.bind_by_position(width),
        Err(_) => schema.bind(&header.extract::<Vec<String>>()?),
    };
    let binding = binding.map_err(value_error)?;
    let mut table = Vec::new();
    for (position, wanted) in binding.columns().filter(|(_, wanted)| wanted.features() > 0) {
        let cells = cells(&column.call1((position, matches!(wanted.kind, Kind::Number { .. })))?)?;
        if cells.len() != rows {
            return Err(value_error(format!("column {:?} does not have {rows} rows", wanted.name)));
        }
        table.resize_with(table.len().max(position + 1), Vec::new);
        table[position] = cells;
    }
    let cell = |row: usize, position: usize| match &table[position][row] {
        Owned::Number(number) => Cell::Number(*number),
        Owned::Text(text) => Cell::Text(text),
    };
    let applied = binding.apply(rows, cell).map_err(value_error)?;
    let unseen = schema.columns().iter().zip(&applied.unseen).filter(|(_, count)| **count > 0);
    Ok((applied.points, unseen.map(|(column, _)| column.name.clone()).collect()))
}

enum Owned {
    Number(f64),
    Text(String),
}

fn cells(column: &Bound<'_, PyAny>) -> PyResult<Vec<Owned>> {
    let Ok(list) = column.cast::<PyList>() else {
        return Ok(to_vec(column)?.into_iter().map(Owned::Number).collect());
    };
    let cell = |cell: Bound<PyAny>| match cell.is_instance_of::<PyString>() {
        true => cell.extract().map(Owned::Text),
        false => cell.extract().map(Owned::Number),
    };
    list.iter().map(cell).collect()
}
