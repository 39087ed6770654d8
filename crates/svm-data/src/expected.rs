//! What the rows to predict must hold.

use svm_model::schema::Schema;

/// The features that a model was trained on.
#[derive(Clone, Copy, Debug)]
pub enum Expected<'a> {
    /// A table's columns. The file must be a table or an array.
    Schema(&'a Schema),
    /// So many dense features with no names. The file is LIBSVM text, or a table or an array of
    /// that many columns of numbers, with or without a label after them.
    Columns(usize),
    /// Sparse features. The file must be LIBSVM text: a table does not say which index its first
    /// column has.
    Indices,
}
