//! One fit of a search, as its judge sees it.

use svm_model::{Error, Fit, Followed, Model, Predictions, Prepared, Result, Status};

/// One candidate, fitted on one fold.
pub struct Trial<'a> {
    /// Its position among the candidates.
    pub candidate: usize,
    /// The fold's number, from 0.
    pub fold: usize,
    /// The rows that it was fitted on.
    pub training: &'a [usize],
    /// The rows to judge it by.
    pub held_out: &'a [usize],
    /// How long the fit took.
    pub seconds: f64,
    /// The fit, or why there is none.
    pub fitted: Result<Fitted<'a>, &'a Error>,
}

/// A fit that predicts any of the search's rows, given by position.
#[derive(Clone, Copy)]
pub struct Fitted<'a> {
    pub(crate) data: &'a Prepared<'a>,
    pub(crate) fit: &'a Fit,
    pub(crate) held_out: Option<&'a Followed<'a>>,
}

impl Fitted<'_> {
    /// The worst status among its pairs of classes.
    pub fn status(&self) -> Status {
        self.fit.status()
    }

    /// As [`Model::predict`]. Classes are positions among those of all the search's rows.
    pub fn predict(&self, rows: &[usize]) -> Result<Predictions> {
        match self.followed(rows) {
            Some(followed) => followed.predict(self.fit),
            None => self.data.predict(self.fit, rows),
        }
    }

    /// As [`Model::scores`].
    pub fn scores(&self, rows: &[usize]) -> Result<Vec<f64>> {
        match self.followed(rows) {
            Some(followed) => followed.scores(self.fit),
            None => self.data.scores(self.fit, rows),
        }
    }

    /// A model that stands alone. Its support refers to all the search's rows.
    pub fn model(&self) -> Result<Model> {
        self.data.model(self.fit.clone())
    }

    /// With many classes, the rows themselves are quicker.
    fn followed(&self, rows: &[usize]) -> Option<&Followed<'_>> {
        self.held_out.filter(|followed| followed.rows() == rows && self.fit.machines().count() == 1)
    }
}
