//! `ksvm predict`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;

use crate::answers::Wanted;
use crate::input::{load_model, queries};
use crate::options::{Global, SyntaxOptions};
use crate::output::{Output, note};
use crate::prediction::stream;
use crate::report::{Rows, Sheet};
use crate::text::safe_json;

const EXAMPLES: &str = "\
Examples:
  ksvm predict penguins.ksvm new.csv
  ksvm predict penguins.ksvm new.csv --probabilities -o predictions.csv
  zcat test.gz | ksvm predict heart_scale.model - --scores --json";

/// Predict one line for each row; if the rows have labels, report metrics on standard error
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Predict {
    /// A model of ksvm or of LIBSVM
    model: PathBuf,
    /// The rows, which need no label; - is standard input
    data: PathBuf,
    /// Write the predictions here instead of to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add a header and the columns score_CLASS
    #[arg(long)]
    scores: bool,
    /// Add a header and the columns probability_CLASS, and predict the most probable class
    #[arg(long, alias = "probability")]
    probabilities: bool,
    #[command(flatten)]
    syntax: SyntaxOptions,
}

impl Predict {
    pub fn run(&self, global: &Global) -> Result<()> {
        let output = Output::new(self.output.as_deref(), &[&self.model, &self.data])?;
        let model = load_model(&self.model)?;
        ensure!(
            !self.probabilities || model.calibration().is_some(),
            "{} has no probabilities; train it with --probability",
            self.model.display()
        );
        let wanted = Wanted { scores: self.scores, probabilities: self.probabilities };
        let mut batches = queries(&model, &self.data, &self.syntax.get())?;
        let mut rows = Rows::new(&model, wanted, global.json);
        let evaluation = output.write(|out| {
            stream(&model, &mut batches, wanted, |answers| {
                rows.write(out, answers)?;
                Ok(out.flush()?)
            })
        })?;

        if global.quiet {
            return Ok(());
        }
        if global.json {
            let mut json = evaluation.json();
            json["data"] = json!(batches.summary());
            note(safe_json(json));
        } else {
            let mut sheet = Sheet::default();
            batches.summary().notes().into_iter().for_each(|note| sheet.add("note", note));
            evaluation.describe(&mut sheet);
            note(sheet);
        }
        Ok(())
    }
}
