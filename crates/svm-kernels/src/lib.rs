//! Kernel functions that compose, print, parse and know whether they are positive semidefinite.
//!
//! - [`Point`] and [`Points`] are dense or sparse data.
//! - A [`Kernel`] is a tree. Its leaves are [`Base`] kernels, each a [`Metric`] followed by a
//!   [`Map`], or a user's [`Custom`] function. Its branches are the rules that keep a kernel a
//!   kernel: `+`, `*`, and [`Kernel::conformal`] with any [`Factor`].
//! - Every kernel prints as a formula, which parses back to an equal kernel.
//! - [`Kernel::is_proven_psd`] answers from the tree, and [`MercerCheck`] from data.
//! - The `laws` feature adds property tests that any kernel can be put through.
//!
//! [`Kernel::eval`] is plain `f64` arithmetic, the reference for all fast code.
//!
//! ```
//! use svm_kernels::{Kernel, Point, Width};
//!
//! let kernel = 0.75 * Kernel::rbf(Width::Gamma(2.0))? + 0.25 * Kernel::linear();
//! assert_eq!(kernel, "0.75*rbf(gamma=2) + 0.25*linear".parse()?);
//! assert!(kernel.is_proven_psd());
//!
//! let x = Point::Dense(&[3.0, 4.0]);
//! assert_eq!(kernel.eval(x, x), 0.75 + 0.25 * 25.0);
//! # Ok::<(), svm_kernels::Error>(())
//! ```

mod arguments;
mod base;
mod checks;
mod columns;
mod custom;
mod error;
mod eval;
mod factor;
mod kernel;
#[cfg(feature = "laws")]
pub mod laws;
pub mod limits;
mod map;
mod mercer;
mod metric;
mod parameters;
mod point;
mod points;
mod resolve;
mod rules;
mod scale;
mod text;

pub use arguments::Width;
pub use base::Base;
pub use columns::Columns;
pub use custom::{Custom, CustomFactor, Functions};
pub use error::Error;
pub use factor::Factor;
pub use kernel::{Kernel, Node};
pub use map::Map;
pub use mercer::{MercerCheck, MercerReport, Witness};
pub use metric::Metric;
pub use parameters::Parameter;
pub use point::Point;
pub use points::Points;
