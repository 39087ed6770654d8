//! Fitting and cross-validating a file's rows, for every command that trains.

use anyhow::Result;
use svm_data::Dataset;
use svm_model::{Folds, Model, Predictions, Status, Svm, Targets, pair_count};

use crate::input::locate;
use crate::output::note;
use crate::progress::FitBar;

/// Rows, what they should give, and the parameters.
pub struct Training<'a> {
    pub data: &'a Dataset,
    pub targets: Targets,
    pub svm: Svm<'a>,
    pub tolerance: f64,
    pub quiet: bool,
}

impl Training<'_> {
    pub fn fit(&self) -> Result<Model> {
        let model = self.watched("training", 1, |svm| svm.fit(&self.data.points, &self.targets));
        let mut model = model?;
        model.set_schema(self.data.schema.clone());
        warn_unless_converged("the fit", model.report().map(|report| report.status()));
        Ok(model)
    }

    /// What each row gets from the fit that held it out, and the worst status among the fits.
    pub fn cross_predict(&self, folds: usize, seed: u64) -> Result<(Predictions, Status)> {
        let points = &self.data.points;
        let folds = Folds::for_targets(points.len(), &self.targets, folds, seed)?;
        let predict = |svm: Svm| svm.cross_predict(points, &self.targets, &folds);
        let held_out = self.watched("cross-validating", folds.count(), predict)?;
        warn_unless_converged("a fold", Some(held_out.status));
        Ok((held_out.values, held_out.status))
    }

    fn watched<T>(
        &self,
        title: &'static str,
        fits: usize,
        work: impl FnOnce(Svm) -> svm_model::Result<T>,
    ) -> Result<T> {
        let pairs = match &self.targets {
            Targets::Labels(labels) => pair_count(labels.classes().len()),
            _ => 1,
        };
        let bar = FitBar::new(title, fits * pairs, self.tolerance, self.quiet);
        let svm = self.svm.clone().tolerance(self.tolerance).observer(&bar);
        work(svm).map_err(|error| locate(error, &self.data.summary.file, &self.data.lines))
    }
}

pub fn warn_unless_converged(subject: &str, status: Option<Status>) {
    let advice = match status {
        None | Some(Status::Converged) => return,
        Some(Status::TimeLimit) => "",
        Some(_) => "; scale the data, or lower C or the kernel's scale",
    };
    let status = status.unwrap_or_default();
    note(format_args!("warning: {subject} {status}, short of the tolerance{advice}"));
}
