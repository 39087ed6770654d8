//! What a search found.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use svm_model::{Folds, Status, Targets};
use svm_tune::{Candidate, Metric, Results, Scored};

use super::model::epsilon;
use super::{Sheet, status_json};
use crate::output::note;
use crate::picture::HeatMap;
use crate::text::{count, short};

const SHOWN: usize = 5;

pub fn describe(sheet: &mut Sheet, results: &Results, seconds: f64) {
    let (points, folds) = (results.points.len(), results.points[0].folds.len());
    sheet.add("search", format!("{} on {folds} folds in {seconds:.3} s", count(points, "point")));
    sheet.add("best", format!("by held-out {}: the folds' mean ± their deviation", results.metric));
    for point in results.ranking().into_iter().take(SHOWN).map(|at| &results.points[at]) {
        let [mean, deviation] = [point.mean(), point.deviation()].map(|value| {
            let value = value.unwrap_or(f64::NAN);
            if results.metric == Metric::SquaredError {
                short(value)
            } else {
                format!("{value:.4}")
            }
        });
        let place = place(results, &point.candidate);
        let ending = match point.status() {
            Status::Converged => String::new(),
            status => format!(" ({status})"),
        };
        sheet.add("", format!("{mean} ± {deviation}  {place}{ending}"));
    }
    for name in rising_edges(results) {
        sheet.add(
            "",
            format!("the best {name} is at the grid's edge; a wider --grid may do better"),
        );
    }
}

/// A point's formula, if there are several, and its values.
fn place(results: &Results, candidate: &Candidate) -> String {
    let formula =
        candidate.kernel.iter().filter(|_| has_several_formulas(results)).map(ToString::to_string);
    let values = candidate.values.iter().map(|(name, value)| format!("{name} = {}", short(*value)));
    values.chain(formula).collect::<Vec<_>>().join(", ")
}

fn has_several_formulas(results: &Results) -> bool {
    results.points.iter().any(|point| point.candidate.formula > 0)
}

/// The axes of three or more values, on which only an end reaches the best score.
fn rising_edges(results: &Results) -> Vec<&str> {
    let Some(best) = results.best().map(|best| &results.points[best]) else { return Vec::new() };
    let kin = || results.points.iter().filter(|p| p.candidate.formula == best.candidate.formula);
    let is_rising = |&(axis, (_, own)): &(usize, &(String, f64))| {
        let others =
            || kin().map(|p| (p.candidate.values[axis].1, p.mean())).filter(|p| p.0 != *own);
        let is_end = others().all(|other| other.0 < *own) || others().all(|other| other.0 > *own);
        let is_long = others().zip(others().skip(1)).any(|(a, b)| a.0 != b.0);
        is_end && is_long && others().all(|other| other.1 != best.mean())
    };
    best.candidate.values.iter().enumerate().filter(is_rising).map(|(_, value)| &*value.0).collect()
}

pub fn warn_of_unseen_classes(folds: &Folds, targets: &Targets) {
    let Targets::Labels(labels) = targets else { return };
    let unseen = |fold| {
        let mut is_seen = vec![false; labels.classes().len()];
        folds
            .split(fold)
            .0
            .into_iter()
            .for_each(|row| is_seen[labels.indices()[row] as usize] = true);
        is_seen.into_iter().position(|is_seen| !is_seen)
    };
    if let Some(class) = (0..folds.count()).find_map(unseen) {
        let class = &labels.classes()[class];
        note(format_args!(
            "warning: one fold holds out all of class {class}, and so cannot predict it"
        ));
    }
}

pub fn warn_of_failures(results: &Results) {
    let fault = |point: &Scored| match (point.error(), point.status()) {
        (Some(error), _) => Some(("failed", error.to_owned())),
        (None, Status::Converged) => None,
        (None, status) => Some(("fell short of the tolerance", status.to_string())),
    };
    let mut faults = BTreeMap::new();
    for (point, (kind, cause)) in results.points.iter().filter_map(|p| Some((p, fault(p)?))) {
        faults.entry(kind).or_insert((0, point, cause)).0 += 1;
    }
    for (kind, (number, first, cause)) in faults {
        let (all, place) = (count(results.points.len(), "point"), place(results, &first.candidate));
        note(format_args!("warning: {number} of {all} {kind}, such as [{place}]: {cause}"));
    }
}

/// The first axis that varies goes across. Up goes the second or, with several formulas, the kernel.
pub fn heat_map(results: &Results) -> HeatMap {
    let value = |point: &Scored, name: &str| {
        let found = point.candidate.values.iter().find(|(own, _)| own == name);
        found.map_or(String::new(), |(_, value)| short(*value))
    };
    let first = &results.points[0];
    let names = first.candidate.values.iter().map(|(name, _)| name.as_str());
    let mut varied =
        names.filter(|name| results.points.iter().any(|p| value(p, name) != value(first, name)));
    let by_kernel = has_several_formulas(results);
    let across = varied.next().unwrap_or_default();
    let up = if by_kernel { "kernel" } else { varied.next().unwrap_or_default() };

    let map = HeatMap::new(&results.metric.to_string(), [across, up]);
    let mut map = if results.metric.is_loss() { map.lower_is_better() } else { map };
    for point in &results.points {
        let kernel = point.candidate.kernel.as_ref().filter(|_| by_kernel);
        map.add(
            [value(point, across), kernel.map_or(value(point, up), ToString::to_string)],
            point.mean(),
        );
    }
    map
}

pub fn json(results: &Results, seconds: f64) -> Value {
    json!({
        "metric": results.metric.to_string().to_lowercase().replace(' ', "-").replace('²', "2"),
        "folds": results.points[0].folds.len(),
        "seconds": seconds,
        "best": results.best(),
        "points": results.points.iter().map(point_json).collect::<Value>(),
    })
}

fn point_json(point: &Scored) -> Value {
    let Candidate { formulation, kernel, values, .. } = &point.candidate;
    json!({
        "values": values.iter().cloned().collect::<Value>(),
        "kernel": kernel.as_ref().map_or("precomputed".into(), ToString::to_string),
        "c": formulation.c(),
        "nu": formulation.nu(),
        "epsilon": epsilon(*formulation),
        "mean": point.mean(),
        "deviation": point.deviation(),
        "scores": point.folds.iter().map(|fold| fold.score.clone().ok()).collect::<Value>(),
        "status": point.error().map_or(status_json(point.status()), |_| "failed".into()),
        "error": point.error(),
        "seconds": point.seconds(),
    })
}
