//! Platt scaling: the sigmoid p = 1 / (1 + exp(a f + b)) of greatest likelihood, for scores f.
//!
//! With n₊ and n₋ the weights of the classes, the targets are softened to (n₊ + 1) / (n₊ + 2) and
//! 1 / (n₋ + 2), so that separable scores give a finite slope. The loss is convex, and Newton's
//! method with backtracking finds its minimum.

use super::calibrate::Sample;
use crate::Sigmoid;

/// The slope is never positive: scores that point the wrong way are noise, and give the prior.
pub(super) fn fit(samples: &[Sample]) -> Sigmoid {
    let weight_of = |target| samples.iter().filter(|s| s.target == target).map(|s| s.weight).sum();
    let (first, second): (f64, f64) = (weight_of(1.0), weight_of(0.0));
    let soft = [1.0 / (second + 2.0), (first + 1.0) / (first + 2.0)];
    let total = first + second;

    // Standard scores and weights that sum to 1 let one tolerance serve all data.
    let centre = samples.iter().map(|s| s.weight / total * s.score).sum::<f64>();
    let spread = samples.iter().map(|s| s.weight / total * (s.score - centre).abs()).sum::<f64>();
    let prior_odds =
        (second * (1.0 - soft[0]) + first * (1.0 - soft[1])) / (second * soft[0] + first * soft[1]);
    let prior = Sigmoid { a: 0.0, b: prior_odds.ln() };
    if spread <= 1e-12 * centre.abs() + f64::MIN_POSITIVE {
        return prior;
    }
    let standard = |sample: &Sample| Sample {
        score: (sample.score - centre) / spread,
        target: soft[sample.target as usize],
        weight: sample.weight / total,
    };
    let Sigmoid { a, b } = minimise(&Vec::from_iter(samples.iter().map(standard)), prior);
    if a < 0.0 { Sigmoid { a: a / spread, b: b - a * centre / spread } } else { prior }
}

fn minimise(samples: &[Sample], start: Sigmoid) -> Sigmoid {
    let mut best = Trial::at(samples, start);
    for _ in 0..100 {
        let Trial { sigmoid, loss, step, decrease } = best;
        if decrease < 1e-12 {
            break;
        }
        let better = (0..40).map(|halvings| 0.5_f64.powi(halvings)).find_map(|length| {
            let (a, b) = (sigmoid.a + length * step.a, sigmoid.b + length * step.b);
            let trial = Trial::at(samples, Sigmoid { a, b });
            (trial.loss < loss - 1e-4 * length * decrease).then_some(trial)
        });
        let Some(better) = better else { break };
        best = better;
    }
    best.sigmoid
}

#[derive(Clone, Copy)]
struct Trial {
    sigmoid: Sigmoid,
    /// The cross-entropy.
    loss: f64,
    /// The step −H⁻¹g, and the decrease gᵀH⁻¹g that it promises to first order.
    step: Sigmoid,
    decrease: f64,
}

impl Trial {
    fn at(samples: &[Sample], sigmoid: Sigmoid) -> Self {
        let (mut loss, mut g_a, mut g_b) = (0.0, 0.0, 0.0);
        let (mut h_aa, mut h_ab, mut h_bb) = (1e-12, 0.0, 1e-12);
        for &Sample { score, target, weight } in samples {
            // The odds of the less likely class cannot overflow.
            let z = sigmoid.a * score + sigmoid.b;
            let odds = (-z.abs()).exp();
            let p = if z > 0.0 { odds } else { 1.0 } / (1.0 + odds);
            let (slope, curvature) = (weight * (target - p), weight * p * (1.0 - p));
            loss += weight * (target * z - z.min(0.0) + (1.0 + odds).ln());
            g_a += slope * score;
            g_b += slope;
            h_aa += curvature * score * score;
            h_ab += curvature * score;
            h_bb += curvature;
        }
        let determinant = h_aa * h_bb - h_ab * h_ab;
        let a = (h_ab * g_b - h_bb * g_a) / determinant;
        let b = (h_ab * g_a - h_aa * g_b) / determinant;
        Self { sigmoid, loss, step: Sigmoid { a, b }, decrease: -(g_a * a + g_b * b) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(truth: Sigmoid, unit: f64) -> Vec<Sample> {
        let both = |step: i32| {
            let (score, p) = (f64::from(step) * unit, truth.at(f64::from(step)));
            [(1.0, p), (0.0, 1.0 - p)].map(|(target, p)| Sample { score, target, weight: 1e6 * p })
        };
        (-3..=4).flat_map(both).collect()
    }

    #[test]
    fn recovers_the_true_sigmoid_whatever_the_unit_of_the_scores() {
        for unit in [1e-100, 1.0, 1e100] {
            let found = fit(&samples(Sigmoid { a: -1.5, b: 0.4 }, unit));
            assert!(
                (found.a * unit + 1.5).abs() < 1e-4 && (found.b - 0.4).abs() < 1e-4,
                "{found:?}"
            );
        }
    }

    #[test]
    fn scores_that_point_the_wrong_way_give_the_prior() {
        let found = fit(&samples(Sigmoid { a: 1.0, b: -0.5 }, 1.0));
        assert!(found.a == 0.0 && found.b.abs() < 1e-6, "{found:?}");
    }
}
