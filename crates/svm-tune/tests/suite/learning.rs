use svm_kernels::Node;
use svm_model::{Kernel, Model, Svm};
use svm_tune::{Learning, Metric};

use crate::common::*;

const SPARSE: Learning = Learning::Weights { norm: 1.0 };
const CONFORMAL: Learning = Learning::Conformal { spread: 1.0 };

fn learn(learning: Learning, svm: Svm, formula: &str, sample: &Sample) -> Model {
    learning.fit(&svm.kernel(kernel(formula)), &sample.points, &sample.targets).unwrap()
}

fn terms(model: &Model) -> Vec<(f64, Kernel)> {
    let Node::Sum(terms) = model.kernel().unwrap().node() else { panic!("a sum stays a sum") };
    terms.clone()
}

#[test]
fn a_kernel_on_noise_gets_a_weight_near_zero() {
    let formula = "columns(rbf, 0, 1) + columns(rbf, 2, 3)";
    for formulation in FORMULATIONS {
        let (sample, svm) = (Sample::of(formulation, 900), Svm::new(formulation));
        let share = |learning| {
            let terms = terms(&learn(learning, svm.clone(), formula, &sample));
            terms[1].0 / terms[0].0
        };
        let (sparse, even) = (share(SPARSE), share(Learning::Weights { norm: 8.0 }));
        assert!(sparse < 0.05 && even > 0.3, "{formulation:?}: {sparse}, {even}");
    }
}

#[test]
fn no_other_weights_give_a_wider_margin() {
    let (sample, svm) = (Sample::classes(150, 3), Svm::c_svc(4.0).tolerance(1e-6));
    let formula = "columns(rbf, 0) + columns(linear, 1)";
    let learned = learn(SPARSE, svm.clone(), formula, &sample);
    let [(first, rbf), (second, linear)] = <[_; 2]>::try_from(terms(&learned)).unwrap();
    let variance = |kernel: &Kernel| {
        let matrix = svm_gram::matrix(kernel, &sample.points).unwrap();
        matrix.diagonal().mean() - matrix.mean()
    };
    assert_close(&[first * variance(&rbf) + second * variance(&linear)], &[1.0], 1e-3);
    let least = -learned.report().unwrap().objective();
    for share in (1..20).map(|step| f64::from(step) / 20.0) {
        let other = share / variance(&rbf) * &rbf + (1.0 - share) / variance(&linear) * &linear;
        let model = svm.clone().kernel(other).fit(&sample.points, &sample.targets).unwrap();
        assert!(least <= -model.report().unwrap().objective() * 1.002, "{share}");
    }
}

#[test]
fn the_unit_of_a_term_does_not_matter() {
    let sample = Sample::values(100);
    let scores =
        |formula| learn(SPARSE, Svm::new(SVR), formula, &sample).scores(&sample.points).unwrap();
    assert_close(
        &scores("rbf + poly(degree=1, gamma=1000) + constant(1)"),
        &scores("rbf + linear"),
        0.05,
    );
}

#[test]
fn a_learned_kernel_is_an_ordinary_formula() {
    let (sample, svm) = (Sample::classes(100, 3), Svm::new(C_SVC).tolerance(1e-8));
    for learning in [SPARSE, CONFORMAL] {
        let model = learn(learning, svm.clone().probabilities(true), "rbf + linear", &sample);
        let model = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
        let plain =
            learn(Learning::Fixed, svm.clone(), &model.kernel().unwrap().to_string(), &sample);
        assert_close(
            &model.scores(&sample.points).unwrap(),
            &plain.scores(&sample.points).unwrap(),
            1e-5,
        );
        assert!(model.calibration().is_some());
    }
}

#[test]
fn the_second_pass_magnifies_the_boundary() {
    let (sample, svm) = (Sample::classes(300, 2), Svm::c_svc(30.0));
    let first = learn(Learning::Fixed, svm.clone(), "rbf", &sample);
    let second = learn(Learning::Conformal { spread: 0.5 }, svm, "rbf", &sample);
    let Node::Conformal(inner, g) = second.kernel().unwrap().node() else { panic!("no g") };
    assert_eq!(Some(inner), first.kernel());

    let margins = first.scores(&sample.points).unwrap().into_iter().map(f64::abs);
    let (near, far): (Vec<_>, Vec<_>) =
        margins.zip(g.eval_all(&sample.points)).partition(|row| row.0 < 2.0);
    let mean =
        |rows: Vec<(f64, f64)>| rows.iter().map(|row| row.1).sum::<f64>() / rows.len() as f64;
    let (near, far) = (mean(near), mean(far));
    assert!((0.7..1.3).contains(&near) && far < 0.85 * near, "{near}, {far}");
}

#[test]
fn a_fold_learns_as_a_fit_of_its_rows_does() {
    let (sample, formula) = (Sample::values(90), "rbf(gamma=2) + linear");
    for learning in [SPARSE, CONFORMAL] {
        let svm = Svm::new(SVR).kernel(kernel(formula)).tolerance(1e-8);
        let search = sample.search(svm.clone()).learning(learning);
        let models = search.sweep(&[SVR.into()], |trial| trial.fitted.unwrap().model().unwrap());
        let rows = sample.folds.split(2).0;
        let alone = learning.fit(&svm, sample.points.select(&rows), &pick(&sample.targets, &rows));
        assert_eq!(models.unwrap()[0][2].kernel(), alone.unwrap().kernel());
        let whole = learn(learning, svm, formula, &sample);
        assert_eq!(search.refit(&SVR.into()).unwrap().kernel(), whole.kernel());
    }
}

#[test]
fn what_cannot_be_learned_is_refused_or_left_alone() {
    let (sample, svm) = (Sample::values(20), Svm::new(SVR));
    let fit = |learning: Learning| learning.fit(&svm, &sample.points, &sample.targets);
    assert_refused(fit(SPARSE), "only a sum");
    assert_refused(fit(Learning::Conformal { spread: f64::NAN }), "the spread must be");
    let search = sample.search(svm.clone()).learning(Learning::Weights { norm: 0.5 });
    assert_refused(search.run(&[SVR.into()], Metric::R2), "at least 1");
    let identity = [[1.0, 0.0], [0.0, 1.0]];
    assert_refused(CONFORMAL.fit(&svm.clone().precomputed(), &identity, &[0, 1]), "precomputed");

    // A constant target leaves no support vectors, and equal rows no distances.
    let svm = svm.kernel(kernel("rbf(gamma=1) + linear"));
    for (rows, targets) in [([[0.0], [1.0]], [3.0, 3.0]), ([[1.0], [1.0]], [2.0, 4.0])] {
        for learning in [SPARSE, CONFORMAL] {
            let model = learning.fit(&svm, &rows, &targets).unwrap();
            assert_close(&model.scores(&rows).unwrap(), &[3.0, 3.0], 1e-9);
        }
    }
}
