//! The coefficients of f(x) = Σ coefficient × k(vector, x) + bias, for every score of a model.

use std::{collections::BTreeMap, ops::Range};

use serde::{Deserialize, Serialize};
use svm_kernels::Points;

use crate::{Result, error::intact, pair_count, pairs, pairs::pair_index};

/// The coefficients and biases of a model, in LIBSVM's layout.
///
/// Support vectors stand class by class. With k classes there are k − 1 rows of coefficients:
/// for the pair i < j, the vectors of class i use row j − 1 and those of class j row i.
/// Regression and one-class models have one group of vectors and one row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expansion {
    pub(crate) support: Vec<usize>,
    pub(crate) class_sizes: Vec<usize>,
    pub(crate) coefficients: Vec<f64>,
    pub(crate) biases: Vec<f64>,
}

/// The share of one score that a run of support vectors gives.
pub(crate) struct Term<'a> {
    pub output: usize,
    pub vectors: Range<usize>,
    pub coefficients: &'a [f64],
}

impl Expansion {
    /// The caller's training row of each support vector. A LIBSVM file does not record these,
    /// so there they count from 0, unless the kernel is precomputed.
    pub fn support(&self) -> &[usize] {
        &self.support
    }

    /// The number of support vectors of each class.
    pub fn class_sizes(&self) -> &[usize] {
        &self.class_sizes
    }

    /// The signed coefficients αy, row after row, each row with one for every support vector.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// The bias of each score: LIBSVM's `-rho`.
    pub fn biases(&self) -> &[f64] {
        &self.biases
    }

    /// The support vectors that count in each score, as (position, coefficient), score by score.
    pub fn by_score(&self) -> Vec<Vec<(usize, f64)>> {
        let mut lists = vec![Vec::new(); self.biases.len()];
        for term in self.terms() {
            let entries = term.vectors.zip(term.coefficients.iter().copied());
            lists[term.output].extend(entries.filter(|&(_, coefficient)| coefficient != 0.0));
        }
        lists
    }

    pub(crate) fn coefficient_rows(&self) -> usize {
        if self.biases.len() == 1 { 1 } else { self.class_sizes.len() - 1 }
    }

    pub(crate) fn terms(&self) -> Vec<Term<'_>> {
        let count = self.support.len();
        let term = |output, vectors: Range<usize>, row: usize| Term {
            output,
            coefficients: &self.coefficients[row * count..][vectors.clone()],
            vectors,
        };
        if self.biases.len() == 1 {
            return vec![term(0, 0..count, 0)];
        }
        let mut end = 0;
        let run = |&size: &usize| {
            end += size;
            end - size..end
        };
        let runs: Vec<_> = self.class_sizes.iter().map(run).collect();
        let both = |(output, (i, j)): (usize, (usize, usize))| {
            [term(output, runs[i].clone(), j - 1), term(output, runs[j].clone(), i)]
        };
        pairs(runs.len()).enumerate().flat_map(both).collect()
    }

    /// All scores of one row, from its kernel value against each support vector.
    pub(crate) fn score(&self, kernel_values: &[f64], out: &mut [f64]) {
        out.copy_from_slice(&self.biases);
        let (count, classes) = (self.support.len(), self.class_sizes.len());
        let mut start = 0;
        for (class, &size) in self.class_sizes.iter().enumerate() {
            let values = &kernel_values[start..start + size];
            for row in 0..self.coefficient_rows() {
                let (i, j) = if row < class { (row, class) } else { (class, row + 1) };
                let output = pair_index(i, j, classes);
                let coefficients = &self.coefficients[row * count + start..];
                out[output] += values.iter().zip(coefficients).map(|(k, c)| k * c).sum::<f64>();
            }
            start += size;
        }
    }

    /// Σ coefficient × vector, for each score.
    pub(crate) fn combine(&self, vectors: &Points) -> Result<Points<'static>> {
        let (outputs, columns) = (self.biases.len(), vectors.columns());
        let products = |entries: Vec<(usize, f64)>| {
            entries.into_iter().flat_map(|(vector, coefficient)| {
                vectors.row(vector).entries().map(move |(column, x)| (column, coefficient * x))
            })
        };
        let scores = self.by_score().into_iter().map(products);
        if !vectors.is_sparse() {
            let mut sums = vec![0.0; outputs * columns];
            for (output, products) in scores.enumerate() {
                products.for_each(|(column, x)| sums[output * columns + column as usize] += x);
            }
            return Ok(Points::dense(sums, outputs, columns)?);
        }
        let (mut offsets, mut entries) = (vec![0], (Vec::new(), Vec::new()));
        for products in scores {
            let mut sums = BTreeMap::<u32, f64>::new();
            products.for_each(|(column, x)| *sums.entry(column).or_default() += x);
            entries.extend(sums);
            offsets.push(entries.0.len());
        }
        Ok(Points::sparse(offsets, entries.0, entries.1, columns)?)
    }

    /// Checks a loaded expansion. `classes` is `None` unless the task is to classify.
    pub(crate) fn check(&self, classes: Option<usize>) -> Result<()> {
        let count = self.support.len();
        let total = self.class_sizes.iter().try_fold(0_usize, |sum, &size| sum.checked_add(size));
        intact(
            self.class_sizes.len() == classes.unwrap_or(1) && total == Some(count),
            "the support vectors of the classes do not add up to their total",
        )?;
        intact(self.biases.len() == classes.map_or(1, pair_count), "wrong number of biases")?;
        intact(
            Some(self.coefficients.len()) == count.checked_mul(self.coefficient_rows()),
            "wrong number of coefficients",
        )?;
        intact(self.is_finite(), "a coefficient or a bias is not finite")
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.coefficients.iter().chain(&self.biases).all(|value| value.is_finite())
    }
}
