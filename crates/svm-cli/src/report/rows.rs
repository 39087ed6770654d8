//! Predictions as CSV or as JSON lines: one line for each row.

use std::io::{self, Write};

use serde_json::json;
use svm_model::{Calibration, Label, Model, Predictions};

use super::label_json;
use crate::answers::{Answers, Wanted};
use crate::text::{csv_field, safe_json};

/// The text around the numbers, which is the same for every row.
pub struct Rows {
    header: String,
    start: &'static str,
    labels: Vec<String>,
    /// What stands before each column after the first.
    separators: Vec<String>,
    end: &'static str,
    /// Makes the one score of two classes positive for the greater label: 1, not -1; yes, not no.
    sign: f64,
    laplace_scale: Option<f64>,
}

impl Rows {
    pub fn new(model: &Model, wanted: Wanted, json: bool) -> Self {
        let classes = model.classes();
        let (scored, sign) = match classes {
            [first, second] if first > second => (&classes[..1], 1.0),
            [_, _] => (&classes[1..], -1.0),
            _ => (classes, 1.0),
        };
        let laplace_scale = match model.calibration() {
            Some(Calibration::Laplace(scale)) if wanted.probabilities => Some(*scale),
            _ => None,
        };
        let mut names = Vec::new();
        if wanted.scores {
            names.extend(scored.iter().map(|class| format!("score_{class}")));
        }
        if wanted.probabilities {
            names.extend(classes.iter().map(|class| format!("probability_{class}")));
        }
        names.extend(laplace_scale.map(|_| "laplace_scale".to_owned()));

        let label = |label: &Label| {
            if json { safe_json(label_json(label)) } else { csv_field(&label.to_string()) }
        };
        let separator =
            |name| if json { format!(",{}:", safe_json(json!(name))) } else { ",".into() };
        let (start, end) = if json { ("{\"prediction\":", "}\n") } else { ("", "\n") };
        let mut header = String::new();
        if !json && (wanted.scores || wanted.probabilities) {
            let rest: String = names.iter().map(|name| format!(",{}", csv_field(name))).collect();
            header = format!("prediction{rest}\n");
        }
        let (labels, separators) =
            (classes.iter().map(label).collect(), names.iter().map(separator).collect());
        Self { header, start, labels, separators, end, sign, laplace_scale }
    }

    pub fn write(&mut self, out: &mut dyn Write, answers: &Answers) -> io::Result<()> {
        out.write_all(std::mem::take(&mut self.header).as_bytes())?;
        for row in 0..answers.rows {
            out.write_all(self.start.as_bytes())?;
            match &answers.predictions {
                Predictions::Classes(classes) => {
                    out.write_all(self.labels[classes[row] as usize].as_bytes())?
                }
                Predictions::Values(values) => write!(out, "{:?}", values[row])?,
            }
            let scores = answers.scores(row).iter().map(|score| self.sign * score + 0.0);
            let numbers = scores.chain(answers.probabilities(row).iter().copied());
            for (separator, number) in self.separators.iter().zip(numbers.chain(self.laplace_scale))
            {
                write!(out, "{separator}{number:?}")?;
            }
            out.write_all(self.end.as_bytes())?;
        }
        Ok(())
    }
}
