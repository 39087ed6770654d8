//! `ksvm plot`.

mod feature;
mod plane;
mod verdict;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use serde_json::json;
use svm_data::Batches;
use svm_model::{Formulation, Label, Model, Task};
use svm_tune::metrics::Residuals;

use self::plane::Plane;
use crate::input::{load_model, map_batches, queries};
use crate::options::{Global, SyntaxOptions, values};
use crate::output::{Output, note};
use crate::picture::{self, Figure, Grid, Regions, Row};
use crate::report::Sheet;
use crate::report::model::{formula, problem};
use crate::text::{safe_json, short};

const EXAMPLES: &str = "\
Examples:
  ksvm plot penguins.ksvm penguins.csv -o regions.svg
  ksvm plot penguins.ksvm penguins.csv -x flipper_length_mm -y island -o regions.svg
  ksvm plot heart_scale.model heart_scale -x 1 -y 8 -o regions.svg";

/// Draw the regions, margins and support vectors, or a regression's predictions against the truth
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Plot {
    /// A model of ksvm or of LIBSVM
    model: PathBuf,
    /// The rows to show; - is standard input
    data: PathBuf,
    /// The SVG file to write; - is standard output
    #[arg(short, long, value_name = "FILE", value_parser = values::picture())]
    output: PathBuf,
    /// What goes across: a table's column, by name or by number from 1, or a LIBSVM index
    /// [default: the first feature that varies]
    #[arg(short, value_name = "FEATURE")]
    x: Option<String>,
    /// What goes up [default: the next feature that varies]
    #[arg(short, value_name = "FEATURE")]
    y: Option<String>,
    #[command(flatten)]
    syntax: SyntaxOptions,
}

impl Plot {
    pub fn run(&self, global: &Global) -> Result<()> {
        let output = Output::new(Some(&self.output), &[&self.model, &self.data])?;
        let model = load_model(&self.model)?;
        let mut batches = queries(&model, &self.data, &self.syntax.get())?;
        let mut figure = match model.task() {
            Task::Regress => self.fit(&model, &mut batches)?,
            Task::Classify | Task::Outliers => self.regions(&model, &mut batches, global.quiet)?,
        };
        figure.note(format!("Kernel: {}", formula(&model)));
        output.save(figure.finish())?;

        if global.json && !global.quiet {
            note(safe_json(json!({ "data": batches.summary() })));
        } else if !global.quiet {
            let mut sheet = Sheet::default();
            batches.summary().notes().into_iter().for_each(|note| sheet.add("note", note));
            note(sheet);
        }
        Ok(())
    }

    fn fit(&self, model: &Model, batches: &mut Batches) -> Result<Figure> {
        ensure!(
            self.x.is_none() && self.y.is_none(),
            "a regression is drawn as predicted against actual; leave out -x and -y"
        );
        let (mut rows, mut residuals) = (Vec::new(), Residuals::default());
        map_batches(model, batches, |batch| {
            for (label, predicted) in batch.labels.iter().zip(model.scores(&batch.points)?) {
                if let Some(actual) = label.as_ref().and_then(Label::number) {
                    rows.push([actual, predicted]);
                    residuals.add(actual, predicted, 1.0);
                }
            }
            Ok(())
        })
        .collect::<Result<()>>()?;
        let file = &batches.summary().file;
        ensure!(
            !rows.is_empty(),
            "{file}: no row has an actual value to draw its prediction against"
        );

        let tube = model.report().and_then(|report| match report.formulation {
            Formulation::EpsilonSvr { epsilon, .. } => Some(epsilon),
            _ => report.outcomes.first()?.epsilon,
        });
        let target = label_name(model).unwrap_or("value");
        let mut figure = picture::fit(&title(model), target, &rows, tube);
        let error = short(residuals.mean_squared_error().sqrt());
        figure.note(format!("R² = {:.4}, RMSE = {error}", residuals.r2()));
        Ok(figure)
    }

    fn regions(&self, model: &Model, batches: &mut Batches, quiet: bool) -> Result<Figure> {
        let plane = Plane::new(model, [self.x.as_deref(), self.y.as_deref()])?;
        let is_classifier = model.task() == Task::Classify;
        let positions: BTreeMap<_, _> = model.classes().iter().zip(0..).collect();
        let mut rows = Vec::new();
        map_batches(model, batches, |batch| {
            let classes: Vec<Option<usize>> = if is_classifier {
                batch.labels.iter().map(|label| positions.get(label.as_ref()?).copied()).collect()
            } else {
                let predicted = model.class_indices(&batch.points)?;
                predicted.into_iter().map(|class| Some(class as usize)).collect()
            };
            let places = plane.places(&batch.points)?.into_iter().zip(classes);
            rows.extend(places.filter_map(|(at, class)| Some(Row { at: at?, class })));
            Ok(())
        })
        .collect::<Result<()>>()?;

        let classes = match is_classifier {
            true => model.classes().iter().map(Label::to_string).collect(),
            false => vec!["usual".into(), "outlier".into()],
        };
        let support_vectors = plane.support_vectors();
        let places = rows.iter().map(|row| row.at).chain(support_vectors.iter().copied());
        let mut figure = Figure::new(&title(model), plane.axes(places));
        figure.note(plane.describe_held());

        // The time that a node takes grows with the pairs of classes.
        let grid = Grid::new(if model.classes().len() <= 100 { 4.0 } else { 10.0 });
        let verdicts = plane.verdicts(&grid.places(&figure), quiet)?;
        let regions = Regions { classes, has_margins: is_classifier, rows, support_vectors };
        regions.draw(&mut figure, &grid, &verdicts);
        Ok(figure)
    }
}

fn label_name(model: &Model) -> Option<&str> {
    Some(&model.schema()?.label()?.name)
}

fn title(model: &Model) -> String {
    let label = label_name(model).filter(|_| model.task() != Task::Outliers);
    let label = label.map_or(String::new(), |name| format!("{name}: "));
    format!("{label}{}", problem(model))
}
