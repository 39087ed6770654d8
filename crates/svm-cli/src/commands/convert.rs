//! `ksvm convert`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use svm_model::Model;

use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  ksvm convert heart_scale.model heart.ksvm
  ksvm convert heart.ksvm heart_scale.model --to libsvm

LIBSVM's format holds only its own five kernels and whole numbers as classes, and neither scaling
nor a table's columns: train on LIBSVM text with --scale none.";

/// Turn a LIBSVM model into a ksvm model, or back
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    /// A model of ksvm or of LIBSVM
    model: PathBuf,
    /// Where to write it
    output: PathBuf,
    /// The format to write [default: the other one]
    #[arg(long, value_enum, value_name = "FORMAT")]
    to: Option<Format>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Ksvm,
    Libsvm,
}

impl Convert {
    pub fn run(&self) -> Result<()> {
        let output = Output::new(Some(&self.output), &[&self.model])?;
        output.save(self.convert().with_context(|| self.model.display().to_string())?)
    }

    fn convert(&self) -> Result<Vec<u8>> {
        let bytes = fs::read(&self.model)?;
        let model = Model::from_bytes(&bytes)?;
        // LIBSVM's format is text, and ours never is.
        let other = if str::from_utf8(&bytes).is_ok() { Format::Ksvm } else { Format::Libsvm };
        Ok(match self.to.unwrap_or(other) {
            Format::Ksvm => model.to_bytes()?,
            Format::Libsvm => model.to_libsvm()?.into_bytes(),
        })
    }
}
