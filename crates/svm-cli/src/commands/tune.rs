//! `ksvm tune`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use svm_data::Dataset;
use svm_model::{Folds, Kernel, Model, Svm, Targets};
use svm_tune::{Grid, Results, Search};

use crate::input::locate;
use crate::options::{
    DataOptions, Global, KernelOptions, ProblemOptions, SearchOptions, SolverOptions, values,
    with_named_columns,
};
use crate::output::{Output, summarise};
use crate::progress::SearchBar;
use crate::report::{self, Sheet};
use crate::training::warn_unless_converged;

const EXAMPLES: &str = "\
Examples:
  ksvm tune penguins.csv --label species -o penguins.ksvm
  ksvm tune a9a.xz --grid C=2^-5:2^15:11 --grid gamma=2^-15:2^3:10 --resume a9a.search
  ksvm tune visits.csv --group patient --metric auc -k rbf -k laplacian -k linear
  ksvm tune cars.csv --learn weights -k 'columns(rbf, power, mass) + columns(linear, year)'";

/// Find the best kernel and C by cross-validation, and fit that model
#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("time_limit", |option| option.help("Stop each fit of a fold after this time; the search goes on")))]
#[command(mut_arg("task", |option| option.help("What to learn [default: regress if the labels look continuous, else classify]")))]
#[command(mut_arg("c", |option| option.help("Keep C, the price of an error, at this value")))]
pub struct Tune {
    /// Fit the best point on all rows, and save the model here
    #[arg(short, long, value_name = "MODEL")]
    output: Option<PathBuf>,
    /// Keep each score in this file as it is found, and go on from those already there
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Draw the scores here, as an SVG heat map
    #[arg(long, value_name = "FILE", value_parser = values::picture())]
    plot: Option<PathBuf>,
    #[command(flatten)]
    search: SearchOptions,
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
struct Tuned {
    results: Results,
    seconds: f64,
    model: Model,
}

impl Tune {
    pub fn run(&self, global: &Global) -> Result<()> {
        // Whatever can be refused is refused before the search, which may be long.
        let mut problem = self.problem.clone();
        ensure!(!problem.is_unlabelled(), "outliers have no labels to score a search by");
        self.search.grid.iter().try_for_each(|axis| problem.vary(&axis.name, axis.values[0]))?;
        self.search.learning()?;
        let formulas = self.kernel.formulas(self.search.default_formula())?;
        let [output, plot, record] =
            Output::distinct([&self.output, &self.plot, &self.resume], &[&self.data.path])?;
        ensure!(!matches!(record, Some(Output::Standard)), "--resume needs a file");
        let data = self.data.read_grouped(false, self.search.column())?;
        problem.infer_task(&data);

        let tuned = self.tune(&problem, &data, &formulas, global)?;
        if let Some(output) = &output {
            output.save(tuned.model.to_bytes()?)?;
        }
        if let Some(plot) = &plot {
            plot.save(report::search::heat_map(&tuned.results).draw())?;
        }
        report::search::warn_of_failures(&tuned.results);
        warn_unless_converged("the last fit", tuned.model.report().map(|report| report.status()));
        let json = || {
            let search = report::search::json(&tuned.results, tuned.seconds);
            json!({ "data": data.summary, "search": search, "model": report::model::json(&tuned.model) })
        };
        summarise(global, &[output, plot], json, || self.describe(&tuned, &data))
    }

    fn tune(
        &self,
        problem: &ProblemOptions,
        data: &Dataset,
        formulas: &[Kernel],
        global: &Global,
    ) -> Result<Tuned> {
        let located = |error| locate(error, &data.summary.file, &data.lines);
        let targets = problem.targets(data)?;
        let metric = self.search.metric(&targets);
        let folds: Folds = self.search.folds(data, &targets, self.solver.seed).map_err(located)?;
        report::search::warn_of_unseen_classes(&folds, &targets);
        let svm = self.svm(problem, data, &targets, formulas)?;
        let bar = SearchBar::new(global.quiet);
        let search = Search::new(svm, &data.points, targets, folds).map_err(located)?;
        let search = search.learning(self.search.learning()?).observer(&bar);
        let candidates = self.grid(problem, data, formulas)?.completed(&search)?.candidates()?;

        let start = Instant::now();
        let results = match &self.resume {
            Some(record) => search.resume(&candidates, metric, record)?,
            None => search.run(&candidates, metric)?,
        };
        let seconds = start.elapsed().as_secs_f64();
        let cause = || results.points[0].error().unwrap_or_default();
        let best = results.best().with_context(|| format!("every point failed: {}", cause()))?;
        bar.refitting();
        let mut model = search.refit(&candidates[best]).map_err(located)?;
        model.set_schema(data.schema.clone());
        Ok(Tuned { results, seconds, model })
    }

    fn svm<'a>(
        &self,
        problem: &ProblemOptions,
        data: &'a Dataset,
        targets: &Targets,
        formulas: &[Kernel],
    ) -> Result<Svm<'a>> {
        // The one scaling must suit every formula, as it does if it suits their product.
        let all = Kernel::product(formulas.iter().cloned()).ok();
        let svm = problem.svm(data, targets, self.kernel.scale())?;
        Ok(self.solver.apply(self.kernel.apply_formula(svm, data, all)?))
    }

    fn grid(&self, problem: &ProblemOptions, data: &Dataset, formulas: &[Kernel]) -> Result<Grid> {
        let mut grid = Grid::new(problem.formulation()?);
        if let Some(c) = self.problem.cost() {
            grid = grid.axis("C", [c]);
        }
        for axis in &self.search.grid {
            let is_problems = ["C", "nu", "epsilon"].contains(&&*axis.name);
            ensure!(
                is_problems || !formulas.is_empty(),
                "a precomputed kernel has no {}",
                axis.name
            );
            grid = grid.axis(&axis.name, axis.values.iter().copied());
        }
        let named = formulas.iter().map(|formula| with_named_columns(formula, data));
        Ok(if formulas.is_empty() {
            grid
        } else {
            grid.formulas(named.collect::<Result<Vec<_>>>()?)
        })
    }

    fn describe(&self, tuned: &Tuned, data: &Dataset) -> Sheet {
        let mut sheet = Sheet::default();
        report::describe_data(&mut sheet, data);
        report::search::describe(&mut sheet, &tuned.results, tuned.seconds);
        report::model::describe(&mut sheet, &tuned.model, Some(self.kernel.scale()));
        if let Some(path) = self.output.as_deref().map(Path::display) {
            sheet.add("saved", path);
        }
        sheet
    }
}
