//! Results in words, and as JSON.

mod confusion;
mod evaluation;
pub mod model;
mod rows;
pub mod search;
mod sheet;

use serde_json::{Value, json};
use svm_data::Dataset;
use svm_model::{Label, Status};

pub use evaluation::Evaluation;
pub use rows::Rows;
pub use sheet::Sheet;

use crate::text::count;

/// What was read, and what reading assumed.
pub fn describe_data(sheet: &mut Sheet, data: &Dataset) {
    let (summary, rows) = (&data.summary, count(data.points.len(), "row"));
    let width = match &data.schema {
        Some(schema) => count(schema.features(), "feature"),
        None => format!("indices up to {}", data.points.columns().saturating_sub(1)),
    };
    let label = summary.label.as_ref().map_or(String::new(), |name| format!(", label {name:?}"));
    sheet.add("data", format!("{}: {rows}, {width}{label}", summary.file));
    summary.notes().into_iter().for_each(|note| sheet.add("", note));
}

pub fn label_json(label: &Label) -> Value {
    match label {
        Label::Integer(number) => json!(number),
        Label::Real(number) => json!(number),
        Label::Text(text) => json!(text),
    }
}

pub fn status_json(status: Status) -> Value {
    json!(match status {
        Status::Converged => "converged",
        Status::IterationLimit => "iteration_limit",
        Status::TimeLimit => "time_limit",
        Status::Stalled => "stalled",
    })
}
