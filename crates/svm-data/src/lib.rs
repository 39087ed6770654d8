//! Files into points and labels.
//!
//! A [`Source`] is a file, a pipe or any reader, plain or compressed. It holds LIBSVM text, a
//! table (CSV and its relatives) or a NumPy array; the content tells which.
//!
//! - [`read`] gives a whole [`Dataset`] to train on. For a table it infers the
//!   [`Schema`](svm_model::schema::Schema) that the model should keep.
//! - [`Batches`] streams rows to predict, in bounded memory.
//! - A [`Summary`] says what was assumed, filled in or left out.
//! - An [`Error`] gives the file, the line and the cause.
//!
//! ```
//! use svm_data::{Batches, Expected, Labels, Options, Source, Syntax};
//!
//! let table = "mass;sex;species\n3,7;male;Adelie\nNA;female;Gentoo\n";
//! let data = svm_data::read(Source::new("train.csv", table.as_bytes()), &Options::default())?;
//! assert_eq!(data.labels, Some(Labels::Text(vec!["Adelie".into(), "Gentoo".into()])));
//! let schema = data.schema.expect("a table has a schema");
//! assert_eq!(schema.feature_names(), ["mass", "sex=female", "sex=male"]);
//!
//! let queries = Source::new("new.csv", "Sex,Mass\nmale,4.1\n".as_bytes());
//! for batch in Batches::new(queries, Expected::Schema(&schema), &Syntax::default())? {
//!     assert_eq!(batch?.points.len(), 1);
//! }
//! # Ok::<(), svm_data::Error>(())
//! ```

mod batches;
mod dataset;
mod error;
mod expected;
mod input;
mod libsvm;
mod number;
mod options;
mod precomputed;
mod source;
mod summary;
mod table;
mod text;

pub use batches::Batches;
pub use dataset::{Batch, Dataset, Labels};
pub use error::Error;
pub use expected::Expected;
pub use input::read;
pub use libsvm::MAX_INDEX;
pub use options::{Decimal, Delimiter, Encoding, Format, Options, Syntax};
pub use precomputed::KernelMatrix;
pub use source::Source;
pub use summary::{Count, Summary};
