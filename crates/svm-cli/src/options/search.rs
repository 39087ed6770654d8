//! What a search tries, and how it judges.

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use svm_data::Dataset;
use svm_model::{Folds, Targets};
use svm_tune::{Learning, Metric};

use super::grid::Axis;
use super::values;

/// Kernels from smooth to rough, for weights to choose among.
const BLEND: &str = "linear + rbf + laplacian + laplacian_l1";

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub struct SearchOptions {
    /// Values to try for C, nu, epsilon or a kernel's parameter, once for each: C=1,10,100, or
    /// gamma=2^-9:2^3:7 for 7 values in equal ratios [default: C, and any width left open]
    #[arg(long, value_name = "NAME=VALUES")]
    pub grid: Vec<Axis>,
    /// What makes a point the best [default: accuracy, or r2]
    #[arg(long, value_enum)]
    metric: Option<MetricName>,
    /// The number of folds
    #[arg(long, value_name = "FOLDS", default_value_t = 5, value_parser = values::folds)]
    cv: usize,
    /// Keep rows that agree in this column in the same fold
    #[arg(long, value_name = "COLUMN")]
    group: Option<String>,
    /// Your own folds: one for each value in this column
    #[arg(long, value_name = "COLUMN", conflicts_with_all = ["group", "cv"])]
    fold: Option<String>,
    /// Adapt the kernel to the training rows, inside each fold
    #[arg(long, value_enum, value_name = "WHAT")]
    learn: Option<Learned>,
    /// For weights: 1 silences useless terms; larger keeps the weights more equal [default: 1]
    #[arg(long, value_name = "P", value_parser = values::positive)]
    norm: Option<f64>,
    /// For conformal: a factor on how far the magnified region reaches [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = values::positive)]
    spread: Option<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricName {
    Accuracy,
    BalancedAccuracy,
    F1,
    Auc,
    SquaredError,
    R2,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Learned {
    /// The weights of the terms of a sum
    Weights,
    /// Amari and Wu's second pass, which magnifies the kernel round the support vectors
    Conformal,
}

impl SearchOptions {
    pub fn metric(&self, targets: &Targets) -> Metric {
        match (self.metric, targets) {
            (None, Targets::Values(_)) | (Some(MetricName::R2), _) => Metric::R2,
            (None | Some(MetricName::Accuracy), _) => Metric::Accuracy,
            (Some(MetricName::BalancedAccuracy), _) => Metric::BalancedAccuracy,
            (Some(MetricName::F1), _) => Metric::F1,
            (Some(MetricName::Auc), _) => Metric::Auc,
            (Some(MetricName::SquaredError), _) => Metric::SquaredError,
        }
    }

    pub fn learning(&self) -> Result<Learning> {
        let learns = |what| self.learn == Some(what);
        ensure!(self.norm.is_none() || learns(Learned::Weights), "--norm needs --learn weights");
        ensure!(
            self.spread.is_none() || learns(Learned::Conformal),
            "--spread needs --learn conformal"
        );
        Ok(match self.learn {
            None => Learning::Fixed,
            Some(Learned::Weights) => Learning::Weights { norm: self.norm.unwrap_or(1.0) },
            Some(Learned::Conformal) => Learning::Conformal { spread: self.spread.unwrap_or(1.0) },
        })
    }

    pub fn default_formula(&self) -> &'static str {
        if self.learn == Some(Learned::Weights) { BLEND } else { "rbf" }
    }

    /// The column that decides the folds.
    pub fn column(&self) -> Option<String> {
        self.group.clone().or(self.fold.clone())
    }

    pub fn folds(&self, data: &Dataset, targets: &Targets, seed: u64) -> svm_model::Result<Folds> {
        match &data.groups {
            Some(names) if self.fold.is_some() => Folds::assigned(names),
            Some(groups) => Folds::grouped(groups, self.cv, seed),
            None => {
                // Rows of weight 0 are dealt last, so that each fold gets its share of the others.
                let stratum = |row: usize| match targets {
                    _ if data.weights.as_ref().is_some_and(|weights| weights[row] == 0.0) => {
                        u32::MAX
                    }
                    Targets::Labels(labels) => labels.indices()[row],
                    _ => 0,
                };
                Folds::stratified(
                    &Vec::from_iter((0..data.points.len()).map(stratum)),
                    self.cv,
                    seed,
                )
            }
        }
    }
}
