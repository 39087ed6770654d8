//! Labels, their order, and many of them.

use svm_model::{ClassWeights, Label, Labels, MAX_CLASSES, Model, Points, Svm};

use crate::common::*;

#[test]
fn close_and_large_labels_stay_distinct() {
    let sets: [[Label; 2]; 5] = [
        [1.2.into(), 1.7.into()],
        [(1_i64 << 32).into(), (1_i64 << 33).into()],
        [(i64::MAX - 1).into(), i64::MAX.into()],
        [(u64::MAX - 1).into(), u64::MAX.into()],
        [1.into(), "1".into()],
    ];
    for labels in sets {
        let model = Svm::c_svc(10.0).fit(&[[0.0], [1.0]], &labels).unwrap();
        let loaded = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        assert_eq!(loaded.labels(&[[0.0], [1.0]]).unwrap(), [&labels[0], &labels[1]]);
        assert_refused(model.to_libsvm(), "cannot hold the label");
    }
}

#[test]
fn numbers_are_one_class_however_they_are_written() {
    let labels =
        [Label::Real(1.0), 1.into(), "a".into(), (-0.0).into(), Label::Real(-0.0), 0.5.into()];
    let labels = Labels::new(labels).unwrap();
    assert_eq!(labels.classes(), [0.into(), 0.5.into(), 1.into(), "a".into()]);
    assert_eq!(labels.indices(), [2, 2, 3, 0, 0, 1]);
}

#[test]
fn libsvm_order_is_by_appearance_with_plus_one_first() {
    let ordered = |labels: &[i32]| Labels::new(labels.iter().copied()).unwrap().in_libsvm_order();
    assert_eq!(
        ordered(&[3, 1, 3, 2]),
        Labels::from_indices(vec![3.into(), 1.into(), 2.into()], vec![0, 1, 0, 2]).unwrap()
    );
    assert_eq!(ordered(&[-1, 1]).indices(), [1, 0]);
    assert_eq!(ordered(&[-1, 1, 0]).indices(), [0, 1, 2]);
}

#[test]
fn given_classes_are_checked() {
    assert_refused(Labels::from_indices(vec![1.into(), 1.0.into()], vec![0]), "twice");
    assert_refused(Labels::from_indices(vec![1.into()], vec![0, 1]), "row 1");
    assert_refused(Labels::new(0..=MAX_CLASSES), "needs a regression");

    let mut model = Svm::c_svc(1.0).fit(&[[0.0], [1.0]], &[0, 1]).unwrap();
    assert_refused(model.set_classes(vec!["x".into()]), "1 names were given for 2");
    model.set_classes(vec!["z".into(), "a".into()]).unwrap();
    assert_eq!(model.labels(&[[0.0]]).unwrap(), [&Label::from("z")]);
}

#[test]
fn a_single_class_is_refused_unless_allowed() {
    let rows = [[0.0], [1.0]];
    assert_refused(Svm::c_svc(1.0).fit(&rows, &[4, 4]), "only one class");
    let model =
        Svm::c_svc(1.0).allow_single_class(true).probabilities(true).fit(&rows, &[4, 4]).unwrap();
    for bytes in [model.to_bytes().unwrap(), model.to_libsvm().unwrap().into_bytes()] {
        let model = Model::from_bytes(&bytes).unwrap();
        assert_eq!(model.labels(&rows).unwrap(), [&Label::from(4); 2]);
        assert_eq!(model.probabilities(&rows).unwrap().values, [1.0; 2]);
        let one = model.predict_one((&rows[0]).into(), &mut model.scratch().unwrap());
        assert_eq!(one.unwrap(), svm_model::Prediction::Class(0));
    }
}

#[test]
fn each_pair_is_the_fit_of_its_two_classes() {
    let (points, labels) = clouds(80, 4, 1);
    let svm = exact(FORMULATIONS[0]).kernel(kernel("rbf(gamma=1)"));
    let scores = svm.fit(&points, &labels).unwrap().scores(&points).unwrap();
    for (output, (i, j)) in svm_model::pairs(4).enumerate() {
        let rows = Vec::from_iter((0..80).filter(|row| [i, j].contains(&(row % 4))));
        let alone = svm.fit(points.select(&rows), &pick(&labels, &rows)).unwrap();
        let found = Vec::from_iter(scores.iter().copied().skip(output).step_by(6));
        assert_close(&found, &alone.scores(&points).unwrap(), 1e-6);
    }
}

#[test]
fn balanced_weights_count_the_rows_weights() {
    let (rows, labels) = ([[0.0], [1.0], [2.0], [3.0]], [0, 0, 0, 1]);
    let svm =
        Svm::c_svc(1.0).class_weights(ClassWeights::Balanced).weights(&[1.0, 2.0, 3.0, 2.0][..]);
    let model = svm.fit(&rows, &labels).unwrap();
    assert_close(&model.report().unwrap().class_weights, &[4.0 / 6.0, 2.0], 1e-15);

    let plain = svm.clone().class_weights(ClassWeights::Equal).fit(&rows, &labels).unwrap();
    let costs = svm.class_weights_as_costs(true).fit(&rows, &labels).unwrap();
    assert_eq!(costs.kernel(), plain.kernel());
    assert_ne!(model.kernel(), plain.kernel());
}

#[test]
fn hundreds_of_classes_predict_in_chunks() {
    let classes = 200;
    let points =
        Points::from_rows((0..2 * classes).map(|row| [(row / 2) as f64, (row % 2) as f64]))
            .unwrap();
    let labels = Vec::from_iter((0..2 * classes).map(|row| row / 2));
    let model = Svm::c_svc(10.0).kernel(kernel("rbf(gamma=1)")).fit(&points, &labels).unwrap();
    assert_eq!(model.class_indices(&points).unwrap(), labels);
}
