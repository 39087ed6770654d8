//! The laws that every kernel obeys, and proptest strategies to try them on.
//!
//! [`check`] puts one kernel through all the laws. Each is also a function for use in `proptest!`.
//!
//! ```
//! use svm_kernels::{Custom, Metric, laws};
//!
//! let data = || laws::signed_points(1..=8, 1..=4);
//! let cauchy = Custom::new("cauchy", |x, z| 1.0 / (1.0 + Metric::SquaredDistance.eval(x, z)));
//! assert!(laws::check(&cauchy.into(), data()).is_ok());
//!
//! let distance = Custom::new("distance", |x, z| Metric::L1.eval(x, z));
//! assert!(laws::check(&distance.into(), data()).is_err());
//! ```

mod strategies;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestCaseResult, TestError, TestRunner};
pub use strategies::{any_kernels, factors, kernels, points, signed_points, trees};

use crate::{Factor, Kernel, MercerCheck, Point, Points};

/// A proptest configuration that tries the same cases on every run, and writes no files.
pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..Config::default() }
}

/// Tries every law on a resolved kernel, over 128 seeded sets of points.
/// The error names the broken law, and holds the points shrunk to a simple case.
pub fn check(
    kernel: &Kernel,
    data: impl Strategy<Value = Points<'static>>,
) -> Result<(), Box<TestError<Points<'static>>>> {
    let laws = |points: Points| {
        text_round_trips(kernel)?;
        symmetric(kernel, &points)?;
        dense_equals_sparse(kernel, &points)?;
        positive_semidefinite(kernel, &points)
    };
    TestRunner::new(config(128)).run(&data, laws).map_err(Box::new)
}

/// k(x, z) = k(z, x)
pub fn symmetric(kernel: &Kernel, points: &Points) -> TestCaseResult {
    agree("symmetry", kernel, points, |i, j| kernel.eval(points.row(j), points.row(i)))
}

/// vᵀKv ≥ 0 for every v, up to rounding.
pub fn positive_semidefinite(kernel: &Kernel, points: &Points) -> TestCaseResult {
    match MercerCheck::default().run_resolved(kernel, points)?.witness {
        None => Ok(()),
        Some(witness) => {
            Err(TestCaseError::fail(format!("not positive semidefinite: {witness:?}")))
        }
    }
}

/// Leaving out the zeros of either point, or of both, changes nothing.
pub fn dense_equals_sparse(kernel: &Kernel, points: &Points) -> TestCaseResult {
    let sparse = points.to_sparse();
    [(&sparse, &sparse), (&sparse, points), (points, &sparse)].into_iter().try_for_each(|(x, z)| {
        agree("dense equals sparse", kernel, points, |i, j| kernel.eval(x.row(i), z.row(j)))
    })
}

/// The formula parses back to an equal kernel.
pub fn text_round_trips(kernel: &Kernel) -> TestCaseResult {
    let parsed = Kernel::parse_with(&kernel.to_string(), &kernel.functions()?)?;
    prop_assert_eq!(&parsed, kernel, "the formula does not round-trip");
    Ok(())
}

/// k(x, z) = φ(x)·φ(z)
pub fn has_feature_map(
    kernel: &Kernel,
    phi: impl Fn(Point) -> Vec<f64>,
    points: &Points,
) -> TestCaseResult {
    let images: Vec<Vec<f64>> = points.iter().map(phi).collect();
    let dot = |i: usize, j: usize| images[i].iter().zip(&images[j]).map(|(a, b)| a * b).sum();
    agree("the feature map", kernel, points, dot)
}

/// The three rules give the values that define them, and positive semidefinite matrices.
pub fn closed_under_rules(
    (a, first): (f64, &Kernel),
    (b, second): (f64, &Kernel),
    g: &Factor,
    points: &Points,
) -> TestCaseResult {
    let (k, l) = (first.matrix(points), second.matrix(points));
    let g_at = |row| g.eval(points.row(row));
    let holds = |rule, kernel: Kernel, value: &dyn Fn(usize, usize) -> f64| {
        agree(rule, &kernel, points, value)?;
        positive_semidefinite(&kernel, points)
    };
    holds("the sum", first.scaled(a)? + second.scaled(b)?, &|i, j| a * k[(i, j)] + b * l[(i, j)])?;
    holds("the product", first * second, &|i, j| k[(i, j)] * l[(i, j)])?;
    holds("the factor", first.conformal(g.clone()), &|i, j| g_at(i) * k[(i, j)] * g_at(j))
}

/// Compares all pairs. Rounding is judged against √(k(x, x) k(z, z)), which bounds what may cancel.
fn agree(
    law: &str,
    kernel: &Kernel,
    points: &Points,
    other: impl Fn(usize, usize) -> f64,
) -> TestCaseResult {
    kernel.check_resolved()?;
    kernel.check_points(points)?;
    let norms: Vec<f64> = points.iter().map(|x| kernel.eval(x, x).abs().sqrt()).collect();
    for (i, x) in points.iter().enumerate() {
        for (j, z) in points.iter().enumerate() {
            let (own, other) = (kernel.eval(x, z), other(i, j));
            let rounding = 1024.0 * f64::EPSILON * own.abs().max(norms[i] * norms[j]);
            let close = (own - other).abs() <= rounding;
            prop_assert!(close, "{} fails on rows {} and {}: {} and {}", law, i, j, own, other);
        }
    }
    Ok(())
}
