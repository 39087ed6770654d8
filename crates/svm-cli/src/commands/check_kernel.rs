//! `ksvm check-kernel`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, value_parser};
use serde_json::{Value, json};
use svm_data::Dataset;
use svm_kernels::{Kernel, MercerCheck, MercerReport, Witness};
use svm_model::Svm;

use crate::input::locate;
use crate::options::{DataOptions, Global, KernelOptions, values};
use crate::output::{Output, summarise};
use crate::picture;
use crate::report::{Sheet, describe_data};
use crate::text::{count, short};

const EXAMPLES: &str = "\
Examples:
  ksvm check-kernel heart_scale --kernel 'sigmoid(gamma=1, coef0=-1)' --plot spectrum.svg
  ksvm check-kernel similarities.csv --kernel precomputed --json";

/// Look for proof that a kernel is not positive semidefinite on the data; exit 1 if there is one
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CheckKernel {
    /// Check a sample of this many rows; time grows with its cube
    #[arg(long, value_name = "N", default_value_t = 500)]
    #[arg(value_parser = value_parser!(u16).range(1..=5000))]
    rows: u16,
    /// Chooses the sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Draw the eigenvalues in this SVG file; - is standard output
    #[arg(long, value_name = "FILE", value_parser = values::picture())]
    plot: Option<PathBuf>,
    #[command(flatten)]
    kernel: KernelOptions,
    #[command(flatten)]
    data: DataOptions,
}

struct Finding {
    /// `None` for a precomputed kernel.
    kernel: Option<Kernel>,
    report: MercerReport,
}

impl CheckKernel {
    pub fn run(&self, global: &Global) -> Result<ExitCode> {
        self.kernel.formula()?;
        let [plot] = Output::distinct([&self.plot], &[&self.data.path])?;
        let data = self.data.read(false)?;
        let finding = self.check(&data)?;
        if let Some(plot) = &plot {
            plot.save(finding.draw())?;
        }
        summarise(global, &[plot], || finding.json(&data), || finding.describe(&data))?;
        Ok(u8::from(finding.report.witness.is_some()).into())
    }

    /// Checks the matrix that `train` would see, so after scaling.
    fn check(&self, data: &Dataset) -> Result<Finding> {
        let check = MercerCheck { max_rows: self.rows.into(), seed: self.seed };
        let located = |error| locate(error, &data.summary.file, &data.lines);
        let svm = self.kernel.apply(Svm::one_class(0.5).weights(data.weights.as_deref()), data)?;
        let prepared = svm.prepare(&data.points, ()).map_err(located)?;
        let report = match prepared.kernel().zip(prepared.points()) {
            Some((kernel, points)) => check.run(kernel, points),
            None => {
                let (values, rows) = (data.kernel_matrix()?.values, data.points.len());
                check.run_entries(rows, |i, j| values[i * rows + j])
            }
        };
        let report = report.map_err(|error| located(error.into()))?;
        Ok(Finding { kernel: prepared.kernel().cloned(), report })
    }
}

impl Finding {
    fn formula(&self) -> String {
        self.kernel.as_ref().map_or("precomputed".into(), Kernel::to_string)
    }

    fn is_proven(&self) -> bool {
        self.kernel.as_ref().is_some_and(Kernel::is_proven_psd)
    }

    fn verdict(&self) -> &'static str {
        match (&self.report.witness, self.is_proven()) {
            (Some(_), _) => "not positive semidefinite",
            (None, true) => "proven positive semidefinite, on any data",
            (None, false) => "positive semidefinite on these rows; unknown on others",
        }
    }

    fn draw(&self) -> String {
        let MercerReport { spectrum, tolerance, .. } = &self.report;
        let title = format!("Spectrum on {}", count(spectrum.len(), "row"));
        let mut figure = picture::spectrum(&title, spectrum, *tolerance);
        figure.note(format!("Kernel: {}", self.formula()));
        figure.note(format!("Verdict: {}", self.verdict()));
        figure.finish()
    }

    fn describe(&self, data: &Dataset) -> Sheet {
        let (mut sheet, report) = (Sheet::default(), &self.report);
        describe_data(&mut sheet, data);
        sheet.add("kernel", self.formula());
        let [low, high] = [0, report.spectrum.len() - 1].map(|at| short(report.spectrum[at]));
        sheet.add("spectrum", format!("{low} to {high}, on {}", count(report.rows.len(), "row")));
        sheet.add("verdict", self.verdict());
        if let Some(witness) = &report.witness {
            sheet.add("witness", format!("vᵀKv = {}, where v is 0 but for", short(witness.value)));
            for (&row, entry) in witness.rows.iter().zip(&witness.vector) {
                sheet.add("", format!("line {}: {entry:?}", data.lines[row]));
            }
        }
        sheet
    }

    fn json(&self, data: &Dataset) -> Value {
        let witness = |Witness { rows, vector, value }: &Witness| {
            let lines: Vec<u64> = rows.iter().map(|&row| data.lines[row]).collect();
            json!({ "lines": lines, "vector": vector, "value": value })
        };
        json!({
            "data": data.summary,
            "kernel": self.formula(),
            "proven_psd": self.is_proven(),
            "rows": self.report.rows.len(),
            "smallest_eigenvalue": self.report.smallest_eigenvalue(),
            "tolerance": self.report.tolerance,
            "witness": self.report.witness.as_ref().map(witness),
        })
    }
}
