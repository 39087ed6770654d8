//! A few rows of a matrix against each other, stored.

use rustc_hash::FxHashMap;

use crate::stored_view::StoredView;
use crate::{Accuracy, Block, Error, Gram, Precision, Usage, View};

/// Two thirds of fewer rows are so few that a solver asks for them in f64.
const LEAST_SINGLE_ROWS: usize = 100;

/// Stands for a matrix in many small solves on the same few rows, which it computes once.
///
/// From 100 rows on it stores f32 if that is accurate, and leaves f64 views to the matrix itself.
/// Rows keep their numbers. A view may panic on a row or a column that is not among them.
pub struct Minor<'a> {
    gram: &'a dyn Gram,
    entries: Entries,
    len: usize,
    places: FxHashMap<usize, usize>,
}

enum Entries {
    Single(Vec<f32>),
    Double(Vec<f64>),
}

impl<'a> Minor<'a> {
    /// Computes the entries of `rows`.
    pub fn new(gram: &'a dyn Gram, rows: &[usize]) -> Result<Self, Error> {
        let len = rows.len();
        let is_single = len >= LEAST_SINGLE_ROWS && gram.accuracy(Precision::Single).is_useful();
        let precision = if is_single { Precision::Single } else { Precision::Double };
        let mut view = gram.view(rows, precision, Usage::Repeated);
        let entries = match view.block(&Vec::from_iter(0..len))? {
            Block::Single(entries) => Entries::Single(entries.to_vec()),
            Block::Double(entries) => Entries::Double(entries.to_vec()),
        };
        let mut places = FxHashMap::with_capacity_and_hasher(len, Default::default());
        for (place, &row) in rows.iter().enumerate() {
            places.insert(row, place);
            // A solver asks for a row's twin in its place.
            places.extend(gram.twin(row).map(|twin| (twin, place)));
        }
        Ok(Self { gram, entries, len, places })
    }
}

impl Gram for Minor<'_> {
    fn len(&self) -> usize {
        self.gram.len()
    }

    fn diagonal(&self) -> &[f64] {
        self.gram.diagonal()
    }

    fn accuracy(&self, precision: Precision) -> Accuracy {
        match self.entries {
            Entries::Single(_) => self.gram.accuracy(precision),
            Entries::Double(_) => self.gram.accuracy(Precision::Double),
        }
    }

    fn error_share(&self, column: usize) -> f64 {
        self.gram.error_share(column)
    }

    fn twin(&self, row: usize) -> Option<usize> {
        self.gram.twin(row)
    }

    fn view(&self, rows: &[usize], precision: Precision, usage: Usage) -> Box<dyn View + '_> {
        let place = |row| self.places[&row];
        match (&self.entries, precision) {
            (Entries::Double(entries), _) => {
                Box::new(StoredView::new(entries, self.len, rows, place))
            }
            (Entries::Single(entries), Precision::Single) => {
                Box::new(StoredView::new(entries, self.len, rows, place))
            }
            (Entries::Single(_), Precision::Double) => self.gram.view(rows, precision, usage),
        }
    }
}
