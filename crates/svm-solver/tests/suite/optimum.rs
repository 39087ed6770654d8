use std::collections::BTreeSet;
use std::sync::Mutex;

use proptest::prelude::*;
use proptest::sample::select;
use svm_gram::{Gram, Options};
use svm_kernels::{Points, laws};
use svm_solver::{Error, Observer, Progress, Settings, solve};

use crate::oracle::{CSvc, Case, EpsilonSvr, FORMULATIONS, Formulation, NuSvc, NuSvr, within};

proptest! {
    #![proptest_config(laws::config(150))]

    #[test]
    fn the_tolerance_is_truly_met(
        formulation in select(&FORMULATIONS[..]),
        kernel in laws::kernels(),
        rows in 40..160usize,
        c in select(&[0.01, 1.0, 100.0][..]),
        tolerance in select(&[1e-3, 1e-6, 1e-9][..]),
        seed: u64,
    ) {
        let case = Case::new(formulation, kernel.normalize(), [rows, 6], c, seed);
        match case.solve(&within(tolerance)) {
            // The tree may see none of the columns that tell the classes apart.
            Err(Error::NoMargin { .. } | Error::InfeasibleNu { .. }) if formulation == NuSvc => {}
            solution => case.assert_optimal(&solution.unwrap(), tolerance),
        }
    }
}

#[test]
fn problems_of_many_rounds_meet_it_too() {
    for formulation in FORMULATIONS {
        let case = Case::rbf(formulation, [2500, 4], 30.0);
        for (tolerance, shrinking) in [(1e-3, true), (1e-3, false), (1e-9, true)] {
            let solution = case.solve(&Settings { shrinking, ..within(tolerance) }).unwrap();
            case.assert_optimal(&solution, tolerance);
        }
    }
}

#[test]
fn a_narrow_kernel_meets_it() {
    let case = Case::new(CSvc, "rbf(gamma=150)".parse().unwrap(), [5000, 3], 30.0, 0);
    case.assert_optimal(&case.solve(&within(1e-3)).unwrap(), 1e-3);
}

/// Rows on far islands, whose targets differ, so that the sum of β must pass between them.
fn on_islands(formulation: Formulation, islands: usize) -> Case {
    let mut case = Case::new(formulation, "rbf(gamma=60)".parse().unwrap(), [2800, 3], 3.0, 0);
    let mut values = case.points.values().to_vec();
    for (row, target) in case.targets.iter_mut().enumerate() {
        values[3 * row] += 5.0 * (row % islands) as f64;
        *target += 0.5 * (row % islands) as f64 / islands as f64;
    }
    case.points = Points::dense(values, 2800, 3).unwrap();
    case
}

#[test]
fn a_matrix_that_falls_apart_meets_it() {
    for (formulation, islands) in FORMULATIONS.into_iter().zip([2, 12, 3, 5, 8]) {
        let case = on_islands(formulation, islands);
        let gram = case.gram(&Options::default());
        let found = BTreeSet::from_iter(gram.locations().unwrap().iter().map(|at| at.island));
        assert_eq!(found.len(), islands);
        case.assert_optimal(&case.solve(&within(1e-4)).unwrap(), 1e-4);
    }
}

#[test]
fn many_coupled_free_variables_meet_it() {
    let case = Case::new(EpsilonSvr, "rbf(gamma=6)".parse().unwrap(), [2200, 5], 1000.0, 0);
    case.assert_optimal(&case.solve(&within(1e-3)).unwrap(), 1e-3);
}

/// So many free variables that working sets are solved in halves.
fn in_halves(formulation: Formulation) -> Case {
    Case::new(formulation, "rbf(gamma=10)".parse().unwrap(), [4200, 5], 3.0, 0)
}

#[test]
fn halves_meet_it_and_keep_count_of_the_objective() {
    struct Last(Mutex<f64>);
    impl Observer for Last {
        fn progress(&self, progress: &Progress) {
            *self.0.lock().unwrap() = progress.objective;
        }
    }
    for case in [EpsilonSvr, NuSvr].map(in_halves) {
        let (gram, last) = (case.gram(&Options::default()), Last(Mutex::default()));
        let solution = solve(&gram, &case.problem(), &within(1e-3), &last).unwrap();
        case.assert_optimal(&solution, 1e-3);
        let counted = last.0.into_inner().unwrap();
        assert!((counted / solution.objective - 1.0).abs() < 1e-5, "{counted}");
    }
}

#[test]
fn an_indefinite_kernel_reaches_a_stationary_point() {
    let case = Case::new(CSvc, "sigmoid(gamma=2, coef0=-1)".parse().unwrap(), [300, 3], 10.0, 0);
    case.assert_optimal(&case.solve(&within(1e-6)).unwrap(), 1e-6);
}

#[test]
fn one_huge_row_does_not_blur_the_others() {
    let mut case = Case::new(CSvc, "poly(degree=4, coef0=1)".parse().unwrap(), [200, 3], 1.0, 0);
    let mut values = case.points.values().to_vec();
    values[0] = 60.0;
    case.points = Points::dense(values, 200, 3).unwrap();
    case.assert_optimal(&case.solve(&within(1e-3)).unwrap(), 1e-3);
}

#[test]
fn the_check_can_fail() {
    for formulation in FORMULATIONS {
        let case = Case::rbf(formulation, [300, 4], 1.0);
        let (needed, allowed) = case.bias_range(&case.solve(&within(0.1)).unwrap());
        assert!(needed - allowed > 1e-3, "{formulation:?}");
    }
}

#[test]
fn the_report_has_the_objective_and_the_duality_gap() {
    let case = Case::rbf(CSvc, [60, 4], 10.0);
    let [rough, fine] = [0.1, 1e-9].map(|tolerance| {
        let solution = case.solve(&within(tolerance)).unwrap();
        let (primal, dual) = case.objectives(&solution);
        assert!((solution.objective + dual).abs() < 1e-11 * dual);
        assert!((solution.duality_gap - (primal - dual)).abs() < 1e-11 * dual);
        solution
    });
    assert!(rough.duality_gap > 1e-3 && fine.duality_gap < 1e-6);
    assert!((0.0..=rough.duality_gap).contains(&(rough.objective - fine.objective)));
}

#[test]
fn threads_change_no_bit() {
    let shapes = [(CSvc, [4000, 4]), (EpsilonSvr, [1500, 4]), (NuSvc, [1500, 120])];
    let cases = shapes.map(|(formulation, shape)| Case::rbf(formulation, shape, 10.0));
    for case in cases.into_iter().chain([on_islands(EpsilonSvr, 8), in_halves(EpsilonSvr)]) {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| case.solve(&within(1e-3)).unwrap())
        });
        assert_eq!(one, three);
    }
}

#[test]
fn the_cache_changes_no_bit() {
    let case = Case::rbf(CSvc, [3000, 120], 10.0);
    let [large, small, none] = [1 << 30, 2 << 20, 0].map(|cache_bytes| {
        let gram = case.gram(&Options { cache_bytes, ..Options::default() });
        solve(&gram, &case.problem(), &within(1e-3), &()).unwrap()
    });
    assert!(large == small && large == none);
}

#[test]
fn a_warm_start_saves_work_and_any_start_is_safe() {
    for formulation in FORMULATIONS {
        let (case, settings) = (Case::rbf(formulation, [400, 4], 10.0), within(1e-3));
        let from = |start: &[f64]| {
            let problem = case.problem().warm_start(start);
            let solution =
                solve(&case.gram(&Options::default()), &problem, &settings, &()).unwrap();
            case.assert_optimal(&solution, 1e-3);
            solution
        };
        let cold = from(&[1e9, f64::NAN, -3.0, 0.5].repeat(100));
        assert!(10 * from(&cold.coefficients).iterations < cold.iterations, "{formulation:?}");
    }
}

#[test]
fn equal_rows_share_their_coefficient() {
    for formulation in FORMULATIONS {
        let mut case = Case::rbf(formulation, [300, 4], 1.0);
        case.points = case.points.select(&Vec::from_iter((0..300).map(|row| row % 40)));
        // The last rows keep targets of their own, so that some equal rows disagree.
        (40..280).for_each(|row| case.targets[row] = case.targets[row % 40]);
        case.assert_optimal(&case.solve(&within(1e-6)).unwrap(), 1e-6);
    }
}
