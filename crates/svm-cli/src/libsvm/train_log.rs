//! What `svm-train` prints about each problem that it solved.

use std::io::{self, Write};

use svm_model::{Calibration, Formulation, Model, Targets, Task, pairs};

pub fn write(out: &mut dyn Write, model: &Model, targets: &Targets) -> io::Result<()> {
    let Some(report) = model.report() else { return Ok(()) };
    if let Some(Calibration::Laplace(scale)) = model.calibration() {
        writeln!(out, "{}", super::laplace_lines(*scale, " "))?;
    }
    let expansion = model.expansion();
    let mut shares = shares_of_bound(model, targets).into_iter();
    for (outcome, bias) in report.outcomes.iter().zip(expansion.biases()) {
        writeln!(out, "optimization finished, #iter = {}", outcome.iterations)?;
        let equivalents = [
            ("nu", shares.next().flatten()),
            ("C", outcome.margin.map(f64::recip)),
            ("epsilon", outcome.epsilon),
        ];
        for (name, value) in equivalents {
            value.map_or(Ok(()), |value| writeln!(out, "{name} = {value:.6}"))?;
        }
        writeln!(out, "obj = {:.6}, rho = {:.6}", outcome.objective, 0.0 - bias)?;
        writeln!(out, "nSV = {}, nBSV = {}", outcome.support_vectors, outcome.bounded)?;
    }
    if model.task() == Task::Classify {
        writeln!(out, "Total nSV = {}", expansion.support().len())?;
    }
    Ok(())
}

/// For each problem with a single C, Σ|α| / (C × rows): the nu that gives the same solution.
fn shares_of_bound(model: &Model, targets: &Targets) -> Vec<Option<f64>> {
    let Some(report) = model.report() else { return Vec::new() };
    let limits: Vec<Option<f64>> = match (report.formulation, targets) {
        (Formulation::EpsilonSvr { c, .. }, _) => vec![Some(c * report.rows as f64)],
        (Formulation::CSvc { c }, Targets::Labels(labels)) => {
            let (mut rows, weights) = (vec![0.0; labels.classes().len()], &report.class_weights);
            labels.indices().iter().for_each(|&class| rows[class as usize] += 1.0);
            let limit = |(i, j): (usize, usize)| {
                (weights[i] == weights[j]).then(|| c * weights[i] * (rows[i] + rows[j]))
            };
            pairs(rows.len()).map(limit).collect()
        }
        _ => return Vec::new(),
    };
    let sums = model.expansion().by_score().into_iter();
    let sums = sums.map(|entries| entries.iter().fold(0.0, |sum, entry| sum + entry.1.abs()));
    sums.zip(limits).map(|(sum, limit)| Some(sum / limit?)).collect()
}
