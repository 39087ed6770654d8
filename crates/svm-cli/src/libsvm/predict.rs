//! `svm-predict`.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use gpoint::GPoint;
use svm_model::{Calibration, Model, Predictions, Task};

use super::{Flags, laplace_lines, regression_lines, syntax};
use crate::answers::{Answers, Wanted};
use crate::input::{load_model, queries};
use crate::output::{Output, print};
use crate::prediction::stream;
use crate::report::Evaluation;
use crate::text::csv_field;

pub const USAGE: &str = "\
Usage: svm-predict [options] test_file model_file output_file
options:
-b 0|1  also write each class's probability (default 0)
-q      print nothing";

pub fn run(mut flags: Flags) -> Result<()> {
    let (mut wanted, mut quiet) = (Wanted::default(), false);
    while let Some(flag) = flags.next_flag() {
        match &*flag {
            "-b" => wanted.probabilities = flags.switch()?,
            "-q" => quiet = true,
            _ => return flags.unknown(),
        }
    }
    let ([data, model_path, output], _) = flags.files(0, "test_file model_file output_file")?;
    let output = Output::new(Some(&output), &[&data, &model_path])?;
    let model = load_model(&model_path)?;
    ensure!(
        !wanted.probabilities || model.calibration().is_some(),
        "{} does not support probability estimates; train it with -b 1",
        model_path.display()
    );

    let mut batches = queries(&model, &data, &syntax())?;
    let labels: Vec<_> =
        model.classes().iter().map(|label| csv_field(&label.to_string())).collect();
    let evaluation = output.write(|out| {
        match model.task() {
            Task::Classify if wanted.probabilities => writeln!(out, "labels {}", labels.join(" "))?,
            Task::Outliers if wanted.probabilities => writeln!(out, "label normal outlier")?,
            _ => {}
        }
        stream(&model, &mut batches, wanted, |answers| Ok(write_rows(out, answers, &labels)?))
    })?;
    if quiet { Ok(()) } else { report(&model, wanted, &evaluation) }
}

fn write_rows(out: &mut dyn Write, answers: &Answers, labels: &[String]) -> io::Result<()> {
    for row in 0..answers.rows {
        match &answers.predictions {
            Predictions::Classes(classes) => {
                out.write_all(labels[classes[row] as usize].as_bytes())?
            }
            Predictions::Values(values) => write!(out, "{:.17}", GPoint(values[row]))?,
        }
        answers.probabilities(row).iter().try_for_each(|&p| write!(out, " {}", GPoint(p)))?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn report(model: &Model, wanted: Wanted, evaluation: &Evaluation) -> Result<()> {
    match model.calibration() {
        Some(_) if !wanted.probabilities => {
            print("Model supports probability estimates, but disabled in prediction.")?;
        }
        Some(Calibration::Laplace(scale)) => print(laplace_lines(*scale, ""))?,
        _ => {}
    }
    let Evaluation { confusion, residuals, .. } = evaluation;
    if residuals.total() > 0.0 {
        print(regression_lines(residuals, "", " (regression)"))?;
    }
    if confusion.total() > 0.0 {
        let (correct, total) = (confusion.correct(), confusion.total());
        let percent = GPoint(100.0 * confusion.accuracy());
        print(format_args!("Accuracy = {percent}% ({correct}/{total}) (classification)"))?;
    }
    Ok(())
}
