//! Scaling of columns and of targets.

use svm_model::{Formulation, Points, Scale, Svm, TargetScale};

use crate::common::*;

/// A full column, a mostly empty one and a constant one.
const ROWS: [[f64; 3]; 4] =
    [[10.0, 0.0, 7.0], [20.0, -8.0, 7.0], [30.0, 0.0, 7.0], [50.0, 4.0, 7.0]];

#[test]
fn each_method_follows_its_rule_in_both_layouts() {
    let (full, thin) = (218.75_f64.sqrt(), 19_f64.sqrt());
    let expected = [
        (Scale::Auto, [0.25, -1.0, 0.0]),
        (Scale::Range, [0.25, -8.0 / 12.0, 0.0]),
        (Scale::Standard, [-7.5 / full, -8.0 / thin, 0.0]),
    ];
    let dense = Points::from_rows(ROWS).unwrap();
    for (scale, second_row) in expected {
        for points in [&dense, &dense.to_sparse()] {
            let model = Svm::one_class(0.5).scale(scale).fit(points, ()).unwrap();
            let scaled = model.scaling().unwrap().apply(points).unwrap();
            assert_eq!(scaled.is_sparse(), points.is_sparse());
            assert_close(&[0, 1, 2].map(|column| scaled.row(1).get(column)), &second_row, 1e-14);
            assert_eq!(scaled.row(0).get(1), 0.0);
        }
    }
}

#[test]
fn nothing_is_scaled_unasked_nor_by_auto_within_the_unit_box() {
    assert!(Svm::one_class(0.5).fit(&ROWS, ()).unwrap().scaling().is_none());
    let auto = Svm::one_class(0.5).scale(Scale::Auto).weights(&[1.0, 1.0, 0.0][..]);
    assert!(auto.fit(&[[-1.0], [0.5], [900.0]], ()).unwrap().scaling().is_none());
}

#[test]
fn features_numbered_from_one_get_the_same_gamma() {
    let from_one = ROWS.map(|row| Vec::from_iter((1..).zip(row)));
    let found = Svm::one_class(0.5).first_column(1).fit(&from_one, ()).unwrap();
    let expected = Svm::one_class(0.5).fit(&ROWS, ()).unwrap();
    assert_close(&found.scores(&from_one).unwrap(), &expected.scores(&ROWS).unwrap(), 1e-5);
}

#[test]
fn a_model_scales_its_queries() {
    let ((points, labels), (test, _)) = (clouds(60, 3, 1), clouds(10, 3, 2));
    let stretch = |points| changed(points, |column, x| x * [1e6, 1.0, 1e-6][column] + 3.0);
    let svm = exact(FORMULATIONS[0]).scale(Scale::Standard);
    let expected = svm.fit(&points, &labels).unwrap().scores(&test).unwrap();
    let model = svm.fit(stretch(&points), &labels).unwrap();
    assert_close(&model.scores(stretch(&test)).unwrap(), &expected, 1e-5);
    assert_close(&model.scores(stretch(&test).to_sparse()).unwrap(), &expected, 1e-5);
}

#[test]
fn sparse_rows_cost_by_their_entries_not_their_indices() {
    let last = i32::MAX as u32;
    let rows = [vec![(3, 5.0)], vec![(last, 9.0)], vec![(7, -2.0)], vec![(3, 1.0), (last, 3.0)]];
    for scale in [Scale::Auto, Scale::Range, Scale::Standard] {
        let model = Svm::c_svc(100.0).scale(scale).fit(&rows, &[0, 1, 0, 1]).unwrap();
        assert!(model.support_vectors().unwrap().values().len() <= 5);
        assert_eq!(model.class_indices(&rows).unwrap(), [0, 1, 0, 1]);
    }
}

#[test]
fn a_histogram_kernel_accepts_values_below_the_training_range() {
    let rows = [[10.0, 10.0], [20.0, 30.0]];
    let svm = Svm::c_svc(10.0).kernel(kernel("columns(chi2, 0) + rbf")).scale(Scale::Auto);
    let model = svm.fit(&rows, &[0, 1]).unwrap();
    assert_eq!(model.class_indices(&[[8.0, 8.0]]).unwrap(), [0]);
    let scaling = model.scaling().unwrap();
    assert_eq!((scaling.divided()[0].column, scaling.shifted()[0].column), (0, 1));
}

#[test]
fn standard_targets_make_a_regression_independent_of_their_unit() {
    let (points, values) = clouds(60, 3, 3);
    let to_price = |value: &f64| 2e5 + 1e5 * value;
    let prices = Vec::from_iter(values.iter().map(to_price));
    let scores =
        |svm: Svm, targets: &[f64]| svm.fit(&points, targets).unwrap().scores(&points).unwrap();
    for formulation in &FORMULATIONS[3..] {
        let svm = exact(*formulation).scale_targets(TargetScale::Standard);
        let expected = Vec::from_iter(scores(svm.clone(), &values).iter().map(to_price));
        assert_close(&scores(svm.clone(), &prices), &expected, 1e-6);
        assert_close(&scores(svm, &[5e5; 60]), &[5e5; 60], 1e-9);
    }

    let svm = |c| exact(Formulation::EpsilonSvr { c, epsilon: 5e3 });
    let deviation = 1e5 * (2.0_f64 / 3.0).sqrt();
    let found = scores(svm(1.0).scale_targets(TargetScale::StandardButEpsilon), &prices);
    assert_close(&found, &scores(svm(deviation).tolerance(1e-3), &prices), 1e-6);
}
