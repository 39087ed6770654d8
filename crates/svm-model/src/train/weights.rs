//! How often each row counts.

use super::{Labels, Svm, check::not_negative};
use crate::{Error, Label, Result, error::require};

/// A factor on the weight of each class's rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ClassWeights {
    /// 1 for all.
    #[default]
    Equal,
    /// Total weight / (classes × the class's weight), so that all classes weigh the same.
    Balanced,
    /// These factors, and 1 for the classes not named. Naming an unknown class is an error.
    Given(Vec<(Label, f64)>),
}

impl ClassWeights {
    fn factors(&self, classes: &[Label], totals: &[f64]) -> Result<Vec<f64>> {
        let mut factors = vec![1.0; classes.len()];
        match self {
            Self::Equal => {}
            Self::Balanced => {
                let present = totals.iter().filter(|&&total| total > 0.0).count();
                let share = totals.iter().sum::<f64>() / present as f64;
                let present = factors.iter_mut().zip(totals).filter(|(_, total)| **total > 0.0);
                present.for_each(|(factor, total)| *factor = share / total);
            }
            Self::Given(given) => {
                for (label, factor) in given {
                    not_negative(&format!("the weight of class {label}"), *factor)?;
                    let unknown =
                        || format!("class {label} has a weight, but is not among the labels");
                    let class = classes.iter().position(|class| class == label);
                    factors[class.ok_or_else(|| Error::Data(unknown()))?] = *factor;
                }
            }
        }
        Ok(factors)
    }
}

/// The weights of one fit. Rows outside it have weight 0.
pub(super) struct Weights {
    /// For each row, its own weight times its class's: what the solver sees.
    pub of_row: Vec<f64>,
    /// For each row, what it counts as an observation, where that is not `of_row`.
    observed: Option<Vec<f64>>,
    pub of_class: Vec<f64>,
    /// The sum of `of_row` over each class.
    pub class_totals: Vec<f64>,
}

impl Weights {
    pub fn new(
        svm: &Svm,
        rows: usize,
        labels: Option<&Labels>,
        chosen: Option<&[usize]>,
    ) -> Result<Self> {
        let of_row = row_weights(svm.weights, rows, chosen)?;
        let mut weights = Self { of_row, observed: None, of_class: vec![], class_totals: vec![] };
        match labels {
            Some(labels) => weights.apply_classes(svm, labels)?,
            None => {
                require!(svm.class_weights == ClassWeights::Equal, "class weights need classes");
            }
        }
        let total: f64 = weights.of_row.iter().sum();
        require!(total != 0.0, "all weights are zero, which leaves no rows to fit");
        require!(total.is_finite(), "the sum of the weights overflows");
        Ok(weights)
    }

    /// The weights for statistics: scaling, gamma and probabilities.
    pub fn observed(&self) -> &[f64] {
        self.observed.as_deref().unwrap_or(&self.of_row)
    }

    fn apply_classes(&mut self, svm: &Svm, labels: &Labels) -> Result<()> {
        let class_of = || labels.indices().iter().map(|&class| class as usize);
        let mut totals = vec![0.0; labels.classes().len()];
        class_of().zip(&self.of_row).for_each(|(class, weight)| totals[class] += weight);
        let factors = svm.class_weights.factors(labels.classes(), &totals)?;
        if svm.class_weights != ClassWeights::Equal {
            let present =
                |(class, &weight): (usize, &f64)| if factors[class] > 0.0 { weight } else { 0.0 };
            if svm.class_weights_as_costs {
                self.observed = Some(class_of().zip(&self.of_row).map(present).collect());
            }
            class_of().zip(&mut self.of_row).for_each(|(class, weight)| *weight *= factors[class]);
            totals.iter_mut().zip(&factors).for_each(|(total, factor)| *total *= factor);
        }
        (self.of_class, self.class_totals) = (factors, totals);
        Ok(())
    }
}

fn row_weights(given: Option<&[f64]>, rows: usize, chosen: Option<&[usize]>) -> Result<Vec<f64>> {
    if let Some(given) = given {
        require!(given.len() == rows, "there are {rows} rows but {} weights", given.len());
        for (row, &weight) in given.iter().enumerate() {
            not_negative("the weight", weight)
                .map_err(|error| Error::Row { row, cause: error.to_string() })?;
        }
    }
    let weight = |row: usize| given.map_or(1.0, |given| given[row]);
    let Some(chosen) = chosen else { return Ok((0..rows).map(weight).collect()) };
    require!(!chosen.is_empty(), "there are no rows to fit");
    check_rows(chosen, rows)?;
    let mut weights = vec![0.0; rows];
    chosen.iter().for_each(|&row| weights[row] += weight(row));
    Ok(weights)
}

/// Checks that a caller's list names only rows that exist.
pub(super) fn check_rows(chosen: &[usize], rows: usize) -> Result<()> {
    match chosen.iter().find(|&&row| row >= rows) {
        Some(&row) => Err(Error::Row { row, cause: format!("there are only {rows} rows") }),
        None => Ok(()),
    }
}
