//! What to learn: the task, its formulation and the weights of classes.

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use svm_data::Dataset;
use svm_model::{ClassWeights, Formulation, Label, Labels, Scale, Svm, TargetScale, Targets};

use super::values;

#[derive(Args, Clone)]
#[command(next_help_heading = "Problem")]
pub struct ProblemOptions {
    /// What to learn [default: classify, unless the labels look continuous]
    #[arg(long, value_enum)]
    task: Option<Task>,
    /// The price of an error; larger fits the training rows more closely [default: 1]
    #[arg(short, long = "cost", value_name = "C", value_parser = values::positive)]
    c: Option<f64>,
    /// Allow no error: C is infinite
    #[arg(long, conflicts_with_all = ["c", "nu"])]
    hard_margin: bool,
    /// The largest share of errors or outliers, in place of C (classify) or epsilon (regress)
    /// [default for outliers: 0.1]
    #[arg(long, value_parser = values::share)]
    nu: Option<f64>,
    /// The error that costs a regression nothing, in the target's unit [default: a tenth of the
    /// target's standard deviation]
    #[arg(long, conflicts_with = "nu", value_parser = values::not_negative)]
    epsilon: Option<f64>,
    /// How often a class's rows count: LABEL=FACTOR, once for each class, or balanced
    #[arg(long, value_name = "WEIGHT", allow_hyphen_values = true)]
    class_weight: Vec<String>,
    /// Also fit probabilities, for `predict --probabilities`
    #[arg(long, alias = "probabilities")]
    probability: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Task {
    Classify,
    Regress,
    Outliers,
}

impl ProblemOptions {
    pub fn formulation(&self) -> Result<Formulation> {
        let task = self.task.unwrap_or(Task::Classify);
        for (given, option, only, name) in [
            (self.hard_margin, "--hard-margin", Task::Classify, "classify"),
            (!self.class_weight.is_empty(), "--class-weight", Task::Classify, "classify"),
            (self.epsilon.is_some(), "--epsilon", Task::Regress, "regress"),
        ] {
            ensure!(!given || task == only, "{option} goes only with --task {name}");
        }
        let c = if self.hard_margin { f64::INFINITY } else { self.c.unwrap_or(1.0) };
        let formulation = match (task, self.nu) {
            (Task::Classify, None) => Formulation::CSvc { c },
            (Task::Classify, Some(nu)) => Formulation::NuSvc { nu },
            (Task::Regress, None) => {
                Formulation::EpsilonSvr { c, epsilon: self.epsilon.unwrap_or(0.1) }
            }
            (Task::Regress, Some(nu)) => Formulation::NuSvr { c, nu },
            (Task::Outliers, nu) => Formulation::OneClass { nu: nu.unwrap_or(0.1) },
        };
        let kind = formulation.kind();
        ensure!(self.c.is_none() || formulation.c().is_some(), "{kind} takes --nu, and no -c");
        Ok(formulation)
    }

    /// Acts as if the option of a search's axis were given, which chooses the formulation.
    pub fn vary(&mut self, name: &str, value: f64) -> Result<()> {
        let (option, is_free, rival) = match name {
            "C" => (&mut self.c, !self.hard_margin, "-c or --hard-margin"),
            "nu" => (
                &mut self.nu,
                !self.hard_margin && self.epsilon.is_none(),
                "--nu, --hard-margin or epsilon",
            ),
            "epsilon" => (&mut self.epsilon, self.nu.is_none(), "--epsilon or nu"),
            _ => return Ok(()),
        };
        ensure!(
            option.replace(value).is_none() && is_free,
            "--grid {name} goes neither twice nor with {rival}"
        );
        Ok(())
    }

    /// C, if it is given and finite.
    pub fn cost(&self) -> Option<f64> {
        self.c
    }

    /// Unless the task is given, takes labels that look continuous as those of a regression.
    pub fn infer_task(&mut self, data: &Dataset) {
        let is_continuous = matches!(&data.labels, Some(svm_data::Labels::Numbers(values)) if looks_continuous(values));
        self.task = self.task.or(is_continuous.then_some(Task::Regress));
    }

    pub fn is_unlabelled(&self) -> bool {
        self.task == Some(Task::Outliers)
    }

    pub fn targets(&self, data: &Dataset) -> Result<Targets> {
        use svm_data::Labels::{Numbers, Text};
        let file = &data.summary.file;
        let labels = match (&data.labels, self.task) {
            (None, _) => return Ok(Targets::None),
            (Some(Numbers(values)), Some(Task::Regress)) => {
                return Ok(Targets::Values(values.clone()));
            }
            (Some(Text(texts)), Some(Task::Regress)) => {
                bail!(
                    "{file}: a regression needs numbers as its --label, not text like {:?}",
                    texts[0]
                )
            }
            (Some(Numbers(values)), None) if looks_continuous(values) => bail!(
                "{file}: the labels look continuous; give --task regress to predict their value, \
                 or --task classify if each is a class"
            ),
            (Some(Numbers(values)), _) => Labels::new(values.iter().copied()),
            (Some(Text(texts)), _) => Labels::new(texts.iter().map(String::as_str)),
        };
        Ok(Targets::Labels(labels?))
    }

    /// The fit of `targets`, whose columns are to be scaled by `scale`.
    pub fn svm<'a>(&self, data: &'a Dataset, targets: &Targets, scale: Scale) -> Result<Svm<'a>> {
        let target_scale = match (scale, self.epsilon) {
            (Scale::None, _) => TargetScale::None,
            (_, None) => TargetScale::Standard,
            (_, Some(_)) => TargetScale::StandardButEpsilon,
        };
        let svm = Svm::new(self.formulation()?).scale_targets(target_scale);
        let svm = svm.weights(data.weights.as_deref()).probabilities(self.probability);
        Ok(match targets {
            Targets::Labels(labels) => svm.class_weights(self.class_weights(labels.classes())?),
            _ => svm,
        })
    }

    fn class_weights(&self, classes: &[Label]) -> Result<ClassWeights> {
        let given = |text: &String| {
            let parts =
                text.rsplit_once('=').map(|(name, factor)| (name, values::not_negative(factor)));
            let Some((name, Ok(factor))) = parts else {
                bail!("--class-weight {text}: expected LABEL=FACTOR (0 or more), or only balanced")
            };
            let number = name.parse::<f64>().ok().map(Label::from);
            Ok((number.filter(|number| classes.contains(number)).unwrap_or(name.into()), factor))
        };
        Ok(match &self.class_weight[..] {
            [] => ClassWeights::Equal,
            [only] if only == "balanced" => ClassWeights::Balanced,
            all => ClassWeights::Given(all.iter().map(given).collect::<Result<_>>()?),
        })
    }
}

/// Classes are few, or numbered without gaps, or at least each seen several times.
fn looks_continuous(labels: &[f64]) -> bool {
    let mut sorted = labels.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let groups: Vec<&[f64]> = sorted.chunk_by(|a, b| a == b).collect();
    let (distinct, lone) = (groups.len(), groups.iter().filter(|group| group.len() == 1).count());
    let whole = groups.iter().all(|group| group[0].fract() == 0.0);
    let numbered = whole && groups.array_windows().all(|[low, high]| high[0] - low[0] == 1.0);
    match distinct {
        0..=4 => false,
        _ if numbered => false,
        _ if 2 * distinct > labels.len() => true,
        _ if whole => distinct > 20 && 10 * lone >= distinct,
        _ => distinct > 10,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_are_told_from_measurements() {
        let looks = |rows, label: fn(f64) -> f64| {
            looks_continuous(&(0..rows).map(f64::from).map(label).collect::<Vec<_>>())
        };
        assert!(!looks(1000, |i| i), "numbered classes of one row");
        assert!(!looks(5000, |i| 10_007.0 * (i % 1000.0)), "codes");
        assert!(!looks(100, |i| 0.5 * (i % 10.0)), "half stars");
        assert!(looks(8, |i| 1e5 + 1700.0 * i * i), "a few prices");
        assert!(looks(1000, |i| 0.1 * (i % 40.0)), "rounded lengths");
        assert!(looks(400, |i| (1000.0 / (1.0 + i)).round()), "counts with a long tail");
    }
}
