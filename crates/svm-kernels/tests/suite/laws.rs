use proptest::prelude::*;
use svm_kernels::laws::{self, any_kernels, factors, kernels, points, signed_points};
use svm_kernels::{Custom, Kernel, Metric, Point, Points};

use crate::{assert_refused, kernel};

/// A kernel with points that it accepts, signed where it can take them.
fn with_data(kernels: BoxedStrategy<Kernel>) -> impl Strategy<Value = (Kernel, Points<'static>)> {
    (kernels, points(1..=10, 1..=7), signed_points(1..=10, 1..=7))
        .prop_map(|(k, plain, signed)| if k.refuses_negatives() { (k, plain) } else { (k, signed) })
}

/// φ of (γ x·z + c)^d: all products of d entries of (√γ x, √c).
fn monomials(x: Point, degree: u32, gamma: f64, coef0: f64) -> Vec<f64> {
    let mut entries: Vec<f64> = x.values().iter().map(|value| gamma.sqrt() * value).collect();
    entries.push(coef0.sqrt());
    (0..degree).fold(vec![1.0], |products, _| {
        products.iter().flat_map(|product| entries.iter().map(move |e| product * e)).collect()
    })
}

proptest! {
    #![proptest_config(laws::config(512))]

    #[test]
    fn every_tree_is_symmetric((k, points) in with_data(any_kernels())) {
        laws::symmetric(&k, &points)?;
    }

    #[test]
    fn proven_trees_are_positive_semidefinite((k, points) in with_data(kernels())) {
        prop_assert!(k.is_proven_psd());
        laws::positive_semidefinite(&k, &points)?;
    }

    #[test]
    fn dense_equals_sparse((k, points) in with_data(any_kernels())) {
        laws::dense_equals_sparse(&k, &points)?;
    }

    #[test]
    fn text_round_trips(k in any_kernels()) {
        laws::text_round_trips(&k)?;
    }

    #[test]
    fn kernels_are_closed_under_the_rules(
        (k, l, g) in (kernels(), kernels(), factors()),
        (a, b) in (0.01..10.0, 0.01..10.0),
        points in points(1..=8, 1..=7),
    ) {
        laws::closed_under_rules((a, &k), (b, &l), &g, &points)?;
    }

    #[test]
    fn a_polynomial_is_a_dot_product_of_monomials(
        (degree, gamma, coef0) in (1..=4u32, 0.1..2.0, 0.0..2.0),
        points in signed_points(1..=5, 1..=3),
    ) {
        let k = Kernel::polynomial(degree, gamma, coef0)?;
        laws::has_feature_map(&k, |x| monomials(x, degree, gamma, coef0), &points)?;
    }
}

fn check(kernel: impl Into<Kernel>) -> Result<(), impl ToString> {
    laws::check(&kernel.into(), signed_points(1..=8, 1..=4))
}

#[test]
fn the_laws_catch_a_sigmoid() {
    assert_refused(check(kernel("sigmoid(gamma=1, coef0=0)")), "not positive semidefinite");
}

#[test]
fn the_laws_catch_a_difference_of_kernels() {
    let (narrow, wide) = (kernel("rbf(gamma=2)"), kernel("rbf(gamma=0.1)"));
    let difference =
        Custom::new("difference", move |x, z| narrow.eval(x, z) - 0.5 * wide.eval(x, z));
    assert_refused(check(difference), "not positive semidefinite");
}

#[test]
fn the_laws_catch_a_lopsided_function() {
    assert_refused(check(Custom::new("first", |x, _| x.get(0).abs())), "symmetry fails");
}

#[test]
fn the_laws_catch_a_function_that_misreads_sparse_points() {
    let zipped = |x: Point, z: Point| Metric::Dot.eval(x.values().into(), z.values().into());
    assert_refused(check(Custom::new("zipped", zipped)), "dense equals sparse fails");
}

#[test]
fn the_laws_catch_a_wrong_feature_map() {
    let points = Points::from_rows([[1.0, 2.0]]).unwrap();
    let wrong = |x: Point| monomials(x, 2, 1.0, 1.0);
    assert_refused(laws::has_feature_map(&kernel("poly"), wrong, &points), "feature map fails");
}
