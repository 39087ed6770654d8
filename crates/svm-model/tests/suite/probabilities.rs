//! Probabilities are calibrated, repeatable, and sound on tiny data.

use std::assert_matches;

use svm_model::{Calibration, Points, Svm};

use crate::common::*;

#[test]
fn probabilities_match_frequencies_on_new_rows() {
    let ((points, labels), (test, truth)) = (clouds(450, 3, 1), clouds(3000, 3, 2));
    let model = Svm::c_svc(1.0).probabilities(true).fit(&points, &labels).unwrap();
    let found = model.probabilities(&test).unwrap();
    let (mut claimed, mut right) = (0.0, 0.0);
    for ((row, &best), truth) in found.values.chunks(3).zip(&found.most_probable).zip(truth) {
        assert_close(&[row.iter().sum()], &[1.0], 1e-12);
        assert!(row.iter().all(|&p| p > 0.0 && p <= row[best as usize]));
        claimed += row[best as usize] / 3000.0;
        right += f64::from(f64::from(best) == truth) / 3000.0;
    }
    assert!(right > 0.8 && (claimed - right).abs() < 0.04, "claimed {claimed}, right {right}");
}

#[test]
fn memorised_noise_gives_no_confidence() {
    let (points, _) = clouds(300, 1, 3);
    let labels = Vec::from_iter(noise(300, 4).iter().map(|&x| x < 0.5));
    let svm = Svm::c_svc(100.0).kernel(kernel("rbf(gamma=100)")).probabilities(true);
    let model = svm.fit(&points, &labels).unwrap();
    assert!(model.probabilities(&points).unwrap().values.iter().all(|p| (p - 0.5).abs() < 0.15));
}

#[test]
fn the_seed_moves_only_the_probabilities() {
    let (points, labels) = clouds(90, 3, 5);
    let fit = |svm: Svm| svm.fit(&points, &labels).unwrap();
    let [first, again, other] =
        [1, 1, 2].map(|seed| fit(Svm::c_svc(1.0).probabilities(true).seed(seed)));
    assert_eq!(first.calibration(), again.calibration());
    assert_ne!(first.calibration(), other.calibration());
    let plain = fit(Svm::c_svc(1.0));
    assert_eq!(first.expansion(), plain.expansion());
    assert_refused(plain.probabilities(&points), "without probabilities");
}

#[test]
fn absent_rows_do_not_move_the_folds() {
    let (points, labels) = clouds(60, 2, 6);
    let weights = Vec::from_iter((0..60).map(|row| f64::from(row % 7 != 0)));
    let (rows, svm) = (repeated(&weights), exact(FORMULATIONS[0]).probabilities(true));
    let without = svm.fit(points.select(&rows), &pick(&labels, &rows)).unwrap();
    let weighted = svm.weights(&weights[..]).fit(&points, &labels).unwrap();
    let [found, expected] =
        [weighted, without].map(|model| model.probabilities(&points).unwrap().values);
    assert_close(&found, &expected, 1e-5);
}

#[test]
fn tiny_separable_classes_get_modest_probabilities_the_right_way_round() {
    for (first, second) in [(1, 1), (2, 2), (1, 9), (3, 4), (5, 5), (6, 12)] {
        let labels = [vec![0; first], vec![1; second]].concat();
        let row = |(row, &label): (usize, &u32)| [f64::from(label) + row as f64 / 100.0];
        let points = Points::from_rows(labels.iter().enumerate().map(row)).unwrap();
        for svm in [Svm::c_svc(10.0), Svm::nu_svc(0.2), Svm::hard_margin()] {
            let model = svm.probabilities(true).fit(&points, &labels).unwrap();
            let found = model.probabilities(&points).unwrap();
            assert_eq!(found.most_probable, labels, "{first} and {second} rows");
            assert!(found.values.iter().all(|p| (0.03..0.97).contains(p)), "{found:?}");
        }
    }
}

#[test]
fn labels_follow_the_scores_even_where_probabilities_disagree() {
    let points =
        Points::from_rows((0..14).map(|row| [f64::from(row / 12) + f64::from(row) / 1e3])).unwrap();
    let labels = Vec::from_iter((0..14).map(|row| row / 12));
    let model = Svm::c_svc(10.0).probabilities(true).fit(&points, &labels).unwrap();
    let line = Points::from_rows((0..200).map(|step| [f64::from(step) / 200.0])).unwrap();
    let by_score =
        Vec::from_iter(model.scores(&line).unwrap().iter().map(|&f| u32::from(f <= 0.0)));
    let found = model.probabilities(&line).unwrap();
    let by_probability = Vec::from_iter(found.values.chunks(2).map(|p| u32::from(p[1] > p[0])));
    assert_eq!(model.class_indices(&line).unwrap(), by_score);
    assert_eq!(found.most_probable, by_probability);
    assert_ne!(by_score, by_probability);
}

#[test]
fn a_regression_finds_the_size_of_its_noise() {
    let (points, _) = clouds(400, 1, 7);
    let targets = Vec::from_iter(points.iter().zip(noise(400, 8)).map(|(x, e)| x.get(0) + e - 0.5));
    let svm = Svm::epsilon_svr(1.0, 0.1).kernel(kernel("linear")).probabilities(true);
    let model = svm.fit(&points, &targets).unwrap();
    assert_matches!(model.calibration(), Some(Calibration::Laplace(s)) if (s - 0.25).abs() < 0.02
    );
    for rows in [&[0][..], &[0, 1]] {
        let tiny = svm.fit(points.select(rows), &pick(&targets, rows)).unwrap();
        assert_matches!(tiny.calibration(), Some(Calibration::Laplace(s)) if (0.0..2.0).contains(s)
        );
    }
}

#[test]
fn an_inliers_probability_rises_with_the_score_and_agrees_with_the_label() {
    let test = changed(&clouds(200, 1, 9).0, |_, x| 1.4 * x - 0.2);
    for rows in [1, 3, 200] {
        let model = Svm::one_class(0.3).probabilities(true).fit(clouds(rows, 1, 10).0, ()).unwrap();
        let found = model.probabilities(&test).unwrap();
        assert_eq!(found.most_probable, model.class_indices(&test).unwrap());
        let scores = model.scores(&test).unwrap();
        let mut curve = Vec::from_iter(scores.into_iter().zip(found.values.into_iter().step_by(2)));
        curve.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert!(curve.is_sorted_by_key(|point| point.1));
        assert!(rows < 200 || (curve[0].1 == 0.001 && curve[199].1 >= 0.9));
    }
}
