//! Solving for equal rows once: they merge into one row, whose bounds are the sums of theirs.
//! The merged rows stand in the order in which the matrix is quickest.

use rustc_hash::FxHashMap;
use svm_gram::Gram;

use crate::program::Program;

pub(crate) struct Merged {
    pub program: Program,
    /// For each original row, its merged row; none if its bounds are 0.
    merged_row: Vec<Option<usize>>,
}

impl Merged {
    pub fn new(original: &Program, gram: &dyn Gram) -> Self {
        let (rows, variables) =
            (Vec::with_capacity(original.rows.len()), Vec::with_capacity(original.variables.len()));
        let mut program =
            Program { rows, variables, sides: original.sides, totals: original.totals.clone() };
        let mut known = FxHashMap::default();
        let mut order = Vec::from_iter(0..original.rows.len());
        if let Some(locations) = gram.locations() {
            order.sort_by_key(|&at| locations[original.rows[at]]);
        }
        let mut merged_row = vec![None; order.len()];
        for at in order {
            let (row, variables) =
                (original.rows[at], &original.variables[original.variables_of(at)]);
            if variables[0].bound() == 0.0 {
                continue;
            }
            let (next, twin) = (program.rows.len(), gram.twin(row));
            let key = |twin| (twin, variables[0].target.to_bits(), variables[0].group);
            let merged = twin.map_or(next, |twin| *known.entry(key(twin)).or_insert(next));
            if merged == next {
                program.rows.push(twin.unwrap_or(row));
                program.variables.extend(variables);
            } else {
                for (sum, variable) in
                    program.variables[merged * original.sides..].iter_mut().zip(variables)
                {
                    (sum.low, sum.high) = (sum.low + variable.low, sum.high + variable.high);
                }
            }
            merged_row[at] = Some(merged);
        }
        Self { program, merged_row }
    }

    /// Sums a value per original row into one per merged row.
    pub fn gather(&self, values: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.program.rows.len()];
        for (merged, value) in self.merged_row.iter().zip(values) {
            merged.inspect(|&merged| sums[merged] += value);
        }
        sums
    }

    /// The coefficient of each original row. Equal rows fill up in turn, which keeps the support
    /// vectors few.
    pub fn spread(&self, original: &Program, beta: &[f64]) -> Vec<f64> {
        let mut left = beta.to_vec();
        let coefficients = self.merged_row.iter().enumerate().map(|(row, merged)| {
            let Some(merged) = *merged else { return 0.0 };
            let shares = original.variables_of(row).zip(self.program.variables_of(merged)).map(
                |(own, shared)| {
                    let variable = original.variables[own];
                    if beta[shared] == self.program.variables[shared].bound() {
                        return variable.bound();
                    }
                    let share = left[shared].clamp(variable.low, variable.high);
                    left[shared] -= share;
                    share
                },
            );
            shares.fold(0.0, |sum, share| sum + share)
        });
        coefficients.collect()
    }
}
