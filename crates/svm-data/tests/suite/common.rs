use std::io::Cursor;

use svm_data::{
    Batch, Batches, Dataset, Error, Expected, Labels, Options, Source, Summary, Syntax,
};
use svm_kernels::Points;

pub fn source(bytes: impl AsRef<[u8]>) -> Source {
    Source::new("data", Cursor::new(bytes.as_ref().to_vec()))
}

pub fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Dataset, Error> {
    svm_data::read(source(bytes), options)
}

#[track_caller]
pub fn read(bytes: impl AsRef<[u8]>) -> Dataset {
    let text = String::from_utf8_lossy(bytes.as_ref());
    read_with(&bytes, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{text:.300}"))
}

pub fn written(syntax: Syntax) -> Options {
    Options { syntax, ..Options::default() }
}

pub fn predict(
    bytes: impl AsRef<[u8]>,
    expected: Expected,
) -> Result<(Vec<Batch>, Summary), Error> {
    let mut batches = Batches::new(source(bytes), expected, &Syntax::default())?;
    Ok((batches.by_ref().collect::<Result<_, _>>()?, batches.summary().clone()))
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, Error>, line: Option<u64>, cause: &str) {
    let Err(error) = result else { panic!("accepted; expected {cause:?}") };
    assert!(error.cause().contains(cause), "{error}; expected {cause:?}");
    assert_eq!((error.file(), error.line()), ("data", line), "{error}");
}

#[track_caller]
pub fn refused(bytes: impl AsRef<[u8]>, line: Option<u64>, cause: &str) {
    assert_refused(read_with(bytes, &Options::default()), line, cause);
}

pub fn entries(points: &Points) -> Vec<Vec<(u32, f64)>> {
    points.iter().map(|point| point.entries().collect()).collect()
}

pub fn dense(points: &Points) -> Vec<Vec<f64>> {
    let spread = |entries: Vec<(u32, f64)>| {
        let mut row = vec![0.0; points.columns()];
        entries.into_iter().for_each(|(index, value)| row[index as usize] = value);
        row
    };
    entries(points).into_iter().map(spread).collect()
}

pub fn names(labels: &[&str]) -> Option<Labels> {
    Some(Labels::Text(labels.iter().map(|&label| label.into()).collect()))
}

pub fn numbers(labels: &[f64]) -> Option<Labels> {
    Some(Labels::Numbers(labels.to_vec()))
}

/// All that a model would learn from.
pub fn content(dataset: &Dataset) -> (Vec<Vec<(u32, f64)>>, Option<Labels>) {
    (entries(&dataset.points), dataset.labels.clone())
}

pub const PENGUINS: &str = include_str!("../../../../data/penguins.csv");
