//! What reading gives.

use svm_kernels::Points;
use svm_model::Label;
use svm_model::schema::Schema;

use crate::Summary;

/// A file's rows, ready to train on. Rows with no label are left out.
#[derive(Clone)]
pub struct Dataset {
    /// The features. LIBSVM text gives sparse points whose columns are the indices as written.
    pub points: Points<'static>,
    /// A label for each point; `None` only under [`Options::unlabelled`](crate::Options).
    pub labels: Option<Labels>,
    /// A finite weight, 0 or more, for each point, if a column of weights was named.
    pub weights: Option<Vec<f64>>,
    /// Each point's cell in the column of groups, if one was named.
    pub groups: Option<Vec<String>>,
    /// The line of the file, or the row of the array, that each point came from, counted from 1.
    pub lines: Vec<u64>,
    /// For a table or an array, what the model must keep to read later files alike.
    pub schema: Option<Schema>,
    /// What was assumed, filled in or left out.
    pub summary: Summary,
}

/// The labels of a training file.
#[derive(Clone, Debug, PartialEq)]
pub enum Labels {
    /// Finite numbers: classes, or a regression's targets.
    Numbers(Vec<f64>),
    /// Names of classes.
    Text(Vec<String>),
}

/// Consecutive rows to predict. None is left out.
#[derive(Clone)]
pub struct Batch {
    /// The features. Sparse points are as wide as the batch's largest index needs.
    pub points: Points<'static>,
    /// Each row's true label, where the file has one, in the training table's spelling.
    pub labels: Vec<Option<Label>>,
    /// The line of the file, or the row of the array, that each point came from, counted from 1.
    pub lines: Vec<u64>,
}
