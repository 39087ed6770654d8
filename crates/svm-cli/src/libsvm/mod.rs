//! LIBSVM's three commands: their flags, their files and the lines that scripts parse.

mod flags;
mod predict;
mod ranges;
mod scale;
mod train;
mod train_log;

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use gpoint::GPoint;
use svm_data::{Dataset, Format, Labels, Options, Source, Syntax};
use svm_tune::metrics::Residuals;

use crate::output::print;
use flags::Flags;
pub use ranges::Ranges;

pub struct Tool {
    usage: &'static str,
    run: fn(Flags) -> Result<()>,
}

impl Tool {
    pub fn named(name: &OsStr) -> Option<Self> {
        match name.to_str()? {
            "svm-train" => Some(Self { usage: train::USAGE, run: train::run }),
            "svm-predict" => Some(Self { usage: predict::USAGE, run: predict::run }),
            "svm-scale" => Some(Self { usage: scale::USAGE, run: scale::run }),
            _ => None,
        }
    }

    pub fn run(&self, arguments: &[OsString]) -> Result<ExitCode> {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == "--help") {
            print(self.usage)?;
            return Ok(u8::from(arguments.is_empty()).into());
        }
        (self.run)(Flags::new(arguments)).map(|()| ExitCode::SUCCESS)
    }
}

fn syntax() -> Syntax {
    Syntax { format: Some(Format::Libsvm), ..Syntax::default() }
}

/// The rows of a file of LIBSVM text, and their labels.
fn read(path: &Path) -> Result<(Dataset, Vec<f64>)> {
    let data =
        svm_data::read(Source::open(path)?, &Options { syntax: syntax(), ..Options::default() })?;
    let Some(Labels::Numbers(labels)) = data.labels.clone() else {
        unreachable!("LIBSVM text is labelled by numbers")
    };
    let (file, unlabelled) = (&data.summary.file, data.summary.unlabelled_rows);
    ensure!(unlabelled == 0, "{file}: every row must start with a label, but {unlabelled} do not");
    Ok((data, labels))
}

/// The two lines on a regression's errors, each between `prefix` and `suffix`.
fn regression_lines(residuals: &Residuals, prefix: &str, suffix: &str) -> String {
    let error = GPoint(residuals.mean_squared_error());
    let correlation = GPoint(residuals.squared_correlation());
    format!(
        "{prefix}Mean squared error = {error}{suffix}\n\
         {prefix}Squared correlation coefficient = {correlation}{suffix}"
    )
}

/// `svm-train` leaves a `gap` before the scale, and `svm-predict` none.
fn laplace_lines(scale: f64, gap: &str) -> String {
    format!(
        "Prob. model for test data: target value = predicted value + z,\n\
         z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma={gap}{}",
        GPoint(scale)
    )
}
