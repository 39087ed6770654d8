//! Every way to ask a model gives the same answer.

use nalgebra::DMatrix;
use svm_gram::FnGram;
use svm_model::{IntoTargets, Point, Points, Prediction, Predictions, Queries, Scale, Svm, Task};

use crate::common::*;

#[test]
fn every_form_of_input_gives_the_same_model() {
    let rows = [[0.0, 1.0], [2.0, 0.0], [1.0, 3.0]];
    let (svm, labels) = (Svm::c_svc(1.0), [0, 1, 1]);
    let expected = svm.fit(&rows, &labels).unwrap().scores(&rows).unwrap();
    let sparse = vec![vec![(1, 1.0)], vec![(0, 2.0)], vec![(0, 1.0), (1, 3.0)]];
    for model in [
        svm.fit(&rows.map(Vec::from), &labels),
        svm.fit(&rows.each_ref().map(|row| &row[..])[..], &labels),
        svm.fit(&DMatrix::from_row_slice(3, 2, rows.as_flattened()), &labels),
        svm.fit(&sparse, &labels),
    ] {
        assert_close(&model.unwrap().scores(&sparse).unwrap(), &expected, 1e-6);
    }
}

#[test]
fn one_row_gets_the_batch_answer_without_allocating() {
    let ((points, targets), (test, _)) = (clouds(60, 3, 1), clouds(20, 3, 2));
    let layouts = [(points.to_sparse(), test.to_sparse()), (points, test)];
    for ((points, test), scale) in
        layouts.iter().flat_map(|l| [(l, Scale::None), (l, Scale::Range)])
    {
        for formulation in FORMULATIONS {
            let model = Svm::new(formulation).scale(scale).fit(points, &targets).unwrap();
            let (scores, batch) = (model.scores(test).unwrap(), model.predict(test).unwrap());
            let mut scratch = model.scratch().unwrap();
            let counted = allocation_counter::measure(|| {
                for (row, point) in test.iter().enumerate() {
                    let expected = &scores[row * model.outputs()..][..model.outputs()];
                    assert_close(model.score_one(point, &mut scratch).unwrap(), expected, 1e-12);
                    match (model.predict_one(point, &mut scratch).unwrap(), &batch) {
                        (Prediction::Class(one), Predictions::Classes(all)) => {
                            assert_eq!(one, all[row])
                        }
                        (Prediction::Value(one), Predictions::Values(all)) => {
                            assert_close(&[one], &[all[row]], 1e-12)
                        }
                        other => panic!("{other:?}"),
                    }
                }
            });
            assert_eq!(counted.count_total, 0, "{formulation:?}, {scale:?}");
        }
    }
}

#[test]
fn rows_of_the_wrong_shape_are_refused_and_unseen_sparse_columns_count() {
    let model = Svm::c_svc(1.0)
        .kernel(kernel("rbf(gamma=1)"))
        .fit(&[[0.0, 0.0], [1.0, 1.0]], &[0, 1])
        .unwrap();
    assert_refused(model.predict(&[[0.0]]), "1 features, but the model was fitted on 2");
    let scratch = &mut model.scratch().unwrap();
    assert_refused(model.predict_one(Point::Dense(&[0.0, f64::NAN]), scratch), "not finite");
    assert_refused(
        model.predict_one(Point::Sparse { indices: &[1, 0], values: &[1.0; 2] }, scratch),
        "rising",
    );
    assert_eq!(model.predict(&[[0.0; 2]; 0]).unwrap(), Predictions::Classes(vec![]));

    let scores = model.scores(&[vec![], vec![(i32::MAX as u32, 1.0)]]).unwrap();
    let bias = model.expansion().biases()[0];
    assert_close(&[scores[1] - bias], &[(scores[0] - bias) / 1_f64.exp()], 1e-12);
}

#[test]
fn kernel_values_in_any_form_give_the_scores_of_the_kernel() {
    let ((points, targets), (test, _)) = (clouds(48, 4, 3), clouds(9, 4, 4));
    let rbf = kernel("rbf(gamma=1)");
    let against_training = kernel_values(&rbf, &test, &points);
    for formulation in FORMULATIONS {
        let svm = exact(formulation).kernel(rbf.clone());
        let expected = svm.fit(&points, &targets).unwrap().scores(&test).unwrap();

        let matrix = svm.clone().precomputed().fit(kernel_values(&rbf, &points, &points), &targets);
        let targets = targets.into_targets(formulation.task()).unwrap();
        let entry = |i, j| rbf.eval(points.row(i), points.row(j));
        let gram = FnGram::new(48, entry, &svm.gram_options(&targets)).unwrap();
        for model in [matrix.unwrap(), svm.fit_gram(&gram, targets).unwrap()] {
            assert_close(&model.scores(&against_training).unwrap(), &expected, 1e-5);
            let values = kernel_values(&rbf, &test, &points.select(model.expansion().support()));
            assert_close(&model.scores(Queries::SupportKernel(values)).unwrap(), &expected, 1e-5);
            let mut scratch = model.scratch().unwrap();
            let one = model.score_one(against_training.row(0), &mut scratch).unwrap();
            assert_close(one, &expected[..model.outputs()], 1e-5);
        }
    }
}

#[test]
fn numbered_kernel_rows_may_be_any_subset_in_any_order() {
    let (points, labels) = clouds(20, 2, 5);
    let linear = kernel("linear");
    let values = kernel_values(&linear, &points, &points);
    let numbered = |row: usize| {
        [(0, row as f64 + 1.0)]
            .into_iter()
            .chain(values.row(row).entries().map(|(j, k)| (j + 1, k)))
    };
    let all = Points::from_sparse_rows((0..20).map(numbered)).unwrap();
    let rows = [17, 2, 8, 5, 11, 4, 19, 0];
    let (svm, labels) = (exact(FORMULATIONS[0]), pick(&labels, &rows));
    let expected = svm.clone().kernel(linear.clone()).fit(points.select(&rows), &labels).unwrap();
    let model = svm.precomputed().fit(all.select(&rows), &labels).unwrap();
    let loaded = svm_model::Model::from_bytes(model.to_libsvm().unwrap().as_bytes()).unwrap();
    for model in [model, loaded] {
        assert_close(&model.scores(&all).unwrap(), &expected.scores(&points).unwrap(), 1e-5);
        assert_close(&model.scores(&values).unwrap(), &expected.scores(&points).unwrap(), 1e-5);
        assert_refused(model.scores(&[vec![(0, 1.0), (1, 0.5)]]), "test rows × training rows");
    }
}

#[test]
fn linear_weights_give_the_scores() {
    let (points, labels) = clouds(45, 3, 6);
    let linear = kernel("linear");
    for points in [points.to_sparse(), points] {
        let model = Svm::c_svc(1.0).kernel(linear.clone()).fit(&points, &labels).unwrap();
        let weights = model.linear_weights().unwrap();
        assert_eq!((weights.is_sparse(), weights.columns()), (points.is_sparse(), 3));
        let biases = model.expansion().biases();
        let scores =
            changed(&kernel_values(&linear, &points, &weights), |pair, dot| dot + biases[pair]);
        assert_close(scores.values(), &model.scores(&points).unwrap(), 1e-12);
    }
    assert_refused(
        Svm::one_class(0.5).fit(&[[1.0]], ()).unwrap().linear_weights(),
        "linear kernel",
    );
}

#[test]
fn ovr_scores_round_to_the_votes_and_need_classes() {
    let (points, labels) = clouds(60, 4, 7);
    let model = Svm::c_svc(1.0).fit(&points, &labels).unwrap();
    let ovr = model.ovr_scores(&points).unwrap();
    for (row, class) in ovr.chunks(4).zip(model.class_indices(&points).unwrap()) {
        assert_eq!(row.iter().map(|score| score.round()).sum::<f64>(), 6.0);
        assert!(row.iter().all(|score| score.round() <= row[class as usize].round()));
    }
    let regression = Svm::nu_svr(1.0, 0.5).fit(&points, &labels).unwrap();
    assert_eq!(regression.task(), Task::Regress);
    assert_refused(regression.ovr_scores(&points), "not classes");
}
