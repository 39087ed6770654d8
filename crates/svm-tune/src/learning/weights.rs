//! Multiple kernel learning, as in Kloft, Brefeld, Sonnenburg and Zien, "ℓp-norm multiple kernel
//! learning" (2011).
//!
//! Each term kₘ is first divided by the variance of the rows in its feature space, so that its
//! unit does not matter. The SVM's optimal value J(θ) for the kernel Σ θₘ kₘ is convex, and is
//! minimised over θ ≥ 0 with ‖θ‖ₚ = 1. Its slope is −qₘ/2, for qₘ = βᵀKₘβ summed over all pairs of
//! classes. The step θₘ ∝ (θₘ² qₘ)^(1/(p+1)) never raises J, and is lengthened while that holds.
//! J is within (‖q‖ₚ* − θ·q)/2 of its minimum, where 1/p + 1/p* = 1.
//!
//! Only the sum's matrix is ever cached. The terms are evaluated on the support vectors alone.

use rayon::prelude::*;
use svm_gram::{Gram, KernelGram, Options};
use svm_kernels::Node;
use svm_model::{Error, Fit, Kernel, Points, Result, Status};

use super::{Lesson, Trained};

/// The share of J by which it may still exceed its minimum.
const GAP: f64 = 1e-3;
const MOST_ROUNDS: usize = 100;
/// Weights stay positive, and near enough to come back.
const LEAST_SHARE: f64 = 1e-6;
/// Enough rows to measure a variance by.
const SAMPLE: usize = 1000;

pub(super) fn terms(kernel: &Kernel) -> Result<Vec<Kernel>> {
    match kernel.node() {
        Node::Sum(terms) if terms.len() > 1 => {
            Ok(terms.iter().map(|term| term.1.clone()).collect())
        }
        _ => Err(Error::Data(format!("only a sum of kernels has weights to learn, not {kernel}"))),
    }
}

/// One θ, with its fit.
struct Round {
    weights: Vec<f64>,
    fit: Fit,
    /// J
    value: f64,
    /// q
    norms: Vec<f64>,
}

pub(super) fn learn<'d>(lesson: &Lesson<'_, 'd>, p: f64, first: &Fit) -> Result<Trained<'d>> {
    let (terms, sample) = (terms(lesson.kernel)?, lesson.sample(SAMPLE));
    let units: Vec<f64> = terms.iter().map(|term| unit(term, &sample)).collect::<Result<_>>()?;
    let svm_of = |weights: &[f64], round: fn(f64) -> f64| -> Result<_> {
        let weights = weights.iter().zip(&units).map(|(weight, unit)| round(weight / unit));
        Ok(lesson.svm.clone().kernel(Kernel::sum(weights.zip(terms.iter().cloned()))?))
    };
    let round = |weights: Vec<f64>, previous: &Fit| -> Result<Round> {
        let Trained { fit, .. } =
            lesson.fit(svm_of(&weights, |exact| exact)?.probabilities(false), previous)?;
        let norm = |(term, unit)| Ok(squared_norm(term, lesson.points, &fit)? / unit);
        let norms = terms.iter().zip(&units).map(norm).collect::<Result<_>>()?;
        let value = fit.outcomes().map(|end| -end.objective * unscaling(end.margin)).sum();
        Ok(Round { weights, fit, value, norms })
    };

    let (mut best, mut length) = (round(normalised(vec![1.0; terms.len()], p), first)?, 1.0);
    for _ in 0..MOST_ROUNDS {
        if best.fit.status() != Status::Converged || best.gap(p) <= GAP * best.value.abs() {
            break;
        }
        let next = round(best.step(p, length), &best.fit)?;
        if next.value < best.value || length == 1.0 {
            (best, length) = (next, 2.0 * length);
        } else {
            length = (length / 4.0).max(1.0);
        }
    }
    lesson.fit(svm_of(&best.weights, four_digits)?, &best.fit)
}

impl Round {
    fn gap(&self, p: f64) -> f64 {
        let reached: f64 = self.weights.iter().zip(&self.norms).map(|(weight, q)| weight * q).sum();
        (norm(&self.norms, p / (p - 1.0)) - reached) / 2.0
    }

    /// The next θ, `length` times as far as is sure to help.
    fn step(&self, p: f64, length: f64) -> Vec<f64> {
        let logarithm = |(weight, q): (&f64, &f64)| {
            weight.ln() + length * (q.ln() - (p - 1.0) * weight.ln()) / (p + 1.0)
        };
        let logarithms = Vec::from_iter(self.weights.iter().zip(&self.norms).map(logarithm));
        let top = logarithms.iter().copied().fold(f64::MIN, f64::max);
        normalised(logarithms.iter().map(|own| (own - top).exp().max(LEAST_SHARE)).collect(), p)
    }
}

/// The variance of the rows in the term's feature space, or 1 for a term that is constant.
fn unit(term: &Kernel, sample: &Points) -> Result<f64> {
    let (gram, count) = (KernelGram::new(term, sample, &uncached())?, sample.len() as f64);
    let mean_square = gram.diagonal().iter().sum::<f64>() / count;
    let variance = mean_square - quadratic_form(&gram, &vec![1.0 / count; sample.len()])?;
    Ok(if variance > 1e-12 * mean_square.abs() { variance } else { 1.0 })
}

/// βᵀKβ, summed over the machines. Rounding, or an indefinite kernel, cannot take it below 0.
fn squared_norm(term: &Kernel, points: &Points, fit: &Fit) -> Result<f64> {
    let machines = Vec::from_iter(fit.machines().zip(fit.outcomes()));
    let norms = machines.into_par_iter().map(|((rows, coefficients, _), outcome)| {
        if rows.is_empty() {
            return Ok(0.0);
        }
        let support = points.select(rows);
        let gram = KernelGram::new(term, &support, &uncached())?;
        Ok(quadratic_form(&gram, coefficients)? * unscaling(outcome.margin))
    });
    Ok(norms.collect::<Result<Vec<f64>>>()?.iter().sum::<f64>().max(0.0))
}

fn quadratic_form(gram: &dyn Gram, coefficients: &[f64]) -> Result<f64> {
    let all = Vec::from_iter(0..coefficients.len());
    let sums = svm_gram::multiply(gram, &all, &all, coefficients)?;
    Ok(sums.iter().zip(coefficients).map(|(sum, coefficient)| sum * coefficient).sum())
}

/// A nu-SVC's coefficients were divided by its margin after it was solved. This undoes that for
/// their squares.
fn unscaling(margin: Option<f64>) -> f64 {
    margin.map_or(1.0, |margin| margin * margin)
}

fn uncached() -> Options {
    Options { cache_bytes: 0, ..Options::default() }
}

/// The p-norm of values of at least 0, also for an infinite p.
fn norm(values: &[f64], p: f64) -> f64 {
    let top = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    top * values.iter().map(|value| (value / top).powf(p)).sum::<f64>().powf(p.recip())
}

fn normalised(values: Vec<f64>, p: f64) -> Vec<f64> {
    let norm = norm(&values, p);
    values.into_iter().map(|value| value / norm).collect()
}

/// More digits would only make the formula harder to read.
fn four_digits(weight: f64) -> f64 {
    format!("{weight:.3e}").parse().unwrap_or(weight)
}
