//! Generated data, and an independent check of optimality.

use std::fmt::Debug;

use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;
use svm_model::{Error, Formulation, Kernel, Model, Points, Svm, pairs};

pub const FORMULATIONS: [Formulation; 5] = [
    Formulation::CSvc { c: 2.0 },
    Formulation::NuSvc { nu: 0.4 },
    Formulation::OneClass { nu: 0.3 },
    Formulation::EpsilonSvr { c: 2.0, epsilon: 0.1 },
    Formulation::NuSvr { c: 2.0, nu: 0.5 },
];

pub fn kernel(formula: &str) -> Kernel {
    formula.parse().unwrap()
}

/// A fit so exact that two ways to the same optimum can be compared.
pub fn exact<'a>(formulation: Formulation) -> Svm<'a> {
    Svm::new(formulation).tolerance(1e-8)
}

/// Values from 0 to 1.
pub fn noise(count: usize, seed: u64) -> Vec<f64> {
    let mut random = XorShiftRng::seed_from_u64(seed);
    (0..count).map(|_| random.random()).collect()
}

/// Overlapping clouds in three columns, none negative. The classes take turns, and their numbers
/// also serve as the values of a regression.
pub fn clouds(rows: usize, classes: usize, seed: u64) -> (Points<'static>, Vec<f64>) {
    let mut values = noise(rows * 3, seed);
    for (row, point) in values.chunks_mut(3).enumerate() {
        let class = row % classes;
        point[class % 3] += 0.6 * (1 + class / 3) as f64;
    }
    let targets = (0..rows).map(|row| (row % classes) as f64).collect();
    (Points::dense(values, rows, 3).unwrap(), targets)
}

/// Dense points with each value replaced, given its column.
pub fn changed(points: &Points, change: impl Fn(usize, f64) -> f64) -> Points<'static> {
    let columns = points.columns();
    let values = points.values().iter().enumerate().map(|(at, &x)| change(at % columns, x));
    Points::dense(Vec::from_iter(values), points.len(), columns).unwrap()
}

pub fn pick<T: Clone>(all: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| all[row].clone()).collect()
}

/// Each row as often as its weight says.
pub fn repeated(weights: &[f64]) -> Vec<usize> {
    weights.iter().enumerate().flat_map(|(row, &weight)| vec![row; weight as usize]).collect()
}

pub fn kernel_values(kernel: &Kernel, rows: &Points, columns: &Points) -> Points<'static> {
    let row = |x| Vec::from_iter(columns.iter().map(|z| kernel.eval(x, z)));
    Points::from_rows(rows.iter().map(row)).unwrap()
}

pub fn in_pool<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (at, (a, b)) in found.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= tolerance * b.abs().max(1.0), "at {at}: {a}, not {b}");
    }
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T, Error>, words: &str) {
    let message = result.expect_err(words).to_string();
    assert!(message.contains(words), "{message:?} lacks {words:?}");
}

/// Asserts the optimality conditions of an unscaled fit from the public expansion alone, in plain
/// arithmetic: the constraints hold, and no coefficient could move to the objective's gain.
#[track_caller]
pub fn assert_optimal(model: &Model, points: &Points, targets: &[f64], weights: &[f64]) {
    let (report, expansion) = (model.report().unwrap(), model.expansion());
    let class_pairs = Vec::from_iter(pairs(model.classes().len()));
    for (output, entries) in expansion.by_score().into_iter().enumerate() {
        let outcome = &report.outcomes[output];
        let mut own = vec![0.0; points.len()];
        entries.iter().for_each(|&(vector, c)| own[expansion.support()[vector]] = c);
        let total: f64 = own.iter().map(|c| c.abs()).sum();
        // Nu-SVC is solved in another unit than it is stored in.
        let unit = outcome.margin.map_or(1.0, f64::recip);
        let bound = report.formulation.c().unwrap_or(unit);

        let mut weight_of_pair = 0.0;
        for row in 0..points.len() {
            // The score that a free coefficient gives, if it is positive and if it is negative.
            let (above, below) = match report.formulation {
                Formulation::OneClass { .. } => (Some(0.0), None),
                Formulation::EpsilonSvr { epsilon, .. } => {
                    (Some(targets[row] - epsilon), Some(targets[row] + epsilon))
                }
                Formulation::NuSvr { .. } => {
                    let epsilon = outcome.epsilon.unwrap();
                    (Some(targets[row] - epsilon), Some(targets[row] + epsilon))
                }
                _ => {
                    let is = |class: usize| model.classes()[class] == targets[row].into();
                    let (first, second) = class_pairs[output];
                    (is(first).then_some(1.0), is(second).then_some(-1.0))
                }
            };
            let (c, bound) = (own[row], bound * weights[row]);
            if above.is_none() && below.is_none() || weights[row] == 0.0 {
                assert_eq!(c, 0.0, "row {row} is absent from score {output}");
                continue;
            }
            weight_of_pair += weights[row];
            let term = |other: usize| {
                own[other] * model.kernel().unwrap().eval(points.row(other), points.row(row))
            };
            let terms =
                Vec::from_iter((0..points.len()).filter(|&other| own[other] != 0.0).map(term));
            let score = terms.iter().sum::<f64>() + expansion.biases()[output];
            let rounding = 1e-12 * terms.iter().map(|term| term.abs()).sum::<f64>();
            let slack = 1.2 * report.tolerance * unit + rounding;

            let free = c.abs() < bound * (1.0 - 1e-9);
            let rises_to = if c < 0.0 { below } else { above.filter(|_| free) };
            let falls_to = if c > 0.0 { above } else { below.filter(|_| free) };
            assert!(c.abs() <= bound * (1.0 + 1e-9), "row {row}: {c} exceeds {bound}");
            assert!(
                c == 0.0 || (if c > 0.0 { above } else { below }).is_some(),
                "row {row}: wrong sign"
            );
            assert!(
                rises_to.is_none_or(|level| score >= level - slack),
                "row {row}: {c} should rise at {score}"
            );
            assert!(
                falls_to.is_none_or(|level| score <= level + slack),
                "row {row}: {c} should fall at {score}"
            );
        }

        // A regression's coefficient is the difference of two variables as large as C.
        let rounding = 1e-14 * report.formulation.c().unwrap_or(0.0) * weight_of_pair;
        let near = |a: f64, b: f64| (a - b).abs() <= 1e-9 * total + rounding;
        let sum: f64 = own.iter().sum();
        match report.formulation {
            Formulation::OneClass { nu } => assert!(near(sum, nu * weight_of_pair)),
            Formulation::NuSvc { nu } if total > 0.0 => {
                assert!(near(sum, 0.0) && near(total, nu * weight_of_pair * unit))
            }
            _ => assert!(near(sum, 0.0), "the coefficients sum to {sum}"),
        }
    }
}
