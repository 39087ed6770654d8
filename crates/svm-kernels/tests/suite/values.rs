//! Each kernel against its formula, worked out on one pair of points.

use svm_kernels::{Base, Columns, Factor, Kernel, Point, Points, Width};

use crate::{assert_close, assert_refused, kernel};

// x·z = 4, ‖x − z‖ = 5, Σ|x − z| = 7, ‖x‖² = 17 and ‖z‖² = 16.
const X: Point = Point::Dense(&[1.0, 4.0, 0.0]);
const Z: Point = Point::Dense(&[4.0, 0.0, 0.0]);

#[test]
fn kernels_have_the_values_of_their_formulas() {
    let exp = f64::exp;
    let (s3, s5) = (3f64.sqrt() * 2.5, 5f64.sqrt() * 2.5);
    let cases = [
        ("linear", 4.0),
        ("poly", 16.0),
        ("poly(degree=3, gamma=0.5, coef0=1)", 27.0),
        ("sigmoid(gamma=0.5, coef0=-1)", 1f64.tanh()),
        ("rbf(gamma=0.1)", exp(-2.5)),
        ("rbf(sigma=2)", exp(-25.0 / 8.0)),
        ("laplacian(sigma=2)", exp(-2.5)),
        ("laplacian(gamma=2)", exp(-10.0)),
        ("laplacian_l1(sigma=2)", exp(-3.5)),
        ("matern32(sigma=2)", (1.0 + s3) * exp(-s3)),
        ("matern52(sigma=2)", (1.0 + s5 + s5 * s5 / 3.0) * exp(-s5)),
        ("rational_quadratic(sigma=2, alpha=3)", (1.0 + 25.0 / 24.0f64).powi(-3)),
        ("chi2(gamma=0.5)", exp(-0.5 * (9.0 / 5.0 + 4.0))),
        ("intersection", 1.0),
        ("2*linear + 3", 11.0),
        ("linear * (poly + 1)", 68.0),
        ("normalize(linear)", 1.0 / 17f64.sqrt()),
        ("normalize(normalize(linear) + columns(linear, 1))", 1.0 / 17.0),
        ("columns(rbf(gamma=1), 1..)", exp(-16.0)),
        ("columns(columns(laplacian(sigma=1), 0..2), 0, 2)", exp(-3.0)),
        ("conformal(linear, radial(gamma=0.1))", 4.0 * exp(-3.3)),
        ("conformal(linear, affine(weights=[1, -1], offset=1))", -2.0 * 4.0 * 5.0),
        ("columns(conformal(linear, affine(weights=[1, -1])), 0)", 1.0 * 4.0 * 4.0),
        ("conformal(1, bumps(centres=[{0: 4}], heights=[3], gamma=0.1))", 9.0 * exp(-2.5)),
    ];
    for (formula, expected) in cases {
        assert_close(kernel(formula).eval(X, Z), expected);
    }
}

#[test]
fn operators_build_what_formulas_do() {
    let (rbf, linear) = (Kernel::rbf(Width::Gamma(2.0)).unwrap(), Kernel::linear());
    let built = 0.5 * &rbf + &linear * &rbf * &linear + 2.0 * (&rbf + &linear) + (&rbf * 2.0) * 3.0;
    let k = "rbf(gamma=2)";
    assert_eq!(built, kernel(&format!("0.5*{k} + linear*{k}*linear + 2*({k} + linear) + 6*{k}")));
}

#[test]
fn parameters_outside_their_domains_are_refused() {
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert_refused(Kernel::linear().scaled(bad), "a weight is");
        assert_refused(Kernel::sum([(1.0, Kernel::linear()), (bad, Kernel::linear())]), "weight");
        assert_refused(Kernel::constant(bad), "a constant is");
        assert_refused(Kernel::rbf(Width::Sigma(bad)), "sigma is");
        assert_refused(Kernel::laplacian(Width::Gamma(bad)), "gamma is");
        assert_refused(Kernel::polynomial(2, bad, 0.0), "gamma is");
        assert_refused(Kernel::new(Base::ChiSquared { gamma: bad }), "gamma is");
        assert_refused(Factor::radial(Width::Sigma(bad)), "sigma is");
    }
    assert_refused(Kernel::polynomial(0, 1.0, 0.0), "degree is 0");
    assert_refused(Kernel::sigmoid(1.0, f64::NAN), "coef0 is NaN");
    assert_refused(Kernel::sum([]), "at least one");
    assert_refused(Kernel::linear().restricted(Columns::range(3..3)), "no columns");
    assert_refused(Factor::radial(Width::FromData), "must be a number");
}

#[test]
#[should_panic(expected = "a weight is -1.0")]
fn the_operator_refuses_a_negative_weight() {
    let _ = -1.0 * Kernel::linear();
}

#[test]
fn only_trees_of_proven_leaves_are_proven() {
    assert!(kernel("normalize(poly(coef0=0) * columns(rbf, 1)) + 2").is_proven_psd());
    for unproven in ["rbf + sigmoid", "rbf * poly(coef0=-1)", "conformal(sigmoid, radial)"] {
        assert!(!kernel(unproven).is_proven_psd(), "{unproven}");
    }
}

#[test]
fn normalize_gives_zero_at_zero_and_never_hides_an_overflow() {
    assert_eq!(kernel("normalize(linear)").eval(X, Point::Dense(&[0.0])), 0.0);
    assert!(kernel("normalize(linear)").eval(X, Point::Dense(&[1e200])).is_nan());
}

#[test]
fn the_deepest_normalize_evaluates() {
    let deep = (1..svm_kernels::limits::DEPTH).fold(Kernel::linear(), |k, _| k.normalize());
    assert_close(deep.eval(X, Z), 1.0 / 17f64.sqrt());
}

#[test]
fn kernels_of_distance_vanish_far_away() {
    for name in ["rbf", "laplacian", "matern32", "matern52", "rational_quadratic"] {
        let settled = kernel(name).resolve(&Points::from_rows([[0.0]]).unwrap(), None).unwrap();
        assert_eq!(settled.eval(X, Point::Dense(&[1e200])), 0.0);
    }
}

#[test]
fn negative_features_are_refused_only_where_a_histogram_kernel_sees_them() {
    let points = Points::from_rows([[1.0, 2.0], [3.0, -4.0]]).unwrap();
    assert_refused(
        kernel("linear + chi2").check_points(&points),
        "row 1, column 1 is -4.0; `chi2`",
    );
    assert_refused(kernel("intersection").check_point(points.row(1)), "`intersection` needs");
    assert_eq!(kernel("linear + columns(chi2, 0)").check_points(&points), Ok(()));
}
