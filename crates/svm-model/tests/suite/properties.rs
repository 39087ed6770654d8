//! Laws of whole fits, over random data, kernels and formulations.

use proptest::{collection::vec, prelude::*, sample::select};
use svm_kernels::laws;
use svm_model::{Error, Formulation, Kernel, Model, Points, Scale, Status, Svm, TargetScale};

use crate::common::*;

#[derive(Clone, Debug)]
struct Case {
    formulation: Formulation,
    kernel: Kernel,
    points: Points<'static>,
    targets: Vec<f64>,
    weights: Vec<f64>,
}

fn formulations() -> impl Strategy<Value = Formulation> {
    (0..5, 0.05..20.0, 0.05..0.6, 0.0..0.5).prop_map(|(kind, c, nu, epsilon)| match kind {
        0 => Formulation::CSvc { c },
        1 => Formulation::NuSvc { nu },
        2 => Formulation::OneClass { nu },
        3 => Formulation::EpsilonSvr { c, epsilon },
        _ => Formulation::NuSvr { c, nu },
    })
}

fn cases(
    kernels: impl Strategy<Value = Kernel>,
    points: impl Strategy<Value = Points<'static>>,
) -> impl Strategy<Value = Case> {
    let small = || vec(select(&[0.0, 1.0, 1.0, 2.0]), 40);
    (formulations(), kernels, points, small(), small()).prop_map(
        |(formulation, kernel, points, t, w)| {
            let (targets, weights) = (t[..points.len()].to_vec(), w[..points.len()].to_vec());
            Case { formulation, kernel, points, targets, weights }
        },
    )
}

fn ordinary() -> impl Strategy<Value = Case> {
    cases(prop_oneof![Just(Kernel::default()), laws::kernels()], laws::points(8..=40, 6..=7))
}

/// Few rows, constant columns, equal rows with different targets, and extreme magnitudes.
fn degenerate() -> impl Strategy<Value = Case> {
    let formulas =
        &["rbf", "rbf(gamma=1)", "linear", "poly(degree=3, coef0=1)", "laplacian", "sigmoid"];
    let factor = || select(&[0.0, 1e-150, 1e-20, 1.0, 1.0, 1e8, 1e20, 1e150]);
    let points = (laws::signed_points(1..=8, 1..=3), factor(), factor(), select(&[0.0, 1.0]))
        .prop_map(|(points, first, rest, offset)| {
            changed(&points, |column, x| x * if column == 0 { first } else { rest } + offset)
        });
    cases(select(formulas).prop_map(kernel), points)
}

impl Case {
    fn svm(&self) -> Svm<'_> {
        let svm = Svm::new(self.formulation).kernel(self.kernel.clone()).weights(&self.weights[..]);
        svm.tolerance(1e-7).allow_single_class(true)
    }

    /// `None` if the case has no solution, for a reason that the error gives.
    fn fit(&self, svm: Svm) -> Option<Model> {
        match svm.fit(&self.points, &self.targets) {
            Ok(model) => Some(model),
            Err(Error::InfeasibleNu { .. }) => None,
            Err(Error::Solver { cause: svm_solver::Error::NoMargin { .. }, .. }) => None,
            Err(_) if self.weights.iter().all(|&weight| weight == 0.0) => None,
            Err(error) => panic!("{error}"),
        }
    }

    fn select(&self, rows: &[usize]) -> Self {
        let (targets, weights) = (pick(&self.targets, rows), pick(&self.weights, rows));
        Self { points: self.points.select(rows), targets, weights, ..self.clone() }
    }

    /// The optimum's objective is unique, and so are its scores apart from the bias.
    #[track_caller]
    fn assert_same_optimum(&self, a: Option<Model>, b: Option<Model>) {
        let summary = |model: Model| {
            let (scores, report) = (model.scores(&self.points).unwrap(), model.report().unwrap());
            let solved = report
                .outcomes
                .iter()
                .enumerate()
                .filter(|(_, outcome)| outcome.support_vectors > 0);
            let mut values = Vec::new();
            for (output, outcome) in solved {
                let (bias, unit) =
                    (model.expansion().biases()[output], outcome.margin.unwrap_or(1.0));
                values.push(100.0 * outcome.objective * unit * unit);
                values.extend(
                    scores.iter().skip(output).step_by(model.outputs()).map(|f| (f - bias) * unit),
                );
            }
            values
        };
        assert_eq!(a.is_some(), b.is_some());
        assert_close(
            &a.map(summary).unwrap_or_default(),
            &b.map(summary).unwrap_or_default(),
            2e-3,
        );
    }
}

fn scales() -> impl Strategy<Value = Scale> {
    select(&[Scale::None, Scale::Auto, Scale::Range, Scale::Standard])
}

proptest! {
    #![proptest_config(laws::config(100))]

    #[test]
    fn a_fit_is_an_optimum(case in ordinary(), tolerance in select(&[1e-3, 1e-7])) {
        if let Some(model) = case.fit(case.svm().tolerance(tolerance)) {
            prop_assert_eq!(model.report().unwrap().status(), Status::Converged);
            assert_optimal(&model, &case.points, &case.targets, &case.weights);
        }
    }

    #[test]
    fn row_order_does_not_matter(case in ordinary(), seed: u64) {
        let (keys, mut rows) = (noise(40, seed), Vec::from_iter(0..case.points.len()));
        rows.sort_by(|&a, &b| keys[a].total_cmp(&keys[b]));
        let other = case.select(&rows);
        case.assert_same_optimum(case.fit(case.svm()), other.fit(other.svm()));
    }

    #[test]
    fn a_weight_means_repetition(case in ordinary(), scale in scales()) {
        let mut other = case.select(&repeated(&case.weights));
        other.weights.fill(1.0);
        let standard = TargetScale::Standard;
        let fit = |case: &Case| case.fit(case.svm().scale(scale).scale_targets(standard));
        case.assert_same_optimum(fit(&case), fit(&other));
    }

    #[test]
    fn dense_equals_sparse(case in ordinary(), scale in scales()) {
        let other = Case { points: case.points.to_sparse(), ..case.clone() };
        let fit = |case: &Case| case.fit(case.svm().scale(scale));
        case.assert_same_optimum(fit(&case), fit(&other));
    }

    #[test]
    fn shrinking_does_not_matter(case in ordinary()) {
        case.assert_same_optimum(case.fit(case.svm()), case.fit(case.svm().shrinking(false)));
    }

    #[test]
    fn threads_and_cache_size_change_no_bit(case in ordinary()) {
        let bytes = |threads, cache| {
            let svm = case.svm().tolerance(1e-3).probabilities(true).cache_bytes(cache);
            in_pool(threads, || case.fit(svm)).map(|model| model.to_bytes().unwrap())
        };
        prop_assert!(bytes(1, 1 << 30) == bytes(3, 100));
    }

    #[test]
    fn saving_and_loading_changes_no_bit(case in ordinary(), scale in scales()) {
        if let Some(model) = case.fit(case.svm().tolerance(1e-3).scale(scale).probabilities(true)) {
            let bytes = model.to_bytes().unwrap();
            let loaded = Model::from_bytes(&bytes).unwrap();
            let scores = |model: &Model| model.scores(&case.points).unwrap();
            prop_assert_eq!(scores(&loaded), scores(&model));
            prop_assert!(loaded.to_bytes().unwrap() == bytes);
        }
    }
}

proptest! {
    #![proptest_config(laws::config(1500))]

    #[test]
    fn degenerate_data_end_in_an_optimum_a_status_or_an_error(
        case in degenerate(),
        scale in scales(),
    ) {
        let svm = case.svm().tolerance(1e-3).scale(scale).probabilities(true);
        match svm.fit(&case.points, &case.targets) {
            Ok(model) => {
                Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
                let scaled = model.scaling().map(|scaling| scaling.apply(&case.points).unwrap());
                if model.report().unwrap().status() == Status::Converged {
                    let points = scaled.unwrap_or(case.points);
                    assert_optimal(&model, &points, &case.targets, &case.weights);
                }
            }
            Err(error) => {
                let causes = ["overflow", "scale", "infeasible", "margin", "all weights are zero"];
                let message = error.to_string();
                prop_assert!(causes.iter().any(|cause| message.contains(cause)), "{}", message);
            }
        }
    }
}
