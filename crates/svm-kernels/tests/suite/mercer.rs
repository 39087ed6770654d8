use proptest::prelude::*;
use svm_kernels::{Custom, Error, Kernel, MercerCheck, Points, laws};

use crate::{assert_close, assert_refused, kernel};

fn line(rows: usize) -> Points<'static> {
    Points::from_rows((0..rows).map(|row| [row as f64 / 100.0, 1.0])).unwrap()
}

proptest! {
    #![proptest_config(laws::config(512))]

    #[test]
    fn a_negative_eigenvalue_comes_with_a_true_witness(
        k in laws::any_kernels(),
        points in laws::points(1..=14, 6..=6),
    ) {
        let report = MercerCheck { max_rows: 10, seed: 1 }.run(&k, &points)?;
        let entry = |i, j| k.eval(points.row(i), points.row(j));
        let trace: f64 = report.rows.iter().map(|&i| entry(i, i)).sum();
        prop_assert!((report.spectrum.iter().sum::<f64>() - trace).abs() <= report.tolerance);
        prop_assert_eq!(report.witness.is_some(), report.smallest_eigenvalue() < -report.tolerance);

        if let Some(witness) = report.witness {
            let v = || witness.rows.iter().zip(&witness.vector);
            let terms = v().flat_map(|(&i, a)| v().map(move |(&j, b)| a * b * entry(i, j)));
            let value: f64 = terms.sum();
            prop_assert!(value < 0.0 && (value - witness.value).abs() <= report.tolerance);
        }
    }
}

#[test]
fn the_spectrum_of_two_points_is_one_minus_and_plus_their_kernel() {
    let points = Points::from_rows([[0.0], [1.0]]).unwrap();
    let report = MercerCheck::default().run(&kernel("rbf(gamma=1)"), &points).unwrap();
    assert_close(report.smallest_eigenvalue(), 1.0 - (-1f64).exp());
    assert_close(report.spectrum[1], 1.0 + (-1f64).exp());
    assert_eq!(report.witness, None);
}

#[test]
fn large_data_are_sampled_by_the_seed() {
    let rows =
        |seed| MercerCheck { max_rows: 20, seed }.run(&kernel("rbf"), &line(9999)).unwrap().rows;
    assert_eq!(rows(1).len(), 20);
    assert_eq!(rows(1), rows(1));
    assert_ne!(rows(1), rows(2));
}

#[test]
fn a_distance_matrix_has_a_witness_of_two_rows() {
    let report = MercerCheck::default().run_entries(40, |i, j| i.abs_diff(j) as f64).unwrap();
    assert_eq!(report.witness.unwrap().rows.len(), 2);
}

#[test]
fn rounding_in_a_singular_matrix_is_no_witness_at_any_scale() {
    for formula in ["linear", "1e-300*linear", "1e300*linear", "rbf(gamma=1e-6)", "poly(degree=30)"]
    {
        let report = MercerCheck::default().run(&kernel(formula), &line(100)).unwrap();
        assert_eq!(report.witness, None, "{formula}");
    }
}

#[test]
fn what_has_no_spectrum_is_an_error() {
    let run = |kernel: Kernel, points| MercerCheck::default().run(&kernel, &points);
    let vast = Points::from_rows([[0.0], [1e20]]).unwrap();
    assert_eq!(run(kernel("poly(degree=20)"), vast), Err(Error::Overflow(1, 1)));
    let first = Custom::new("first", |x, _| x.get(0));
    assert_eq!(run(first.into(), line(2)), Err(Error::NotSymmetric(0, 1)));
    assert_refused(run(kernel("linear"), line(0)), "rows, not 0");
}
