//! Choosing a model: [`metrics`] say how good its predictions are.
//!
//! ```
//! use svm_tune::metrics::Confusion;
//!
//! let confusion = Confusion::new(&[0, 0, 1, 1], &[0, 1, 1, 1], None);
//! assert_eq!(confusion.accuracy(), 0.75);
//! ```

pub mod metrics;
