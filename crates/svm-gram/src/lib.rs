//! Kernel matrices, fast.
//!
//! A solver sees a kernel matrix through the [`Gram`] trait, which works in batches. These types
//! implement it:
//!
//! - [`KernelGram`]: any formula of `svm-kernels` on dense or sparse points, in vector tiles;
//! - [`FnGram`]: a function over any objects, cached as it is called;
//! - [`Precomputed`]: a matrix that the caller already has;
//! - [`Minor`]: a few rows of any of those, stored for many small solves.
//!
//! [`Scorer`] evaluates support-vector expansions on the same tiles, and [`matrix`] and
//! [`cross_matrix`] write them out. Work runs on the ambient rayon pool. The number of threads and
//! the size of the cache never change a bit of any result; the type of CPU may.
//!
//! ```
//! use svm_kernels::{Kernel, Points};
//!
//! let points = Points::dense(vec![0.0, 0.0, 3.0, 4.0], 2, 2)?;
//! let kernel: Kernel = "laplacian(sigma=5) + 2*linear".parse()?;
//! let matrix = svm_gram::matrix(&kernel, &points)?;
//! assert!((matrix[(0, 1)] - (-1.0f64).exp()).abs() < 1e-15);
//! assert_eq!(matrix[(1, 1)], 51.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cache;
mod cells;
mod definite;
mod direct_view;
mod error;
mod fill;
mod fn_gram;
mod gram;
mod kd_tree;
mod kernel_gram;
mod linear;
mod matrices;
mod minor;
mod mirror;
mod near_view;
mod parallel;
mod precomputed;
mod score;
pub mod simd;
mod stored_view;
mod tile;
mod twins;

pub use definite::check_definite;
pub use error::Error;
pub use fearless_simd::Level;
pub use fn_gram::FnGram;
pub use gram::{Accuracy, Block, Cancel, Costs, Gram, Location, Options, Precision, Usage, View};
pub use kernel_gram::KernelGram;
pub use matrices::{cross_matrix, matrix, multiply, submatrix};
pub use minor::Minor;
pub use precomputed::Precomputed;
pub use score::{Scorer, Scratch, Term};
