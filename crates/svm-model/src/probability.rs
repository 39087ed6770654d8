//! From scores to probabilities, by LIBSVM's methods, so that a model means the same in both.

use serde::{Deserialize, Serialize};

use crate::{Task, pair_count, pairs, pairs::first_largest};

/// No pair is ever certain, which keeps the coupling well posed.
const SMALLEST: f64 = 1e-7;

/// Platt's sigmoid: the first class of a pair has probability 1 / (1 + exp(a × score + b)).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sigmoid {
    /// The slope: LIBSVM's `probA`.
    pub a: f64,
    /// The offset: LIBSVM's `probB`.
    pub b: f64,
}

impl Sigmoid {
    pub(crate) fn at(self, score: f64) -> f64 {
        1.0 / (1.0 + (self.a * score + self.b).exp())
    }
}

/// What a model knows about its own uncertainty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Calibration {
    /// Classification: a sigmoid for each pair of classes.
    Sigmoids(Vec<Sigmoid>),
    /// Regression: the scale s of the residuals' density exp(−|z| / s) / 2s.
    Laplace(f64),
    /// Outliers: the rising scores at which an inlier's probability steps up by a tenth
    /// (Que and Lin's binning).
    Marks([f64; 10]),
}

impl Calibration {
    /// Whether this suits a model of that task, and holds only finite numbers.
    pub(crate) fn suits(&self, task: Task, classes: usize) -> bool {
        match (self, task) {
            (Self::Sigmoids(sigmoids), Task::Classify) => {
                sigmoids.len() == pair_count(classes)
                    && sigmoids.iter().all(|sigmoid| sigmoid.a.is_finite() && sigmoid.b.is_finite())
            }
            (Self::Laplace(scale), Task::Regress) => scale.is_finite(),
            (Self::Marks(marks), Task::Outliers) => marks.iter().all(|mark| mark.is_finite()),
            _ => false,
        }
    }

    /// Writes the probability of each class and returns the most probable one.
    pub(crate) fn apply(&self, scores: &[f64], scratch: &mut Vec<f64>, out: &mut [f64]) -> u32 {
        match self {
            Self::Sigmoids(sigmoids) => {
                let first_wins = sigmoids.iter().zip(scores);
                let first_wins = first_wins.map(|(s, &f)| s.at(f).clamp(SMALLEST, 1.0 - SMALLEST));
                couple(first_wins, scratch, out);
            }
            Self::Marks(marks) => {
                let passed = marks.iter().filter(|&&mark| scores[0] >= mark).count();
                let inlier = (passed as f64 / 10.0).clamp(0.001, 0.999);
                out.copy_from_slice(&[inlier, 1.0 - inlier]);
            }
            Self::Laplace(_) => unreachable!("a regression has no classes"),
        }
        match out {
            [first, second] if first == second => u32::from(scores[0] <= 0.0),
            _ => first_largest(out),
        }
    }
}

/// Wu, Lin and Weng's second method: minimise Σᵢ Σⱼ (rⱼᵢ pᵢ − rᵢⱼ pⱼ)² = pᵀQp over Σp = 1, where
/// rᵢⱼ is the probability that i beats j. At the optimum every (Qp)ᵢ equals pᵀQp; each step
/// makes that so for one class, and normalises. The stopping rule is LIBSVM's.
fn couple(mut first_wins: impl Iterator<Item = f64>, scratch: &mut Vec<f64>, p: &mut [f64]) {
    let classes = p.len();
    if classes == 2 {
        p[0] = first_wins.next().expect("two classes are one pair");
        p[1] = 1.0 - p[0];
        return;
    }
    scratch.clear();
    scratch.resize(classes * (classes + 1), 0.0);
    let (qp, q) = scratch.split_at_mut(classes);
    for ((i, j), wins) in pairs(classes).zip(first_wins) {
        let loses = 1.0 - wins;
        q[i * classes + i] += loses * loses;
        q[j * classes + j] += wins * wins;
        q[i * classes + j] = -wins * loses;
        q[j * classes + i] = -wins * loses;
    }

    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    p.fill(1.0 / classes as f64);
    for _ in 0..classes.max(100) {
        qp.iter_mut().zip(q.chunks(classes)).for_each(|(value, row)| *value = dot(row, p));
        let mut objective = dot(p, qp);
        if qp.iter().all(|value| (value - objective).abs() < 0.005 / classes as f64) {
            break;
        }
        for (class, row) in q.chunks(classes).enumerate() {
            let step = (objective - qp[class]) / row[class];
            let shrink = 1.0 / (1.0 + step);
            objective += step * (step * row[class] + 2.0 * qp[class]);
            objective *= shrink * shrink;
            p[class] += step;
            p.iter_mut().for_each(|value| *value *= shrink);
            qp.iter_mut().zip(row).for_each(|(value, q)| *value = (*value + step * q) * shrink);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coupling_recovers_consistent_probabilities() {
        let truth = [0.1, 0.4, 0.2, 0.3];
        let first_wins = pairs(4).map(|(i, j)| truth[i] / (truth[i] + truth[j]));
        let mut found = [0.0; 4];
        couple(first_wins, &mut Vec::new(), &mut found);
        assert!(found.iter().zip(truth).all(|(p, truth)| (p - truth).abs() < 2e-3), "{found:?}");
    }
}
