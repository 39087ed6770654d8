//! `ksvm train`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use clap::{ArgGroup, Args};
use serde_json::{Value, json};
use svm_data::{Batch, Batches, Dataset, Expected, Source, Summary};
use svm_model::{Model, Status};

use crate::input::locate;
use crate::options::{DataOptions, Global, KernelOptions, ProblemOptions, SolverOptions, values};
use crate::output::{Output, summarise};
use crate::report::{self, Evaluation, Sheet};
use crate::training::Training;

const EXAMPLES: &str = "\
Examples:
  ksvm train penguins.csv --label species --cv 5 -o penguins.ksvm
  ksvm train houses.csv --label price --task regress --test new.csv -o houses.ksvm
  ksvm train a9a.xz --kernel '0.7*rbf + 0.3*linear' -c 8 -o a9a.ksvm
  ksvm train readings.csv --task outliers --nu 0.01 -o normal.ksvm";

/// Fit a model, and say how good it is
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(group = ArgGroup::new("result").required(true).multiple(true))]
pub struct Train {
    /// Save the model here
    #[arg(short, long, value_name = "MODEL", group = "result")]
    output: Option<PathBuf>,
    /// Judge the model on this file
    #[arg(long, value_name = "FILE", group = "result")]
    test: Option<PathBuf>,
    /// Judge the options by cross-validation on this many folds
    #[arg(long, value_name = "FOLDS", group = "result", value_parser = values::folds)]
    cv: Option<usize>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    kernel: KernelOptions,
    #[command(flatten)]
    solver: SolverOptions,
    #[command(flatten)]
    data: DataOptions,
}

/// All that the summary tells.
struct Results {
    model: Model,
    seconds: f64,
    cross_validation: Option<(usize, Status, Evaluation)>,
    test: Option<(Summary, Evaluation)>,
}

impl Train {
    pub fn run(&self, global: &Global) -> Result<()> {
        // Whatever can be refused is refused before the fit, which may be long.
        self.problem.formulation()?;
        self.kernel.formula()?;
        let inputs: Vec<&Path> =
            [&*self.data.path].into_iter().chain(self.test.as_deref()).collect();
        let [output] = Output::distinct([&self.output], &inputs)?;
        let data = self.data.read(self.problem.is_unlabelled())?;

        let results = self.fit_and_judge(&data, global)?;
        if let Some(output) = &output {
            output.save(results.model.to_bytes()?)?;
        }
        summarise(global, &[output], || results.json(&data), || self.describe(&results, &data))
    }

    fn fit_and_judge(&self, data: &Dataset, global: &Global) -> Result<Results> {
        let targets = self.problem.targets(data)?;
        let svm = self.problem.svm(data, &targets, self.kernel.scale())?;
        let svm = self.solver.apply(self.kernel.apply(svm, data)?);
        let training =
            Training { data, targets, svm, tolerance: self.solver.tol, quiet: global.quiet };
        let test = self.test.as_deref().map(|path| self.read_test(path, data)).transpose()?;

        let start = Instant::now();
        let model = training.fit()?;
        let seconds = start.elapsed().as_secs_f64();

        let cross_validate = |folds: usize| -> Result<_> {
            let (predictions, status) = training.cross_predict(folds, self.solver.seed)?;
            let mut evaluation = Evaluation::new(model.task(), model.classes());
            evaluation.add_dataset(data, &predictions);
            Ok((folds.min(data.points.len()), status, evaluation))
        };
        let judge = |(summary, batches): (Summary, Vec<Batch>)| -> Result<_> {
            let mut evaluation = Evaluation::new(model.task(), model.classes());
            for batch in batches {
                let predictions = model.predict(&batch.points);
                let predictions =
                    predictions.map_err(|e| locate(e, &summary.file, &batch.lines))?;
                evaluation.add_batch(&batch, &predictions);
            }
            Ok((summary, evaluation))
        };
        let test = test.map(judge).transpose()?;
        let cross_validation = self.cv.map(cross_validate).transpose()?;
        Ok(Results { model, seconds, cross_validation, test })
    }

    fn read_test(&self, path: &Path, data: &Dataset) -> Result<(Summary, Vec<Batch>)> {
        let expected = data.schema.as_ref().map_or(Expected::Indices, Expected::Schema);
        let mut stream = Batches::new(Source::open(path)?, expected, &self.data.syntax.get())?;
        let batches: Vec<Batch> = stream.by_ref().collect::<Result<_, _>>()?;
        let labelled = batches.iter().flat_map(|batch| &batch.labels).any(Option::is_some);
        anyhow::ensure!(
            labelled || self.problem.is_unlabelled(),
            "{}: no row has a label to test against",
            stream.summary().file
        );
        Ok((stream.summary().clone(), batches))
    }

    fn describe(&self, results: &Results, data: &Dataset) -> Sheet {
        let mut sheet = Sheet::default();
        report::describe_data(&mut sheet, data);
        report::model::describe(&mut sheet, &results.model, Some(self.kernel.scale()));
        sheet.add("time", format!("{:.3} s", results.seconds));
        if let Some(path) = &self.output {
            sheet.add("saved", path.display());
        }
        if let Some((folds, _, evaluation)) = &results.cross_validation {
            sheet.add("held out", format!("each row once, in {folds} folds"));
            evaluation.describe(&mut sheet);
        }
        if let Some((summary, evaluation)) = &results.test {
            sheet.add("test", &summary.file);
            summary.notes().into_iter().for_each(|note| sheet.add("", note));
            evaluation.describe(&mut sheet);
        }
        sheet
    }
}

impl Results {
    fn json(&self, data: &Dataset) -> Value {
        let model = report::model::json(&self.model);
        let mut json = json!({ "data": data.summary, "model": model, "seconds": self.seconds });
        if let Some((folds, status, evaluation)) = &self.cross_validation {
            json["cross_validation"] = evaluation.json();
            json["cross_validation"]["folds"] = json!(folds);
            json["cross_validation"]["status"] = report::status_json(*status);
        }
        if let Some((summary, evaluation)) = &self.test {
            json["test"] = evaluation.json();
            json["test"]["data"] = json!(summary);
        }
        json
    }
}
