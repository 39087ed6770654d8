//! A few rows of a matrix against each other, stored.

use rustc_hash::FxHashMap;

use crate::stored_view::StoredView;
use crate::{Accuracy, Error, Gram, Precision, Usage, View, submatrix};

/// Stands for a matrix in many small solves on the same few rows, which it computes once, in f64.
///
/// Rows keep their numbers. A view panics on a row or a column that is not among them.
pub struct Minor<'a> {
    gram: &'a dyn Gram,
    entries: Vec<f64>,
    len: usize,
    places: FxHashMap<usize, usize>,
}

impl<'a> Minor<'a> {
    /// Computes the entries of `rows`.
    pub fn new(gram: &'a dyn Gram, rows: &[usize]) -> Result<Self, Error> {
        let entries = submatrix(gram, rows, rows)?.data.into();
        // A solver asks for a row's twin in its place.
        let names = |(place, &row)| gram.twin(row).into_iter().chain([row]).zip([place; 2]);
        let places = rows.iter().enumerate().flat_map(names).collect();
        Ok(Self { gram, entries, len: rows.len(), places })
    }
}

impl Gram for Minor<'_> {
    fn len(&self) -> usize {
        self.gram.len()
    }

    fn diagonal(&self) -> &[f64] {
        self.gram.diagonal()
    }

    fn accuracy(&self, _: Precision) -> Accuracy {
        self.gram.accuracy(Precision::Double)
    }

    fn error_share(&self, column: usize) -> f64 {
        self.gram.error_share(column)
    }

    fn twin(&self, row: usize) -> Option<usize> {
        self.gram.twin(row)
    }

    fn view(&self, rows: &[usize], _: Precision, _: Usage) -> Box<dyn View + '_> {
        Box::new(StoredView::new(&self.entries, self.len, rows, |row| self.places[&row]))
    }
}
