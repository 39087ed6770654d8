//! Folds, fits of some rows or some pairs, and warm starts.

use svm_model::{ClassWeights, Fit, Folds, Followed, Formulation, Path, Predictions, Scale, Svm};

use crate::common::*;

fn held_out(folds: &Folds) -> Vec<Vec<usize>> {
    (0..folds.count()).map(|fold| folds.split(fold).1).collect()
}

#[test]
fn stratified_folds_are_seeded_and_share_out_every_class() {
    let classes = Vec::from_iter((0..50).map(|row| u32::from(row >= 10)));
    let folds = Folds::stratified(&classes, 5, 1).unwrap();
    assert_eq!(folds, Folds::stratified(&classes, 5, 1).unwrap());
    assert_ne!(folds, Folds::stratified(&classes, 5, 2).unwrap());
    for rows in held_out(&folds) {
        assert_eq!((rows.len(), rows.iter().filter(|&&row| row < 10).count()), (10, 2));
    }
    assert_eq!(Folds::shuffled(3, 10, 0).unwrap().count(), 3);
    assert_refused(Folds::shuffled(3, 1, 0), "at least 2 folds");
}

#[test]
fn groups_stay_together_and_own_folds_are_checked() {
    let groups = ["a", "b", "a", "c", "a", "d"];
    let mut found = held_out(&Folds::grouped(&groups, 2, 0).unwrap());
    found.sort();
    assert_eq!(found, [[0, 2, 4], [1, 3, 5]]);
    assert_eq!(held_out(&Folds::assigned(&[9, 4, 9]).unwrap()), [vec![1], vec![0, 2]]);
    assert_refused(Folds::grouped(&["a", "a"], 2, 0), "at least 2 groups");
    assert_refused(Folds::listed(3, vec![(vec![0], vec![3])]), "row 3");

    let partial = Folds::listed(3, vec![(vec![0, 1], vec![2])]).unwrap();
    assert_refused(
        Svm::c_svc(1.0).cross_predict(&[[0.0], [1.0], [2.0]], &[0, 1, 0], &partial),
        "exactly once",
    );
}

#[test]
fn out_of_fold_results_equal_independent_fits() {
    let (points, targets) = clouds(60, 3, 1);
    let folds = Folds::shuffled(60, 3, 0).unwrap();
    let balanced = exact(FORMULATIONS[0]).class_weights(ClassWeights::Balanced);
    for svm in FORMULATIONS.map(exact).into_iter().chain([balanced]) {
        let svm = svm.kernel(kernel("rbf(gamma=1)"));
        let scores = svm.cross_scores(&points, &targets, &folds).unwrap().values;
        let predictions = svm.cross_predict(&points, &targets, &folds).unwrap().values;
        for (training, rows) in (0..3).map(|fold| folds.split(fold)) {
            let model = svm.fit(points.select(&training), &pick(&targets, &training)).unwrap();
            let found = pick(&Vec::from_iter(scores.chunks(model.outputs())), &rows).concat();
            assert_close(&found, &model.scores(points.select(&rows)).unwrap(), 1e-5);
            match &predictions {
                Predictions::Classes(all) => {
                    assert_eq!(pick(all, &rows), model.class_indices(points.select(&rows)).unwrap())
                }
                Predictions::Values(all) => assert_eq!(all, &scores),
            }
        }
    }
}

#[test]
fn held_out_rows_score_the_same_through_the_matrix_and_from_the_rows() {
    let (points, targets) = clouds(80, 4, 7);
    let (training, test) = Folds::shuffled(80, 3, 0).unwrap().split(0);
    let matrix = kernel_values(&kernel("rbf(gamma=1)"), &points, &points);
    for svm in FORMULATIONS.map(|formulation| Svm::new(formulation).scale(Scale::Standard)) {
        for (svm, rows) in [(svm.clone(), &points), (svm.precomputed(), &matrix)] {
            let data = svm.prepare(rows, &targets).unwrap();
            let gram = data.gram().unwrap();
            let fit = svm.fit_rows(&*gram, data.targets(), &training, None).unwrap();
            let model = data.model(fit.clone()).unwrap();
            let expected = model.scores(rows.select(&test)).unwrap();
            assert_close(&fit.scores(&*gram, &test).unwrap(), &expected, 1e-10);
            assert_close(&data.scores(&fit, &test).unwrap(), &expected, 1e-10);
            if let classes @ Predictions::Classes(_) = model.predict(rows.select(&test)).unwrap() {
                assert_eq!(fit.predict(&*gram, &test).unwrap(), classes);
                assert_eq!(data.predict(&fit, &test).unwrap(), classes);
            }
            assert_refused(data.scores(&fit, &[80]), "row 80");
        }
    }
}

#[test]
fn a_held_out_label_has_no_influence_on_its_score() {
    let (points, mut labels) = clouds(40, 2, 2);
    let folds = Folds::shuffled(40, 4, 0).unwrap();
    let svm = Svm::c_svc(1.0).class_weights(ClassWeights::Balanced);
    let before = svm.cross_scores(&points, &labels, &folds).unwrap().values;
    labels[0] = 1.0;
    let after = svm.cross_scores(&points, &labels, &folds).unwrap().values;
    assert_close(&after[..1], &before[..1], 1e-3);
    assert_ne!(after, before);
}

#[test]
fn a_fold_may_lack_a_class() {
    let (rows, labels) = ([[0.0], [0.1], [1.0]], ["a", "a", "b"]);
    let found = Svm::c_svc(10.0).cross_predict(&rows, &labels, &Folds::shuffled(3, 3, 0).unwrap());
    assert_eq!(found.unwrap().values, Predictions::Classes(vec![0, 0, 0]));
}

#[test]
fn a_warm_start_along_c_reaches_the_cold_optimum() {
    let (points, targets) = clouds(90, 3, 3);
    let (training, test) = Folds::shuffled(90, 3, 0).unwrap().split(0);
    let paths: [fn(f64) -> Formulation; 3] = [
        |c| Formulation::CSvc { c },
        |c| Formulation::EpsilonSvr { c, epsilon: 0.1 },
        |c| Formulation::NuSvr { c, nu: 0.5 },
    ];
    for path in paths {
        let data = Svm::new(path(1.0)).prepare(&points, &targets).unwrap();
        let (gram, mut previous) = (data.gram().unwrap(), None);
        for c in [1.0, 4.0, 64.0, 2.0] {
            let fit =
                |start| exact(path(c)).fit_rows(&*gram, data.targets(), &training, start).unwrap();
            let (warm, cold) = (fit(previous.as_ref()), fit(None));
            assert_close(
                &warm.scores(&*gram, &test).unwrap(),
                &cold.scores(&*gram, &test).unwrap(),
                1e-5,
            );
            previous = Some(warm);
        }
    }
}

#[test]
fn every_fit_of_a_long_path_is_optimal_and_its_rows_follow() {
    let (points, targets) = clouds(400, 2, 8);
    let (training, test) = Folds::shuffled(400, 4, 0).unwrap().split(0);
    let weights = Vec::from_iter((0..400).map(|row| f64::from(training.contains(&row))));
    let paths: [fn(f64) -> Formulation; 3] = [
        |c| Formulation::CSvc { c },
        |c| Formulation::EpsilonSvr { c, epsilon: 0.1 },
        |c| Formulation::NuSvr { c, nu: 0.5 },
    ];
    // At the smaller tolerance, sums in f32 need checks in f64.
    for (formulation, tolerance) in paths.into_iter().flat_map(|f| [(f, 1e-3), (f, 1e-6)]) {
        let data = Svm::new(formulation(1.0)).prepare(&points, &targets).unwrap();
        let gram = data.gram().unwrap();
        let (mut path, followed) =
            (Path::new(&*gram, data.targets(), &training), Followed::new(&*gram, &test));
        for c in [1e-3, 0.01, 0.03, 0.1, 0.11, 0.3, 1.0, 4.0, 16.0, 16.0, 200.0, 0.5, 0.02] {
            let fit = path.fit(&Svm::new(formulation(c)).tolerance(tolerance)).unwrap();
            assert_close(&followed.scores(&fit).unwrap(), &data.scores(&fit, &test).unwrap(), 1e-9);
            assert_optimal(&data.model(fit).unwrap(), &points, &targets, &weights);
        }
    }
}

#[test]
fn a_path_starts_afresh_where_a_start_could_leave_a_trace() {
    let (points, targets) = clouds(90, 2, 9);
    let rows = Vec::from_iter(0..90);
    let sigmoid = Svm::c_svc(1.0).kernel(kernel("sigmoid(gamma=2, coef0=-1)"));
    for svm in [sigmoid, Svm::c_svc(1.0).max_iterations(1000)] {
        let data = svm.prepare(&points, &targets).unwrap();
        let gram = data.gram().unwrap();
        let mut path = Path::new(&*gram, data.targets(), &rows);
        assert_eq!(path.fit(&svm).unwrap(), path.fit(&svm).unwrap());
    }
}

#[test]
fn a_model_restarts_at_its_optimum_and_any_other_does_no_harm() {
    let (points, targets) = clouds(90, 3, 4);
    let (other_points, other_targets) = clouds(120, 3, 5);
    let stranger = Svm::nu_svr(9.0, 0.9).fit(&other_points, &other_targets).unwrap();
    for formulation in FORMULATIONS {
        let cold = exact(formulation).fit(&points, &targets).unwrap();
        let warm = Svm::new(formulation).warm_start(&cold).fit(&points, &targets).unwrap();
        assert_eq!(warm.report().unwrap().iterations(), 0, "{formulation:?}");

        let cousin = Svm::new(formulation).fit(&other_points, &other_targets).unwrap();
        for start in [&stranger, &cousin] {
            let model = exact(formulation).warm_start(start).fit(&points, &targets).unwrap();
            assert_optimal(&model, &points, &targets, &[1.0; 90]);
        }
    }
}

#[test]
fn shares_of_the_pairs_merge_into_the_same_bits() {
    let (points, labels) = clouds(80, 4, 6);
    let svm = Svm::c_svc(1.0).probabilities(true);
    let data = svm.prepare(&points, &labels).unwrap();
    let share = |pairs: &[usize]| svm.fit_pairs(&*data.gram().unwrap(), data.targets(), pairs);
    let sent =
        |pairs: &[usize]| Fit::from_bytes(&share(pairs).unwrap().to_bytes().unwrap()).unwrap();
    let merged = Fit::merge([sent(&[5, 1, 2]), sent(&[0, 3]), sent(&[4, 1])]).unwrap();
    let whole = svm.fit(&points, &labels).unwrap();
    assert_eq!(data.model(merged).unwrap().to_bytes().unwrap(), whole.to_bytes().unwrap());

    assert_refused(data.model(sent(&[0, 3])), "2 of its 6 pairs");
    assert_refused(share(&[6]), "no pair 6");
    let other = Svm::c_svc(2.0).fit_pairs(&*data.gram().unwrap(), data.targets(), &[1]).unwrap();
    assert_refused(Fit::merge([sent(&[0]), other]), "different");
}
