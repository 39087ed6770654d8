//! What a model is, and how its fit ended.

use serde_json::{Value, json};
use svm_model::schema::{Column, Kind};
use svm_model::{Formulation, Model, Report, Scale, Task};

use super::{Sheet, label_json, status_json};
use crate::text::{count, short, some_of};

/// `requested` is the scaling that training was asked for, if that is known.
pub fn describe(sheet: &mut Sheet, model: &Model, requested: Option<Scale>) {
    let report = model.report();
    let probabilities = if model.calibration().is_some() { ", with probabilities" } else { "" };
    sheet.add("model", format!("{}{probabilities}", problem(model)));
    if model.task() == Task::Classify {
        let classes = model.classes();
        sheet.add("classes", format!("{}: {}", classes.len(), some_of(classes.iter())));
    }
    if let Some(report) = report.filter(|r| r.class_weights.iter().any(|&weight| weight != 1.0)) {
        sheet.add("weights", some_of(report.class_weights.iter().map(|&weight| short(weight))));
    }
    sheet.add("kernel", without_long_lists(formula(model)));
    if model.kernel().is_some_and(|kernel| !kernel.is_proven_psd()) {
        sheet.add("", "not proven positive semidefinite: the fit may be only a stationary point");
    }
    sheet.add("scaling", scaling(model, requested));
    if let Some(report) = report.filter(|report| report.target_scale != 1.0) {
        sheet.add(
            "",
            format!("the target by its standard deviation, {}", short(report.target_scale)),
        );
    }
    sheet.add("support", count(model.expansion().support().len(), "vector"));
    if let Some(report) = report {
        sheet.add("fit", format!("{} after {} iterations", report.status(), report.iterations()));
        let (objective, gap) = (short(report.objective()), report.duality_gap());
        let violation = report.violation();
        sheet.add(
            "",
            format!("objective {objective}, duality gap {gap:.1e}, violation {violation:.1e}"),
        );
    }
}

/// Adds the columns that the model reads from a table.
pub fn describe_columns(sheet: &mut Sheet, model: &Model) {
    for (at, Column { name, kind }) in model.schema().iter().flat_map(|s| s.columns()).enumerate() {
        let part = match kind {
            Kind::Number { fill } => format!("a number, {} if missing", short(*fill)),
            Kind::Category { categories, fill } => {
                format!(
                    "one of {}; {} if missing",
                    some_of(categories.iter()),
                    categories[*fill as usize]
                )
            }
            Kind::Label { .. } => "the label".into(),
            Kind::Ignored => "not used".into(),
        };
        sheet.add(if at == 0 { "columns" } else { "" }, format!("{name}: {part}"));
    }
}

/// The formulation, with its parameters if the model records them.
pub fn problem(model: &Model) -> String {
    let parameters = model.report().map(|report| parameters(report.formulation));
    format!("{}{}", model.kind(), parameters.unwrap_or_default())
}

fn parameters(formulation: Formulation) -> String {
    let values =
        [("C", formulation.c()), ("nu", formulation.nu()), ("epsilon", epsilon(formulation))];
    let words = values.into_iter().filter_map(|(name, value)| match value? {
        f64::INFINITY => Some(", hard margin".into()),
        value => Some(format!(", {name} = {}", short(value))),
    });
    words.collect()
}

pub fn epsilon(formulation: Formulation) -> Option<f64> {
    if let Formulation::EpsilonSvr { epsilon, .. } = formulation { Some(epsilon) } else { None }
}

pub fn formula(model: &Model) -> String {
    model.kernel().map_or("precomputed".into(), ToString::to_string)
}

/// A learned factor lists hundreds of centres, which would fill the screen.
fn without_long_lists(formula: String) -> String {
    match formula.split_once("centres=[") {
        Some((start, lists)) if lists.len() > 1000 => {
            format!("{start}centres=[… in full with --json")
        }
        _ => formula,
    }
}

fn scaling(model: &Model, requested: Option<Scale>) -> String {
    let Some(scaling) = model.scaling() else {
        let needless = requested == Some(Scale::Auto) && model.kernel().is_some();
        return if needless { "none, as the data lie within [-1, 1]" } else { "none" }.into();
    };
    let (shifted, divided) = match scaling.method() {
        Scale::Standard => ("by mean and standard deviation", "by standard deviation"),
        Scale::Range => ("to [0, 1] by range", "by range, keeping zeros"),
        Scale::Auto | Scale::None => ("to [0, 1] by range", "by largest magnitude"),
    };
    let groups = [(scaling.shifted().len(), shifted), (scaling.divided().len(), divided)];
    let used = groups.into_iter().filter(|group| group.0 > 0);
    let words: Vec<_> =
        used.map(|(size, how)| format!("{} {how}", count(size, "feature"))).collect();
    if words.is_empty() { "every feature is constant".into() } else { words.join(", ") }
}

pub fn json(model: &Model) -> Value {
    let scaling = |scaling: &svm_model::Scaling| {
        let method = format!("{:?}", scaling.method()).to_lowercase();
        let (shifted, divided) = (scaling.shifted().len(), scaling.divided().len());
        json!({ "method": method, "shifted": shifted, "divided": divided })
    };
    json!({
        "formulation": model.kind().to_string(),
        "classes": model.classes().iter().map(label_json).collect::<Value>(),
        "kernel": formula(model),
        "proven_psd": model.kernel().is_some_and(|kernel| kernel.is_proven_psd()),
        "scaling": model.scaling().map(scaling),
        "features": model.schema().map(|schema| schema.feature_names()),
        "support_vectors": model.expansion().support().len(),
        "probabilities": model.calibration().is_some(),
        "fit": model.report().map(fit_json),
    })
}

fn fit_json(report: &Report) -> Value {
    let formulation = report.formulation;
    json!({
        "c": formulation.c(),
        "hard_margin": formulation.c() == Some(f64::INFINITY),
        "nu": formulation.nu(),
        "epsilon": epsilon(formulation),
        "class_weights": report.class_weights,
        "target_scale": report.target_scale,
        "rows": report.rows,
        "tolerance": report.tolerance,
        "status": status_json(report.status()),
        "iterations": report.iterations(),
        "objective": report.objective(),
        "duality_gap": report.duality_gap(),
        "violation": report.violation(),
    })
}
