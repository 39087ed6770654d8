//! Every way in which a solve ends short of the optimum.

use std::assert_matches;
use std::sync::Mutex;
use std::time::Instant;

use svm_gram::Options;
use svm_solver::{Error, Observer, Problem, Progress, Settings, Status, solve};

use crate::oracle::{CSvc, Case, within};

struct Watcher {
    seen: Mutex<Vec<Progress>>,
    most_rounds: usize,
}

impl Observer for Watcher {
    fn progress(&self, progress: &Progress) {
        self.seen.lock().unwrap().push(*progress);
    }

    fn cancelled(&self) -> bool {
        self.seen.lock().unwrap().len() >= self.most_rounds
    }
}

#[test]
fn an_observer_sees_the_objective_fall_and_can_cancel() {
    let case = Case::rbf(CSvc, [3000, 4], 10.0);
    let watcher = Watcher { seen: Mutex::default(), most_rounds: 4 };
    let result = solve(&case.gram(&Options::default()), &case.problem(), &within(1e-3), &watcher);
    assert_matches!(result, Err(Error::Cancelled));
    let seen = watcher.seen.into_inner().unwrap();
    assert_eq!(seen.len(), 4);
    assert!(seen.is_sorted_by(|a, b| a.objective > b.objective && a.iterations < b.iterations));
}

#[test]
fn a_limit_is_a_status_with_the_true_violation() {
    let case = Case::rbf(CSvc, [1000, 4], 10.0);
    let limits = [
        (Settings { max_iterations: Some(300), ..within(1e-3) }, Status::IterationLimit),
        (Settings { deadline: Some(Instant::now()), ..within(1e-3) }, Status::TimeLimit),
    ];
    for (settings, status) in limits {
        let solution = case.solve(&settings).unwrap();
        assert!(solution.status == status && solution.iterations <= 300);
        let (needed, allowed) = case.bias_range(&solution);
        assert!((solution.violation - (needed - allowed)).abs() < 1e-3);
    }
}

#[test]
fn a_tolerance_below_rounding_is_never_claimed() {
    let solution = Case::rbf(CSvc, [200, 4], 100.0).solve(&within(1e-18)).unwrap();
    assert_eq!(solution.status, Status::Stalled);
    assert!(solution.violation < 1e-9);
}

#[test]
fn bad_arguments_are_named() {
    let case = Case::rbf(CSvc, [10, 4], 1.0);
    let outside = Problem::one_class(&[10], &[1.0], 0.5).unwrap();
    let one_against_nine = [true, false, false, false, false, false, false, false, false, false];
    let errors = [
        (case.solve(&within(f64::NAN)).err(), "tolerance is NaN"),
        (solve(&case.gram(&Options::default()), &outside, &within(1e-3), &()).err(), "no row 10"),
        (Problem::c_svc(&[0, 7], &[true, false], &[1.0, -1.0]).err(), "row 7 is -1"),
        (Problem::c_svc(&[0, 1], &[true], &[1.0, 1.0]).err(), "2 rows, but 1 labels"),
        (Problem::epsilon_svr(&[3], &[f64::NAN], &[1.0], 0.1).err(), "target of row 3"),
        (Problem::one_class(&[0], &[1.0], 1.5).err(), "nu is 1.5"),
        (Problem::nu_svc(&[0; 10], &one_against_nine, &[1.0; 10], 0.5).err(), "at most 0.2"),
    ];
    for (error, expected) in errors {
        let message = error.unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
