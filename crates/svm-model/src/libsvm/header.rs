//! The lines before `SV`.

use std::{collections::BTreeMap, str::FromStr};

use svm_kernels::{Kernel, Width};

use super::KINDS;
use crate::{Calibration, Error, Kind, Result, Sigmoid, Task};

pub(super) const KEYS: [&str; 13] = [
    "svm_type",
    "kernel_type",
    "degree",
    "gamma",
    "coef0",
    "nr_class",
    "total_sv",
    "rho",
    "label",
    "probA",
    "probB",
    "prob_density_marks",
    "nr_sv",
];

/// For each key, the number of its line and the rest of that line.
pub(super) struct Header<'a>(BTreeMap<&'a str, (usize, &'a str)>);

impl<'a> Header<'a> {
    /// Takes numbered lines up to and including `SV`.
    pub fn read(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Self> {
        let mut fields = BTreeMap::new();
        for (number, line) in lines.map(|(number, line)| (number, line.trim())) {
            match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
                ("", _) => {}
                ("SV", "") => return Ok(Self(fields)),
                (key, _) if !KEYS.contains(&key) => return Err(unexpected(number, key, "a key")),
                (key, values) => {
                    if fields.insert(key, (number, values)).is_some() {
                        return Err(at_line(number, format!("{key} is given twice")));
                    }
                }
            }
        }
        Err(Error::Damaged("it ends before the line SV".into()))
    }

    /// The `count` values of a key. An empty list may be left out.
    pub fn list<T: FromStr>(&self, key: &str, count: usize) -> Result<Vec<T>> {
        let Some(&(number, values)) = self.0.get(key) else {
            return if count == 0 {
                Ok(Vec::new())
            } else {
                Err(Error::Damaged(format!("it has no {key}")))
            };
        };
        let values = values.split_whitespace().map(|word| parse(number, word, key));
        let values: Vec<T> = values.collect::<Result<_>>()?;
        if values.len() != count {
            return Err(at_line(number, format!("{key} has {} values, not {count}", values.len())));
        }
        Ok(values)
    }

    pub fn one<T: FromStr>(&self, key: &str) -> Result<T> {
        Ok(self.list(key, 1)?.remove(0))
    }

    pub fn kind(&self) -> Result<Kind> {
        let name: String = self.one("svm_type")?;
        let kind = KINDS.iter().find(|(known, _)| *known == name).map(|&(_, kind)| kind);
        kind.ok_or_else(|| unexpected(self.0["svm_type"].0, &name, "an svm_type"))
    }

    /// `None` is a precomputed kernel. LIBSVM writes a gamma of 0 for data without features.
    pub fn kernel(&self) -> Result<Option<Kernel>> {
        let (gamma, coef0) = (|| self.one::<f64>("gamma"), || self.one::<f64>("coef0"));
        let kernel = match &*self.one::<String>("kernel_type")? {
            "precomputed" => return Ok(None),
            "linear" => Ok(Kernel::linear()),
            "polynomial" if self.one::<u32>("degree")? == 0 => Kernel::constant(1.0),
            "rbf" if gamma()? == 0.0 => Kernel::constant(1.0),
            "polynomial" => Kernel::polynomial(self.one("degree")?, gamma()?, coef0()?),
            "rbf" => Kernel::rbf(Width::Gamma(gamma()?)),
            "sigmoid" => Kernel::sigmoid(gamma()?, coef0()?),
            name => return Err(unexpected(self.0["kernel_type"].0, name, "a kernel_type")),
        };
        kernel.map(Some).map_err(|error| Error::Damaged(error.to_string()))
    }

    pub fn calibration(&self, task: Task, outputs: usize) -> Result<Option<Calibration>> {
        let has = |key| self.0.contains_key(key);
        Ok(match task {
            Task::Classify if has("probA") || has("probB") => {
                let both =
                    self.list("probA", outputs)?.into_iter().zip(self.list("probB", outputs)?);
                Some(Calibration::Sigmoids(both.map(|(a, b)| Sigmoid { a, b }).collect()))
            }
            Task::Regress if has("probA") => Some(Calibration::Laplace(self.one("probA")?)),
            Task::Outliers if has("prob_density_marks") => {
                self.list("prob_density_marks", 10)?.try_into().ok().map(Calibration::Marks)
            }
            _ => None,
        })
    }
}

pub(super) fn parse<T: FromStr>(line: usize, word: &str, what: &str) -> Result<T> {
    word.parse().map_err(|_| unexpected(line, word, &format!("valid as {what}")))
}

pub(super) fn unexpected(line: usize, word: &str, expected: &str) -> Error {
    let shown: String = word.chars().take(40).collect();
    at_line(line, format!("{shown:?} is not {expected}"))
}

pub(super) fn at_line(line: usize, cause: String) -> Error {
    Error::Damaged(format!("line {line}: {cause}"))
}
