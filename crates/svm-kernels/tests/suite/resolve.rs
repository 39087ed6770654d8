use proptest::prelude::*;
use svm_kernels::{Columns, Points, laws};

use crate::{assert_close, assert_refused, kernel, scale_gamma};

fn two_pass_gamma(points: &Points) -> f64 {
    let matrix = points.to_matrix();
    let variance = matrix.add_scalar(-matrix.mean()).norm_squared() / matrix.len() as f64;
    if matrix.min() == matrix.max() { 1.0 } else { 1.0 / (matrix.ncols() as f64 * variance) }
}

proptest! {
    #![proptest_config(laws::config(256))]

    #[test]
    fn a_weight_in_scale_gamma_means_repetition(
        points in laws::signed_points(4..=4, 1..=20),
        copies in [0..3usize, 0..3, 1..3, 0..3],
    ) {
        let rows: Vec<usize> = (0..4).flat_map(|row| vec![row; copies[row]]).collect();
        let (expected, weights) = (two_pass_gamma(&points.select(&rows)), copies.map(|n| n as f64));
        assert_close(scale_gamma(&points, Some(&weights)), expected);
        assert_close(scale_gamma(&points.to_sparse(), Some(&weights)), expected);
    }
}

#[test]
fn scale_gamma_has_the_same_bits_on_any_number_of_threads() {
    let values: Vec<f64> = (0..900_000).map(|i| f64::from(i).sin()).collect();
    let points = Points::dense(values, 9_000, 100).unwrap();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| scale_gamma(&points, None))
    };
    assert_eq!(on(1), on(3));
    assert!((on(1) / two_pass_gamma(&points) - 1.0).abs() < 9_000.0 * f64::EPSILON);
}

#[test]
fn scale_gamma_survives_degenerate_data() {
    let gamma =
        |values: &[f64]| scale_gamma(&Points::dense(values, values.len(), 1).unwrap(), None);
    assert_eq!(gamma(&[]), 1.0);
    assert_eq!(gamma(&[0.1; 7]), 1.0);
    assert_eq!(gamma(&[1e12, 1e12 + 2.0]), 1.0);
    assert_close(gamma(&[-1e150, 1e150]), 1e-300);
    assert_close(gamma(&[-1e-150, 1e-150]), 1e300);
    assert_eq!(gamma(&[1e-200; 3]), 1.0);
}

#[test]
fn a_variance_beyond_the_arithmetic_is_refused() {
    let resolve = |formula, size: f64| {
        kernel(formula).resolve(&Points::from_rows([[-size], [size]]).unwrap(), None)
    };
    for formula in ["rbf", "laplacian", "sigmoid", "linear + matern32"] {
        for size in [1e155, 1e300, f64::MAX] {
            assert_refused(resolve(formula, size), "too widely");
        }
        for size in [1e-155, 1e-200, 1e-320] {
            assert_refused(resolve(formula, size), "too narrowly");
        }
    }
    assert_refused(resolve("laplacian_l1", f64::MAX), "too widely");
    assert!(resolve("laplacian_l1", 1e300).is_ok() && resolve("rbf(gamma=1)", 1e300).is_ok());
}

#[test]
fn each_missing_width_follows_the_columns_that_it_sees() {
    let points = Points::from_rows([[-1.0, -4.0], [1.0, 4.0]]).unwrap();
    let open = kernel("columns(rbf, 0) * columns(poly(gamma=scale), 1..) * rbf(sigma=3)");
    assert_refused(open.check_resolved(), "no width yet");
    let expected = "columns(rbf(gamma=1), 0) * columns(poly(gamma=0.0625), 1..) * rbf(sigma=3)";
    assert_eq!(open.resolve(&points, None), Ok(kernel(expected)));
}

#[test]
fn columns_that_are_no_features_do_not_count() {
    let dense = Points::from_rows([[0.0, 9.0, 0.0, 11.0], [0.0, 11.0, 0.0, 9.0]]).unwrap();
    for points in [dense.to_sparse(), dense] {
        let within = |features| kernel("rbf").resolve_within(&points, None, &features);
        assert_eq!(within(Columns::range(3..)), Ok(kernel("rbf(gamma=1)")));
        assert_eq!(within(Columns::numbers([1, 3])), Ok(kernel("rbf(gamma=0.5)")));
    }
}

#[test]
fn default_widths_follow_the_unit_of_the_data() {
    for name in ["rbf", "laplacian", "laplacian_l1", "matern32", "matern52", "rational_quadratic"] {
        let value = |unit: f64| {
            let points = Points::from_rows([[0.0, unit], [2.0 * unit, 0.0]]).unwrap();
            kernel(name).resolve(&points, None).unwrap().eval(points.row(0), points.row(1))
        };
        assert_close(value(1000.0), value(1.0));
    }
}

#[test]
fn the_l1_laplacian_follows_the_mean_absolute_deviation() {
    let dense = Points::from_rows([[0.0, 4.0], [4.0, 0.0]]).unwrap();
    for points in [dense.to_sparse(), dense] {
        let resolved = kernel("laplacian_l1 * rbf").resolve(&points, None);
        assert_eq!(resolved, Ok(kernel("laplacian_l1(gamma=0.25) * rbf(gamma=0.125)")));
    }
}

#[test]
fn names_become_the_numbers_of_all_columns_that_bear_them() {
    let named = kernel("columns(linear, 0, island, 'mass (g)')");
    let names = ["sex", "year", "island", "island", "bill", "mass (g)"];
    assert_eq!(named.with_named_columns(&names), Ok(kernel("columns(linear, 0, 2..4, 5)")));
    assert_refused(
        named.with_named_columns(&names[..4]),
        r#""mass (g)", but the data have ["sex""#,
    );
    assert_refused(named.check_resolved(), "\"island\", but the data's columns have no names");
}

#[test]
fn columns_past_the_data_are_refused() {
    let points = Points::from_rows([[1.0, 2.0]]).unwrap();
    assert_refused(kernel("columns(linear, 2)").resolve(&points, None), "uses column 2");
}
