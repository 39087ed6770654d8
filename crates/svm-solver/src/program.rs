//! The one quadratic program behind all formulations:
//!
//! ```text
//! minimise  ½ βᵀKβ − tᵀβ   with   low ≤ β ≤ high,   and a fixed sum of β in each group
//! ```
//!
//! A row has one variable, or for regression two, one for each *side* of the tube. The *slope* of
//! a variable is t − Kβ. At the optimum, no variable that may rise has a greater slope than one
//! of its group that may fall; the most by which that fails is the *violation*.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub target: f64,
    pub low: f64,
    pub high: f64,
    pub group: usize,
}

impl Variable {
    /// A variable between 0 and `bound`, which has either sign.
    pub fn new(target: f64, bound: f64, group: usize) -> Self {
        Self { target, low: bound.min(0.0), high: bound.max(0.0), group }
    }

    pub fn bound(&self) -> f64 {
        self.low + self.high
    }

    pub fn is_free_at(&self, beta: f64) -> bool {
        self.low < beta && beta < self.high
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Indices into the matrix.
    pub rows: Vec<usize>,
    pub sides: usize,
    /// Row after row.
    pub variables: Vec<Variable>,
    /// The sum of each group.
    pub totals: Vec<f64>,
}

impl Program {
    pub fn variables_of(&self, row: usize) -> std::ops::Range<usize> {
        row * self.sides..(row + 1) * self.sides
    }

    pub fn row_of(&self, variable: usize) -> usize {
        if self.sides == 1 { variable } else { variable / 2 }
    }

    /// A feasible point near `guess`, which has one value per row.
    pub fn feasible(&self, guess: &[f64]) -> Vec<f64> {
        // A rescaled guess misses its bounds by a rounding, which would make them look free.
        let clamp = |(index, variable): (usize, &Variable)| match guess[self.row_of(index)] {
            guess if guess / variable.bound() > 1.0 - 1e-12 => variable.bound(),
            guess => guess.clamp(variable.low, variable.high),
        };
        let mut beta: Vec<f64> = self.variables.iter().enumerate().map(clamp).collect();
        for (group, total) in self.totals.iter().enumerate() {
            let members =
                || self.variables.iter().enumerate().filter(|entry| entry.1.group == group);
            let mut missing = total - members().map(|(index, _)| beta[index]).sum::<f64>();
            let rounding = f64::EPSILON
                * members().map(|(index, _)| beta[index].abs()).sum::<f64>().max(total.abs());
            // Free variables go first, so that those at a bound stay there.
            for only_free in [true, false] {
                for (index, variable) in members() {
                    if missing.abs() > 4.0 * rounding
                        && (variable.is_free_at(beta[index]) || !only_free)
                    {
                        let moved = (beta[index] + missing).clamp(variable.low, variable.high);
                        missing -= moved - beta[index];
                        beta[index] = moved;
                    }
                }
            }
        }
        beta
    }
}
