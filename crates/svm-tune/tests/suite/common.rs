use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;
use svm_model::{Folds, Formulation, Kernel, Observer, Points, Result, Svm, Task};
use svm_tune::{Candidate, Grid, Results, Search};

pub const C_SVC: Formulation = Formulation::CSvc { c: 1.0 };
pub const SVR: Formulation = Formulation::EpsilonSvr { c: 1.0, epsilon: 0.1 };
pub const FORMULATIONS: [Formulation; 4] =
    [C_SVC, Formulation::NuSvc { nu: 0.4 }, SVR, Formulation::NuSvr { c: 1.0, nu: 0.5 }];

/// Four columns in [-1, 1], of which the last two are noise.
pub struct Sample {
    pub points: Points<'static>,
    pub targets: Vec<f64>,
    pub folds: Folds,
}

impl Sample {
    pub fn values(rows: usize) -> Self {
        let mut random = XorShiftRng::seed_from_u64(7);
        let mut draw = || random.random_range(-1.0..1.0);
        let all: Vec<[f64; 4]> = (0..rows).map(|_| std::array::from_fn(|_| draw())).collect();
        let targets = all.iter().map(|x| (3.0 * x[0]).sin() + x[1] + 0.2 * draw()).collect();
        let folds = Folds::shuffled(rows, 3, 0).unwrap();
        Self { points: Points::from_rows(all).unwrap(), targets, folds }
    }

    /// Classes of unequal size, cut from the values.
    pub fn classes(rows: usize, classes: usize) -> Self {
        let mut sample = Self::values(rows);
        let class =
            |value: f64| [0.3, -0.5][..classes - 1].iter().filter(|&&cut| value > cut).count();
        sample.targets.iter_mut().for_each(|value| *value = class(*value) as f64);
        sample
    }

    pub fn of(formulation: Formulation, rows: usize) -> Self {
        if formulation.task() == Task::Regress {
            Self::values(rows)
        } else {
            Self::classes(rows, 3)
        }
    }

    pub fn search<'a>(&'a self, svm: Svm<'a>) -> Search<'a> {
        Search::new(svm, &self.points, &self.targets, self.folds.clone()).unwrap()
    }
}

pub fn kernel(formula: &str) -> Kernel {
    formula.parse().unwrap()
}

/// Six points. The axis that fits follow is out of order.
pub fn candidates(formulation: Formulation) -> Vec<Candidate> {
    let grid = match formulation.c() {
        Some(_) => Grid::new(formulation).axis("C", [16.0, 1.0, 4.0]),
        None => Grid::new(formulation).axis("nu", [0.3, 0.5, 0.4]),
    };
    grid.axis("gamma", [0.5, 2.0]).candidates().unwrap()
}

pub fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| values[row]).collect()
}

/// Every score, fold after fold and point after point.
pub fn scores(results: &Results) -> Vec<f64> {
    let folds = results.points.iter().flat_map(|point| &point.folds);
    folds.map(|fold| fold.score.clone().unwrap()).collect()
}

/// Counts the fits, and cancels after `limit` of them.
pub struct Counter {
    pub fits: AtomicUsize,
    limit: usize,
}

impl Counter {
    pub fn up_to(limit: usize) -> Self {
        Self { fits: 0.into(), limit }
    }
}

impl Observer for Counter {
    fn solved(&self, done: usize, total: usize) {
        assert!((1..=total).contains(&done));
        self.fits.fetch_add(1, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.fits.load(Relaxed) >= self.limit
    }
}

#[track_caller]
pub fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    assert!(!got.is_empty() && got.len() == expected.len());
    for (got, expected) in got.iter().zip(expected) {
        assert!((got - expected).abs() <= tolerance, "{got} is not {expected}");
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, phrase: &str) {
    let message = result.err().expect("it should be refused").to_string();
    assert!(message.contains(phrase), "no `{phrase}` in: {message}");
}
