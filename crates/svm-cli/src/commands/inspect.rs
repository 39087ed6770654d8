//! `ksvm inspect`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::input::load_model;
use crate::options::Global;
use crate::output::print;
use crate::report::{Sheet, model};
use crate::text::safe_json;

const EXAMPLES: &str = "\
Examples:
  ksvm inspect penguins.ksvm
  ksvm inspect heart_scale.model --json";

/// Show what a model is, how its fit ended and which columns it reads
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Inspect {
    /// A model of ksvm or of LIBSVM
    model: PathBuf,
}

impl Inspect {
    pub fn run(&self, global: &Global) -> Result<()> {
        let model = load_model(&self.model)?;
        if global.json {
            return print(safe_json(format_args!("{:#}", model::json(&model))));
        }
        let mut sheet = Sheet::default();
        model::describe(&mut sheet, &model, None);
        model::describe_columns(&mut sheet, &model);
        print(sheet)
    }
}
