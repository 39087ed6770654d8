use std::assert_matches;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use svm_model::{
    ClassWeights, Error, Folds, Formulation, Points, Scale, Status, Svm, TargetScale, Task,
};
use svm_tune::metrics::{Confusion, Residuals, auc};
use svm_tune::{Candidate, Learning, Metric, Search, Trial};

use crate::common::*;

fn held_out_scores(trial: Trial) -> Vec<f64> {
    trial.fitted.unwrap().scores(trial.held_out).unwrap()
}

/// With everything that reads labels turned on.
fn label_reading(formulation: Formulation) -> Svm<'static> {
    match formulation.task() {
        Task::Regress => Svm::new(formulation).scale_targets(TargetScale::Standard),
        _ => Svm::new(formulation).class_weights(ClassWeights::Balanced),
    }
}

#[test]
fn scores_equal_those_of_independent_fits() {
    for formulation in FORMULATIONS {
        let sample = Sample::of(formulation, 150);
        let weights = Vec::from_iter((0..150).map(|row| f64::from(row % 4)));
        let svm = label_reading(formulation).tolerance(1e-8);
        let mut points = candidates(formulation);
        // So large that no coefficient is at its bound.
        if formulation == C_SVC {
            let wide = |c| Candidate::new(Formulation::CSvc { c }, kernel("rbf(gamma=2)"));
            points.extend([1e4, 1e5, f64::INFINITY].map(wide));
        }
        let found = sample.search(svm.clone().weights(&*weights)).sweep(&points, held_out_scores);
        for (point, by_fold) in points.iter().zip(found.unwrap()) {
            for (fold, found) in by_fold.iter().enumerate() {
                let (training, held_out) = sample.folds.split(fold);
                let weights = pick(&weights, &training);
                let svm = svm.clone().formulation(point.formulation).weights(&*weights);
                let (rows, targets) =
                    (sample.points.select(&training), pick(&sample.targets, &training));
                let model = svm.kernel(point.kernel.clone().unwrap()).fit(rows, &targets).unwrap();
                assert_close(found, &model.scores(sample.points.select(&held_out)).unwrap(), 1e-5);
            }
        }
    }
}

#[test]
fn held_out_labels_change_no_bit_of_their_scores() {
    let learnings =
        [Learning::Fixed, Learning::Weights { norm: 1.0 }, Learning::Conformal { spread: 1.0 }];
    for (formulation, learning) in FORMULATIONS.into_iter().flat_map(|f| learnings.map(|l| (f, l)))
    {
        let mut sample = Sample::of(formulation, 120);
        let open = |point: Candidate| Candidate::new(point.formulation, kernel("rbf + laplacian"));
        let points = Vec::from_iter(candidates(formulation).into_iter().step_by(2).map(open));
        let scores = |sample: &Sample| {
            let search = sample.search(label_reading(formulation).scale(Scale::Standard));
            search.learning(learning).sweep(&points, held_out_scores).unwrap()
        };
        let before = scores(&sample);
        sample.folds.split(1).1.into_iter().step_by(2).for_each(|row| sample.targets[row] = 1.0);
        for (before, after) in before.iter().zip(scores(&sample)) {
            assert_eq!(before[1], after[1], "{formulation:?}, {learning:?}");
            assert_ne!(before[0], after[0], "those labels train the other folds");
        }
    }
}

#[test]
fn threads_and_the_cache_change_no_bit() {
    let sample = Sample::classes(900, 2);
    let costly = kernel("laplacian + matern52 + laplacian_l1 + rbf * rational_quadratic");
    let points = [0.5, 2.0].map(|c| Candidate::new(Formulation::CSvc { c }, costly.clone()));
    let scores = |threads, cache| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let search = sample.search(Svm::new(C_SVC).cache_bytes(cache));
        pool.install(|| search.sweep(&points, held_out_scores).unwrap())
    };
    assert_eq!(scores(1, 1 << 30), scores(4, 1 << 18));
}

#[test]
fn metrics_are_those_of_the_held_out_rows_by_their_weights() {
    let weights = Vec::from_iter((0..90).map(|row| f64::from(1 + row % 3)));
    for (formulation, sample) in [(C_SVC, Sample::classes(90, 2)), (SVR, Sample::values(90))] {
        let search = sample.search(Svm::new(formulation).weights(&*weights));
        let point = [Candidate::new(formulation, kernel("linear"))];
        let found = &search.sweep(&point, held_out_scores).unwrap()[0][0];
        let rows = sample.folds.split(0).1;
        let (actual, weights) =
            (pick(&sample.targets, &rows), Some(&*pick(&weights, &rows).leak()));
        let classes = Vec::from_iter(actual.iter().map(|&class| class as usize));
        let predicted = Vec::from_iter(found.iter().map(|&score| usize::from(score <= 0.0)));
        let is_first = Vec::from_iter(actual.iter().map(|&class| class == 0.0));
        let confusion = Confusion::new(&classes, &predicted, weights);
        let residuals = Residuals::new(&actual, found, weights);
        for (metric, of, expected) in [
            (Metric::Accuracy, C_SVC, confusion.accuracy()),
            (Metric::BalancedAccuracy, C_SVC, confusion.balanced_accuracy()),
            (Metric::F1, C_SVC, confusion.f1(1)),
            (Metric::Auc, C_SVC, auc(&is_first, found, weights)),
            (Metric::SquaredError, SVR, residuals.mean_squared_error()),
            (Metric::R2, SVR, residuals.r2()),
        ] {
            match search.run(&point, metric) {
                results if of == formulation => assert_eq!(scores(&results.unwrap())[0], expected),
                results => assert_refused(results, "can only score"),
            }
        }
    }
}

#[test]
fn every_metric_prefers_the_kernel_that_sees_the_signal() {
    use Metric::*;
    for metric in [Accuracy, BalancedAccuracy, F1, Auc, SquaredError, R2] {
        let formulation = if matches!(metric, SquaredError | R2) { SVR } else { C_SVC };
        let of = |formula| Candidate::new(formulation, kernel(formula));
        let points = ["columns(rbf, 2, 3)", "columns(rbf, 0, 1)", "columns(rbf, 0, 1)"].map(of);
        let sample = Sample::of(formulation, 90);
        let results = sample.search(Svm::new(formulation)).run(&points, metric).unwrap();
        assert_eq!(results.ranking()[2], 0, "{metric}");
    }
}

#[test]
fn folds_that_a_metric_cannot_use_are_refused_at_once() {
    for (formulation, metric, phrase) in
        [(C_SVC, Metric::Auc, "two classes"), (SVR, Metric::R2, "two rows")]
    {
        let sample =
            Sample { folds: Folds::shuffled(20, 20, 0).unwrap(), ..Sample::of(formulation, 20) };
        assert_refused(
            sample.search(Svm::new(formulation)).run(&[formulation.into()], metric),
            phrase,
        );
    }
    let Sample { points, targets, .. } = Sample::values(20);
    let folds = Folds::shuffled(19, 2, 0).unwrap();
    assert_refused(Search::new(Svm::new(SVR), points, &targets, folds), "19 rows, not 20");
}

#[test]
fn failures_are_recorded_and_the_search_goes_on() {
    let sample = Sample::classes(90, 2);
    let points = [
        Candidate::from(Formulation::NuSvc { nu: 1.0 }),
        Candidate::new(C_SVC, kernel("chi2")),
        Candidate::new(Formulation::CSvc { c: f64::INFINITY }, kernel("columns(linear, 3)")),
        Candidate::from(C_SVC),
    ];
    let results = sample.search(Svm::new(C_SVC)).run(&points, Metric::Accuracy).unwrap();
    for (point, phrase) in results.points.iter().zip(["infeasible", "0 or more", "separable"]) {
        assert!(point.error().unwrap().contains(phrase), "{point:?}");
    }
    assert_eq!(results.ranking(), [3]);
}

#[test]
fn a_point_out_of_time_has_a_status_and_ranks_after_the_rest() {
    let sample = Sample::classes(90, 2);
    let run = |limit| {
        sample.search(Svm::new(C_SVC).time_limit(limit)).run(&[C_SVC.into()], Metric::Accuracy)
    };
    let (mut results, finished) = (run(Some(Duration::ZERO)).unwrap(), run(None).unwrap());
    assert_eq!(results.points[0].status(), Status::TimeLimit);
    assert_eq!(results.best(), Some(0));
    results.points[0].folds.iter_mut().for_each(|fold| fold.score = Ok(1.0));
    results.points.extend(finished.points);
    assert_eq!(results.ranking(), [1, 0]);
}

#[test]
fn the_observer_hears_of_every_fit_and_can_cancel() {
    let sample = Sample::classes(60, 2);
    let run = |counter: &Counter| {
        sample.search(Svm::new(C_SVC)).observer(counter).run(&candidates(C_SVC), Metric::F1)
    };
    let patient = Counter::up_to(usize::MAX);
    run(&patient).unwrap();
    assert_eq!(patient.fits.load(Relaxed), 18);
    assert_matches!(run(&Counter::up_to(1)), Err(Error::Cancelled));
}

#[test]
fn a_precomputed_matrix_scores_as_its_formula_does() {
    let (sample, rbf) = (Sample::values(60), kernel("rbf(gamma=1)"));
    let matrix = svm_gram::matrix(&rbf, &sample.points).unwrap();
    let given = Sample {
        points: Points::dense(matrix.as_slice().to_vec(), 60, 60).unwrap(),
        ..Sample::values(60)
    };
    let run = |sample: &Sample, svm: Svm| {
        scores(&sample.search(svm.tolerance(1e-8)).run(&[SVR.into()], Metric::R2).unwrap())
    };
    let expected = run(&sample, Svm::new(SVR).kernel(rbf));
    assert_close(&run(&given, Svm::new(SVR).precomputed()), &expected, 1e-6);
}
