//! Reading a LIBSVM model. Declared sizes are only compared with what is there, never allocated.

use svm_kernels::Points;

use super::{
    MAX_INDEX,
    header::{Header, KEYS, at_line, parse, unexpected},
};
use crate::{
    Error, Expansion, Label, MAX_CLASSES, Model, Result, Task,
    error::intact,
    model::{Basis, Vectors},
    pair_count,
};

pub(crate) fn starts_model(bytes: &[u8]) -> bool {
    let start = without_mark(bytes).trim_ascii_start();
    let word = start.split(u8::is_ascii_whitespace).next().unwrap_or_default();
    KEYS.iter().any(|key| key.as_bytes() == word)
}

/// An editor may have put a byte-order mark in front.
fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

pub(crate) fn read(bytes: &[u8]) -> Result<Model> {
    let text =
        str::from_utf8(without_mark(bytes)).map_err(|_| Error::Damaged("it is not text".into()))?;
    // Only the line break tells a whole last line from one that has lost digits or entries.
    intact(text.ends_with('\n'), "its last line has no line break, so it may be cut short")?;
    let mut lines = (1..).zip(text.lines());
    let header = Header::read(&mut lines)?;

    let (kind, count) = (header.kind()?, header.one("total_sv")?);
    let classes: usize = header.one("nr_class")?;
    let (labels, class_sizes) = if kind.task() == Task::Classify {
        let known = (1..=MAX_CLASSES).contains(&classes);
        intact(known, &format!("nr_class is {classes}; it must be from 1 to {MAX_CLASSES}"))?;
        (header.list::<i64>("label", classes)?, header.list("nr_sv", classes)?)
    } else {
        intact(classes == 2, "nr_class must be 2 in a model without classes")?;
        (Vec::new(), vec![count])
    };
    let biases: Vec<_> =
        header.list::<f64>("rho", pair_count(classes))?.iter().map(|rho| -rho).collect();
    let calibration = header.calibration(kind.task(), biases.len())?;

    let (coefficients, points) = read_vectors(lines, count, classes - 1)?;
    let (support, basis) = match header.kernel()? {
        Some(kernel) => ((0..count).collect(), Basis::Vectors(Vectors::new(kernel, points, None))),
        None => {
            let columns = training_rows(&points)?;
            (columns.clone(), Basis::Given { columns, width: None })
        }
    };
    let expansion = Expansion { support, class_sizes, coefficients, biases };
    let labels = labels.into_iter().map(Label::from).collect();
    Model { calibration, ..Model::new(kind, labels, basis, expansion) }.checked()
}

/// The `rows` rows of coefficients, and the vectors.
fn read_vectors<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    count: usize,
    rows: usize,
) -> Result<(Vec<f64>, Points<'static>)> {
    let finite = |number, word: &str| match word.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok(value),
        _ => Err(unexpected(number, word, "a finite number")),
    };
    let (mut coefficients, mut vectors) = (vec![Vec::new(); rows], Vec::new());
    for (number, line) in lines.filter(|(_, line)| !line.trim_ascii().is_empty()) {
        let mut words = line.split_ascii_whitespace();
        for row in &mut coefficients {
            let too_few = || at_line(number, format!("a support vector needs {rows} coefficients"));
            row.push(finite(number, words.next().ok_or_else(too_few)?)?);
        }
        let mut entries: Vec<(u32, f64)> = Vec::new();
        for word in words {
            let (index, value) =
                word.split_once(':').ok_or_else(|| unexpected(number, word, "index:value"))?;
            let index = parse(number, index, "an index")?;
            if index > MAX_INDEX || entries.last().is_some_and(|&(last, _)| last >= index) {
                return Err(at_line(
                    number,
                    format!("index {index}: indices must rise, up to {MAX_INDEX}"),
                ));
            }
            entries.push((index, finite(number, value)?));
        }
        vectors.push(entries);
    }
    let found = vectors.len();
    intact(found == count, &format!("it has {found} support vectors, but total_sv is {count}"))?;
    Ok((coefficients.concat(), Points::from_sparse_rows(vectors)?))
}

/// With a precomputed kernel, a support vector is `0:N` for the training row numbered N from 1.
fn training_rows(vectors: &Points) -> Result<Vec<usize>> {
    let row = |id: f64| (id >= 1.0 && id.fract() == 0.0).then(|| id as usize - 1);
    let rows = vectors.iter().map(|vector| row(vector.get(0))).collect::<Option<_>>();
    rows.ok_or_else(|| Error::Damaged("a support vector of a precomputed kernel is not 0:N".into()))
}
