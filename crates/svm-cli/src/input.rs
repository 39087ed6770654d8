//! Models and rows on their way in, and faults traced back to their line.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use svm_data::{Batch, Batches, Expected, Source, Syntax};
use svm_model::{Error, Model, Points};

pub fn load_model(path: &Path) -> Result<Model> {
    Model::load(path).map_err(|error| match error {
        Error::Io { .. } => error.into(),
        _ => anyhow!("{}: {error}", path.display()),
    })
}

/// The rows of `path`, read as `model` needs them.
pub fn queries(model: &Model, path: &Path, syntax: &Syntax) -> Result<Batches> {
    let expected = match (model.schema(), model.support_vectors(), model.report()) {
        (Some(schema), ..) => Expected::Schema(schema),
        (None, Some(vectors), _) if !vectors.is_sparse() => Expected::Columns(vectors.columns()),
        (None, None, Some(report)) => Expected::Columns(report.rows),
        _ => Expected::Indices,
    };
    Batches::new(Source::open(path)?, expected, syntax).map_err(|error| match model.kernel() {
        Some(_) => error.into(),
        None => anyhow!("{error}; a precomputed kernel needs test rows × training rows"),
    })
}

/// What `work` makes of each batch, with its faults traced to their line.
pub fn map_batches<T>(
    model: &Model,
    batches: &mut Batches,
    mut work: impl FnMut(&Batch) -> svm_model::Result<T>,
) -> impl Iterator<Item = Result<T>> {
    let file = batches.summary().file.clone();
    batches.map(move |batch| {
        let batch = batch?;
        check_numbering(model, &batch, &file)?;
        work(&batch).map_err(|error| locate(error, &file, &batch.lines))
    })
}

/// Refuses LIBSVM text numbered from 1 for a model whose columns count from 0, since each feature
/// would be taken for the next.
fn check_numbering(model: &Model, batch: &Batch, file: &str) -> Result<()> {
    let from_array =
        |vectors: &&Points| !vectors.is_sparse() || model.notes().contains_key("python");
    let Some(vectors) = model.support_vectors().filter(from_array) else { return Ok(()) };
    let (columns, found) = (vectors.columns(), batch.points.columns());
    ensure!(
        found <= columns,
        "{file}: has index {}, but the model's {columns} columns are numbered from 0",
        found - 1
    );
    Ok(())
}

/// Names the file, and the line where the library knows only a row.
pub fn locate(error: Error, file: &str, lines: &[u64]) -> anyhow::Error {
    let (row, cause) = match &error {
        Error::Row { row, cause } => (*row, cause.clone()),
        Error::Kernel(svm_kernels::Error::Negative { kernel, row, column, value }) => {
            (*row, format!("feature {column} is {value}; `{kernel}` needs features of 0 or more"))
        }
        _ => return anyhow!("{file}: {error}"),
    };
    match lines.get(row) {
        Some(line) => anyhow!("{file}, line {line}: {cause}"),
        None => anyhow!("{file}: {error}"),
    }
}
