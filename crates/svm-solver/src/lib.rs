//! The quadratic program of support vector machines, solved to a verified optimum.
//!
//! A [`Problem`] is one of LIBSVM's five formulations, or the hard margin, on some rows of a
//! [`Gram`](svm_gram::Gram) matrix. [`solve`] returns a [`Solution`]: the coefficients, the bias,
//! and how near the optimum they are. It always ends, and an [`Observer`] can end it sooner.
//!
//! The method is SMO on two levels. Each round takes a few hundred variables that violate the
//! optimality conditions, solves their subproblem in vector registers, and updates the gradient
//! from those that moved. Entries are computed in f32 where that is enough; the solver tracks what
//! this can cost, and settles in f64 whatever it leaves in doubt.
//!
//! ```
//! use svm_gram::{KernelGram, Options};
//! use svm_kernels::{Kernel, Points};
//! use svm_solver::{Problem, Settings, solve};
//!
//! let xor = Points::from_rows([[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]])?;
//! let kernel: Kernel = "poly(degree=2, coef0=1)".parse()?;
//! let gram = KernelGram::new(&kernel, &xor, &Options::default())?;
//! let hard_margin = Problem::c_svc(&[0, 1, 2, 3], &[true, true, false, false], &[f64::INFINITY; 4])?;
//!
//! let solution = solve(&gram, &hard_margin, &Settings { tolerance: 1e-9, ..Settings::default() }, &())?;
//! assert!(solution.coefficients.iter().all(|beta| (beta.abs() - 0.125).abs() < 1e-9));
//! assert!(solution.bias.abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod active;
mod descent;
mod doubt;
mod error;
mod exact;
mod gradient;
mod halves;
mod islands;
mod merge;
mod momentum;
mod newton;
mod optimality;
mod pace;
mod part;
mod problem;
mod product;
mod program;
mod ranking;
mod round;
mod settings;
mod smo;
mod solution;
mod solve;
#[cfg(test)]
mod testing;
mod working_set;

pub use error::Error;
pub use problem::Problem;
pub use product::{Product, Rescaling};
pub use settings::{Observer, Progress, Settings};
pub use solution::{Solution, Status};
pub use solve::solve;
