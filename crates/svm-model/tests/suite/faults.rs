//! Small inputs that break other SVM tools.

use std::assert_matches;
use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use svm_model::{
    ClassWeights, Error, Label, Labels, Model, Observer, Points, Scale, Status, Svm, Targets,
};

use crate::common::*;

fn status(model: &Model) -> Status {
    model.report().unwrap().status()
}

#[test]
fn one_feature_with_a_polynomial_of_degree_4_converges() {
    let (points, labels) = clouds(200, 2, 1);
    let points = Points::from_rows(points.iter().map(|point| [2.0 * point.get(0)])).unwrap();
    let model = Svm::c_svc(100.0).kernel(kernel("poly(degree=4)")).fit(&points, &labels).unwrap();
    assert_eq!(status(&model), Status::Converged);
    assert_optimal(&model, &points, &labels, &[1.0; 200]);
}

#[test]
fn a_huge_kernel_is_solved_or_says_why_not() {
    let (points, labels) = clouds(150, 3, 2);
    let points = changed(&points, |_, x| 4.0 + 2.0 * x);
    match Svm::c_svc(1.0).kernel(kernel("poly(degree=7, gamma=4000)")).fit(&points, &labels) {
        Ok(model) if status(&model) == Status::Converged => {
            assert_optimal(&model, &points, &labels, &[1.0; 150])
        }
        Ok(model) => assert_eq!(status(&model), Status::Stalled),
        failed => assert_refused(failed, "scale"),
    }
}

#[test]
fn linear_nu_svr_converges_on_unscaled_data() {
    let values = Vec::from_iter(noise(500 * 20, 3).iter().map(|x| 1e4 * (0.5 + x)));
    let (points, targets) = (Points::dense(values, 500, 20).unwrap(), noise(500, 4));
    let model = Svm::nu_svr(1.0, 0.5).kernel(kernel("linear")).fit(&points, &targets).unwrap();
    assert_eq!(status(&model), Status::Converged);
    assert_optimal(&model, &points, &targets, &[1.0; 500]);
}

#[test]
fn an_overflowing_kernel_is_named() {
    let svm = Svm::c_svc(1.0).kernel(kernel("poly(degree=20)"));
    assert_refused(svm.fit(&[[1e20], [-2e20]], &[0, 1]), "overflow");
    let model = svm.fit(&[[1.0], [2.0]], &[0, 1]).unwrap();
    assert_refused(model.scores(&[[1e20]]), "overflow");
}

#[test]
fn an_offset_of_1e8_changes_no_score() {
    let (points, labels) = clouds(90, 3, 5);
    // Multiples of 1/1024 survive the offset exactly.
    let near = changed(&points, |_, x| (x * 1024.0).round() / 1024.0);
    let far = changed(&near, |column, x| if column == 1 { x + 1e8 } else { x });
    for scale in [Scale::None, Scale::Auto, Scale::Range, Scale::Standard] {
        for formulation in FORMULATIONS {
            let svm = exact(formulation).kernel(kernel("rbf(gamma=2)")).scale(scale);
            let scores =
                |points: &Points| svm.fit(points, &labels).unwrap().scores(points).unwrap();
            assert_close(&scores(&far), &scores(&near), 1e-5);
            assert_close(&scores(&far.to_sparse()), &scores(&near), 1e-5);
        }
    }
}

#[test]
fn an_observer_counts_the_pairs_and_can_cancel() {
    struct StopAfter(usize, AtomicUsize);
    impl Observer for StopAfter {
        fn solved(&self, done: usize, total: usize) {
            assert_eq!(total, 10);
            self.1.fetch_max(done, Ordering::Relaxed);
        }
        fn cancelled(&self) -> bool {
            self.1.load(Ordering::Relaxed) >= self.0
        }
    }
    let (points, labels) = clouds(50, 5, 6);
    let fit = |observer: &StopAfter| {
        in_pool(1, || Svm::c_svc(1.0).observer(observer).fit(&points, &labels))
    };
    let (early, never) = (StopAfter(3, 0.into()), StopAfter(11, 0.into()));
    assert_matches!(fit(&early), Err(Error::Cancelled));
    assert!(fit(&never).is_ok());
    assert_eq!((early.1.into_inner(), never.1.into_inner()), (3, 10));
}

#[test]
fn limits_end_in_an_honest_status_and_a_usable_model() {
    let (points, labels) = clouds(300, 3, 7);
    for formulation in FORMULATIONS {
        let limited = [
            (exact(formulation).max_iterations(60), Status::IterationLimit),
            (exact(formulation).time_limit(Duration::ZERO), Status::TimeLimit),
        ];
        for (svm, expected) in limited {
            let model = svm.probabilities(true).fit(&points, &labels).unwrap();
            assert_eq!(status(&model), expected, "{formulation:?}");
            assert!(model.report().unwrap().violation() > 1e-8);
            assert!(model.scores(&points).unwrap().iter().all(|score| score.is_finite()));
        }
    }
}

#[test]
fn threads_that_fit_and_load_share_nothing() {
    let fit = |seed| {
        let (points, labels) = clouds(80, 3, seed);
        let model = Svm::c_svc(1.0).probabilities(true).fit(&points, &labels).unwrap();
        Model::from_bytes(&model.to_bytes().unwrap()).unwrap().probabilities(&points).unwrap()
    };
    let together = std::thread::scope(|scope| {
        [1, 2].map(|seed| scope.spawn(move || fit(seed))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(together, [fit(1), fit(2)]);
}

#[test]
fn a_class_of_weight_zero_is_listed_and_never_predicted() {
    let (rows, labels) = ([[0.0], [0.1], [1.0], [1.1], [2.0], [2.1]], [5, 5, 6, 6, 7, 7]);
    let by_rows = Svm::c_svc(10.0).weights(&[0.0, 0.0, 1.0, 1.0, 1.0, 1.0][..]);
    let by_class = Svm::nu_svc(0.5).class_weights(ClassWeights::Given(vec![(5.into(), 0.0)]));
    for svm in [by_rows, by_class] {
        let model = svm.kernel(kernel("linear")).probabilities(true).fit(&rows, &labels).unwrap();
        assert_eq!(model.classes(), [5, 6, 7].map(Label::from));
        assert_eq!(model.class_indices(&rows).unwrap(), [1, 1, 1, 1, 2, 2]);
        assert!(model.expansion().support().iter().all(|&row| row >= 2));
        let probabilities = model.probabilities(&rows).unwrap();
        assert_eq!(probabilities.most_probable, [1, 1, 1, 1, 2, 2]);
        assert!(probabilities.values.iter().step_by(3).all(|&p| p < 1e-4));
    }
}

#[test]
fn a_row_of_weight_zero_may_hold_anything() {
    for (formula, wild) in [("poly(degree=3)", 1e200), ("chi2", -1.0), ("rbf", 1e30)] {
        let svm = Svm::c_svc(1.0).kernel(kernel(formula));
        let expected = svm.fit(&[[0.5], [1.0]], &[0, 1]).unwrap();
        let found =
            svm.weights(&[0.0, 1.0, 1.0][..]).fit(&[[wild], [0.5], [1.0]], &[1, 0, 1]).unwrap();
        assert_eq!(found.expansion().support(), [1, 2]);
        assert_close(&found.scores(&[[0.7]]).unwrap(), &expected.scores(&[[0.7]]).unwrap(), 1e-5);
    }
}

#[test]
fn class_weights_repeat_rows_in_scaling_and_gamma_too() {
    let (points, labels) = clouds(45, 3, 8);
    let rows =
        repeated(&Vec::from_iter(labels.iter().map(|&label| if label == 1.0 { 3.0 } else { 1.0 })));
    for formulation in &FORMULATIONS[..2] {
        let svm = exact(*formulation).scale(Scale::Standard);
        let expected = svm.fit(points.select(&rows), &pick(&labels, &rows)).unwrap();
        let svm = svm.class_weights(ClassWeights::Given(vec![(1.into(), 3.0)]));
        let found = svm.fit(points.to_sparse(), &labels).unwrap();
        assert_close(&found.scores(&points).unwrap(), &expected.scores(&points).unwrap(), 1e-5);
    }
}

#[test]
fn bad_weights_and_targets_name_their_row() {
    let rows = [[0.0], [1.0], [2.0]];
    for bad in [f64::NAN, -1.0, f64::INFINITY] {
        assert_refused(
            Svm::c_svc(1.0).weights(&[1.0, 1.0, bad][..]).fit(&rows, &[0, 1, 0]),
            "row 2: the weight",
        );
    }
    assert_refused(
        Svm::c_svc(1.0).weights(&[0.0; 3][..]).fit(&rows, &[0, 1, 0]),
        "all weights are zero",
    );
    assert_refused(
        Svm::c_svc(1.0).weights(&[1.0][..]).fit(&rows, &[0, 1, 0]),
        "3 rows but 1 weights",
    );
    assert_refused(Svm::c_svc(1.0).fit(&rows, &[0, 1]), "3 rows but 2 targets");
    assert_refused(Svm::c_svc(1.0).fit(&rows, &[0.0, f64::NAN, 1.0]), "row 1: the label");
    assert_refused(Svm::nu_svr(1.0, 0.5).fit(&rows, &[0.0, f64::NAN, 1.0]), "row 1: the target");
    assert_refused(Svm::nu_svr(1.0, 0.5).fit(&rows, &["a", "b", "c"]), "row 0: the target");
    assert_refused(Svm::c_svc(1.0).fit(&[[0.0], [f64::NAN]], &[0, 1]), "row 1, column 0");
    assert_refused(Svm::one_class(0.5).fit(&[[0.0]; 0], ()), "no rows");
}

#[test]
fn parameters_outside_their_domain_are_refused() {
    let cases = [
        (Svm::c_svc(0.0), "C must be"),
        (Svm::c_svc(f64::NAN), "C must be"),
        (Svm::epsilon_svr(f64::INFINITY, 0.1), "C must be finite"),
        (Svm::epsilon_svr(1.0, -0.1), "epsilon must be"),
        (Svm::nu_svc(1.5), "nu must be"),
        (Svm::one_class(f64::NAN), "nu must be"),
        (Svm::nu_svr(1.0, 0.0), "nu must be"),
        (Svm::c_svc(1.0).tolerance(0.0), "tolerance must be"),
        (Svm::c_svc(1.0).class_weights(ClassWeights::Given(vec![(9.into(), 2.0)])), "class 9"),
        (Svm::c_svc(1.0).class_weights(ClassWeights::Given(vec![(1.into(), -2.0)])), "class 1"),
        (Svm::one_class(0.5).class_weights(ClassWeights::Balanced), "need classes"),
    ];
    for (svm, words) in cases {
        assert_refused(svm.fit(&[[0.0], [1.0]], &[0, 1]), words);
    }
}

#[test]
fn infeasible_nu_is_refused_before_any_kernel_work() {
    let labels = [vec!["common"; 9], vec!["middling"; 5], vec!["rare"]].concat();
    let untouchable = svm_kernels::Custom::new("untouchable", |_, _| panic!("kernel work"));
    let svm = Svm::nu_svc(0.5).kernel(untouchable.into());
    let words = "classes common and rare: the largest nu is 0.2";
    assert_refused(svm.fit(&[[1.0]; 15], &labels), words);
    assert_refused(svm.check(15, &Targets::Labels(Labels::new(labels).unwrap())), words);
}

#[test]
fn extreme_one_class_fits_are_finite_and_accept_a_repeated_row() {
    let (points, _) = clouds(20, 1, 9);
    let model = Svm::one_class(1.0).fit(&points, ()).unwrap();
    assert_optimal(&model, &points, &[], &[1.0; 20]);

    for formula in ["rbf", "linear", "poly(degree=3, coef0=1)", "laplacian + linear"] {
        for (nu, row) in [(0.1, [0.3, 7.1]), (0.5, [0.0, 0.0]), (1.0, [0.1, 0.7])] {
            let model = Svm::one_class(nu).kernel(kernel(formula)).fit(&[row; 13], ()).unwrap();
            assert_eq!(model.labels(&[row]).unwrap(), [&Label::from(1)], "{formula}, {nu}");
        }
    }
}

#[test]
fn a_precomputed_matrix_must_have_the_right_shape_and_be_a_kernel() {
    let ((points, labels), (test, _)) = (clouds(30, 2, 10), clouds(4, 2, 11));
    let (svm, rbf) = (Svm::c_svc(1.0).precomputed(), kernel("rbf(gamma=1)"));
    let matrix = kernel_values(&rbf, &points, &points);
    let model = svm.fit(&matrix, &labels).unwrap();
    assert_refused(model.predict(kernel_values(&rbf, &test, &test)), "4 × 30, but it is 4 × 4");
    assert_refused(svm.fit(&points, &labels), "square, not 30 × 3");
    let distances = changed(&matrix, |_, k| (-k.ln()).sqrt());
    assert_refused(svm.fit(distances, &labels), "not positive semidefinite");
}

#[test]
fn the_hard_margin_solves_xor_and_names_a_pair_that_overlaps() {
    let xor = [[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]];
    let svm = Svm::hard_margin().kernel(kernel("poly(degree=2, coef0=1)")).tolerance(1e-9);
    let model = svm.fit(&xor, &[0, 0, 1, 1]).unwrap();
    assert_close(model.expansion().coefficients(), &[0.125, 0.125, -0.125, -0.125], 1e-8);
    assert_close(model.expansion().biases(), &[0.0], 1e-8);

    let failed = || svm.fit(&[[0.0], [1.0], [1.0]], &["a", "b", "c"]);
    assert_refused(failed(), "classes b and c");
    assert_refused(failed(), "not separable");
}

#[test]
fn a_sum_with_a_sigmoid_is_not_reported_as_proven() {
    let (points, labels) = clouds(20, 2, 12);
    for (formula, proven) in [("rbf + linear", true), ("rbf + sigmoid(gamma=0.1, coef0=-1)", false)]
    {
        let model = Svm::c_svc(1.0).kernel(kernel(formula)).fit(&points, &labels).unwrap();
        assert_eq!(model.report().unwrap().proven_psd, proven);
    }
}
