//! `svm-train`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gpoint::GPoint;
use svm_data::Dataset;
use svm_kernels::{Kernel, Width};
use svm_model::{ClassWeights, Formulation, Label, Labels, Svm, Targets, Task};

use super::{Flags, read, regression_lines, train_log};
use crate::options::cache_bytes;
use crate::options::values::{self, Parsed};
use crate::output::{Output, note, print};
use crate::report::Evaluation;
use crate::training::Training;

pub const USAGE: &str = "\
Usage: svm-train [options] training_set_file [model_file]
options:
-s type     0 C-SVC (default), 1 nu-SVC, 2 one-class, 3 epsilon-SVR, 4 nu-SVR
-t kernel   0 linear         u'v
            1 polynomial     (gamma u'v + coef0)^degree
            2 RBF (default)  exp(-gamma |u-v|^2)
            3 sigmoid        tanh(gamma u'v + coef0)
            4 precomputed    the file holds kernel values
-d degree   of the polynomial (default 3)
-g gamma    (default 1 / the largest index)
-r coef0    (default 0)
-c cost     C, of C-SVC and both regressions (default 1)
-n nu       of nu-SVC, one-class and nu-SVR (default 0.5)
-p epsilon  of epsilon-SVR (default 0.1)
-m size     the most MB for kernel values (default 4096, or half the memory)
-e value    the tolerance (default 0.001)
-h 0|1      shrinking (default 1)
-b 0|1      also fit probabilities (default 0)
-wN factor  how often the rows of class N count (default 1)
-v folds    cross-validate, and write no model
-q          print nothing but cross-validation's result";

struct Parameters {
    svm_type: u8,
    kernel_type: u8,
    degree: u32,
    /// 0 asks for the default.
    gamma: f64,
    coef0: f64,
    c: f64,
    nu: f64,
    epsilon: f64,
    cache: Option<f64>,
    tolerance: f64,
    shrinking: bool,
    probabilities: bool,
    class_weights: BTreeMap<i32, f64>,
    folds: Option<usize>,
    quiet: bool,
}

const DEFAULTS: Parameters = Parameters {
    svm_type: 0,
    kernel_type: 2,
    degree: 3,
    gamma: 0.0,
    coef0: 0.0,
    c: 1.0,
    nu: 0.5,
    epsilon: 0.1,
    cache: None,
    tolerance: 1e-3,
    shrinking: true,
    probabilities: false,
    class_weights: BTreeMap::new(),
    folds: None,
    quiet: false,
};

pub fn run(mut flags: Flags) -> Result<()> {
    let parameters = Parameters::parse(&mut flags)?;
    let ([path], named) = flags.files(1, "training_set_file [model_file]")?;
    let task = parameters.formulation().task();

    if let Some(folds) = parameters.folds {
        let (data, labels) = read(&path)?;
        return cross_validate(&parameters.training(&data, labels)?, task, folds);
    }
    let model_path = named.into_iter().next().unwrap_or_else(|| default_model_path(&path));
    let output = Output::new(Some(&model_path), &[&path])?;
    let (data, labels) = read(&path)?;
    let training = parameters.training(&data, labels)?;
    let model = training.fit()?;
    output.save(model.to_libsvm()?)?;
    if parameters.quiet || matches!(output, Output::Standard) {
        return Ok(());
    }
    Output::Standard.write(|out| Ok(train_log::write(out, &model, &training.targets)?))
}

fn default_model_path(data: &Path) -> PathBuf {
    let mut name = data.file_name().unwrap_or_default().to_owned();
    name.push(".model");
    name.into()
}

fn cross_validate(training: &Training, task: Task, folds: usize) -> Result<()> {
    if folds > training.data.points.len() {
        note("WARNING: there are more folds than rows; each row is held out alone");
    }
    let mut evaluation = match &training.targets {
        Targets::Labels(labels) => Evaluation::new(task, labels.classes()),
        _ => Evaluation::new(task, &[1.into(), (-1).into()]),
    };
    evaluation.add_dataset(training.data, &training.cross_predict(folds, 0)?.0);
    print(match task {
        Task::Regress => regression_lines(&evaluation.residuals, "Cross Validation ", ""),
        _ => format!(
            "Cross Validation Accuracy = {}%",
            GPoint(100.0 * evaluation.confusion.accuracy())
        ),
    })
}

impl Parameters {
    fn parse(flags: &mut Flags) -> Result<Self> {
        let mut given = DEFAULTS;
        while let Some(flag) = flags.next_flag() {
            match &*flag {
                "-s" => given.svm_type = flags.value(one_of_five)?,
                "-t" => given.kernel_type = flags.value(one_of_five)?,
                "-d" => {
                    given.degree =
                        flags.value(|text| text.parse().or(Err("expected a whole number")))?
                }
                "-g" => given.gamma = flags.value(values::not_negative)?,
                "-r" => given.coef0 = flags.value(values::number)?,
                "-c" => given.c = flags.value(cost)?,
                "-n" => given.nu = flags.value(values::number)?,
                "-p" => given.epsilon = flags.value(values::number)?,
                "-m" => given.cache = Some(flags.value(values::positive)?),
                "-e" => given.tolerance = flags.value(values::positive)?,
                "-h" => given.shrinking = flags.switch()?,
                "-b" => given.probabilities = flags.switch()?,
                "-v" => given.folds = Some(flags.value(values::folds)?),
                "-q" => given.quiet = true,
                _ if flag.starts_with("-w") => {
                    let class = flag[2..].parse().ok();
                    let class = class
                        .with_context(|| format!("{flag}: expected a class, as in -w1 or -w-1"))?;
                    *given.class_weights.entry(class).or_insert(1.0) *=
                        flags.value(values::not_negative)?;
                }
                _ => return flags.unknown(),
            }
        }
        // As in LIBSVM, a parameter that the formulation lacks may have any value.
        Svm::new(given.formulation()).check_parameters()?;
        Ok(given)
    }

    fn formulation(&self) -> Formulation {
        let Self { c, nu, epsilon, .. } = *self;
        match self.svm_type {
            0 => Formulation::CSvc { c },
            1 => Formulation::NuSvc { nu },
            2 => Formulation::OneClass { nu },
            3 => Formulation::EpsilonSvr { c, epsilon },
            _ => Formulation::NuSvr { c, nu },
        }
    }

    fn training<'a>(&self, data: &'a Dataset, labels: Vec<f64>) -> Result<Training<'a>> {
        let svm = Svm::new(self.formulation()).cache_bytes(cache_bytes(self.cache));
        let svm = svm.shrinking(self.shrinking).probabilities(self.probabilities);
        let largest_index = data.points.columns().saturating_sub(1).max(1);
        let gamma = if self.gamma == 0.0 { 1.0 / largest_index as f64 } else { self.gamma };
        let svm = match self.kernel_type {
            0 => svm.kernel(Kernel::linear()),
            1 if self.degree == 0 => svm.kernel(Kernel::constant(1.0)?),
            1 => svm.kernel(Kernel::polynomial(self.degree, gamma, self.coef0)?),
            2 => svm.kernel(Kernel::rbf(Width::Gamma(gamma))?),
            3 => svm.kernel(Kernel::sigmoid(gamma, self.coef0)?),
            _ => svm.precomputed(),
        };
        let (targets, svm) = match self.formulation().task() {
            Task::Outliers => (Targets::None, svm),
            Task::Regress => (Targets::Values(labels), svm),
            Task::Classify => {
                let labels = classes(data, labels)?;
                let svm = svm.class_weights(self.weights_of(labels.classes()));
                (
                    Targets::Labels(labels),
                    svm.class_weights_as_costs(self.svm_type == 0).allow_single_class(true),
                )
            }
        };
        Ok(Training { data, targets, svm, tolerance: self.tolerance, quiet: self.quiet })
    }

    fn weights_of(&self, classes: &[Label]) -> ClassWeights {
        let given = self.class_weights.iter().map(|(&class, &factor)| (Label::from(class), factor));
        let (known, unknown): (Vec<_>, Vec<_>) =
            given.partition(|(class, _)| classes.contains(class));
        for (class, _) in unknown {
            note(format_args!("WARNING: class label {class} specified in weight is not found"));
        }
        ClassWeights::Given(known)
    }
}

/// LIBSVM cuts each label down to a 32-bit integer, which merges classes.
fn classes(data: &Dataset, labels: Vec<f64>) -> Result<Labels> {
    if let Some(row) = labels.iter().position(|&label| f64::from(label as i32) != label) {
        let (file, line, label) = (&data.summary.file, data.lines[row], Label::from(labels[row]));
        bail!(
            "{file}, line {line}: a LIBSVM model cannot hold the class {label}, which is no 32-bit \
             integer; use -s 3 for a regression, or `ksvm train`"
        );
    }
    Ok(Labels::new(labels)?.in_libsvm_order())
}

fn one_of_five(text: &str) -> Parsed<u8> {
    text.parse().ok().filter(|&choice| choice < 5).ok_or("expected 0, 1, 2, 3 or 4")
}

/// Infinity asks for a hard margin.
fn cost(text: &str) -> Parsed<f64> {
    if text.parse() == Ok(f64::INFINITY) { Ok(f64::INFINITY) } else { values::positive(text) }
}
