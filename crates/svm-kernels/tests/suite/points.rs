use nalgebra::Matrix2;
use proptest::prelude::*;
use serde_json::json;
use svm_kernels::{Columns, Kernel, Point, Points, laws};

use crate::{assert_close, assert_refused, kernel, scale_gamma};

proptest! {
    #![proptest_config(laws::config(256))]

    #[test]
    fn layouts_selections_and_masks_agree_with_matrices(
        dense in laws::signed_points(2..=6, 1..=5),
        kept in proptest::collection::vec(0..6u32, 0..5),
    ) {
        let matrix = dense.to_matrix();
        let masked = matrix.map_with_location(|_, j, v| if kept.contains(&(j as u32)) { v } else { 0.0 });
        prop_assert_eq!(&Points::from_matrix(&matrix)?, &dense);
        for points in [dense.to_sparse(), dense] {
            prop_assert_eq!(&points.view().into_owned(), &points);
            prop_assert_eq!(points.select(&[1, 0, 1]).to_matrix(), matrix.select_rows(&[1, 0, 1]));
            prop_assert_eq!(points.slice(1..2).to_matrix(), matrix.select_rows(&[1]));
            prop_assert_eq!(&Columns::numbers(kept.clone()).mask(&points).to_matrix(), &masked);
        }
    }

    #[test]
    fn sets_of_columns_meet_and_join(a in 0..1024u32, b in 0..1024u32) {
        let set = |bits: u32| Columns::numbers((0..10).filter(|bit| bits >> bit & 1 == 1));
        prop_assert_eq!(set(a).intersection(&set(b)), set(a & b));
        prop_assert_eq!(set(a).union(set(b)), set(a | b));
    }
}

#[test]
fn a_matrix_holds_one_point_a_row() {
    let points = Points::from_matrix(&Matrix2::new(1.0, 2.0, 3.0, 4.0)).unwrap();
    assert_eq!(points.row(1), Point::Dense(&[3.0, 4.0]));
}

#[test]
fn malformed_points_are_refused_with_their_place() {
    let sparse = |offsets: &[usize], indices: &[u32], values: &[f64]| {
        Points::sparse(offsets, indices, values, 5).map(Points::into_owned)
    };
    assert_refused(Points::from_rows([[0.0, 1.0], [f64::NAN, 2.0]]), "row 1, column 0 is NaN");
    assert_refused(Points::from_rows([vec![0.0], vec![]]), "row 1 has 0 values");
    assert_refused(Points::dense(vec![0.0; 5], 2, 3), "5 values do not make 2 rows of 3");
    assert_refused(Points::dense(vec![], usize::MAX, 0), "the limit");
    assert_refused(sparse(&[0, 0, 1], &[3], &[f64::INFINITY]), "row 1, column 3 is inf");
    assert_refused(sparse(&[0, 2], &[3, 3], &[1.0, 1.0]), "index 3 after 3");
    assert_refused(sparse(&[0, 1], &[5], &[1.0]), "index 5, but there are 5 columns");
    assert_refused(sparse(&[0, 1], &[1], &[]), "1 indices and 0 values");
    for offsets in [&[][..], &[1, 1], &[0, 2], &[0, 2, 1]] {
        assert_refused(sparse(offsets, &[1], &[1.0]), "offsets");
    }
}

#[test]
fn a_lone_point_is_checked_too() {
    let check = |point| Kernel::linear().check_point(point);
    assert_refused(check(Point::Dense(&[0.0, f64::NAN])), "column 1 is NaN");
    assert_refused(check(Point::Sparse { indices: &[2, 1], values: &[1.0, 1.0] }), "must rise");
    assert_refused(check(Point::Sparse { indices: &[2], values: &[] }), "0 values");
}

#[test]
fn deserialised_points_are_checked() {
    let points = Points::from_rows([[0.0, 1.5], [2.0, 3.0]]).unwrap().to_sparse();
    let saved = serde_json::to_value(&points).unwrap();
    assert_eq!(serde_json::from_value::<Points>(saved.clone()).unwrap(), points);
    for (field, damage) in [("rows", json!(3)), ("columns", json!(1)), ("pattern", json!(null))] {
        let mut damaged = saved.clone();
        damaged[field] = damage;
        assert!(serde_json::from_value::<Points>(damaged).is_err(), "{field}");
    }
}

#[test]
fn the_highest_indices_work() {
    for top in [i32::MAX as u32, u32::MAX] {
        let points = Points::from_sparse_rows([[(0, 1.0), (top, 2.0)], [(7, 1.0), (top, 5.0)]]);
        let points = points.unwrap();
        let k = kernel(&format!("columns(rbf * linear, {top})")).resolve(&points, None).unwrap();
        assert_close(k.eval(points.row(0), points.row(1)), 10.0 * (-4f64).exp());
        assert_close(scale_gamma(&points, None), 1.0 / (15.5 - 4.5 * 4.5 / (top as f64 + 1.0)));
    }
}
