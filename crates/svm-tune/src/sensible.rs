//! The axes of a grid that nobody chose.

use svm_model::{Kernel, Result, Task};

use crate::grid::Axis;
use crate::{Candidate, Grid, Learning, Search};

impl Grid {
    /// Adds what the grid leaves open, in steps of 4:
    ///
    /// - C from 1/4 to 1024, or to 64 for a regression, unless it has an axis or is infinite;
    /// - for a formula with widths left open, gamma from 1/64 to 16 times what the data suggest.
    ///   Several widths move together, on the axis `gamma factor`. They stay as the data suggest
    ///   if the search learns the weights of a sum.
    pub fn completed(mut self, search: &Search) -> Result<Self> {
        let is_open = self.axes.iter().all(|axis| axis.name != "C");
        if is_open && self.formulation.c().is_some_and(f64::is_finite) {
            // Nearly all rows of a regression are support vectors, which makes a large C very slow.
            let last = if self.formulation.task() == Task::Regress { 3 } else { 5 };
            self = self.axis("C", steps(1.0, -1..=last));
            self.axes.rotate_right(1);
        }
        if self.formulas == [None] {
            self.formulas[0] = search.svm.formula().cloned();
        }
        if matches!(search.learning, Learning::Weights { .. }) {
            return Ok(self);
        }
        for formula in 0..self.formulas.len() {
            let Some(open) = self.first_kernel(formula)?.filter(Kernel::needs_gamma) else {
                continue;
            };
            let svm = Candidate::new(self.formulation, open.clone()).apply(&search.svm);
            let settled = svm.share(&search.data)?.kernel().map(Kernel::parameters);
            let widths = (open.parameters().into_iter().zip(settled.unwrap_or_default()))
                .filter(|(open, _)| open.value.is_none())
                .filter_map(|(open, settled)| Some((open.name, settled.value?)));
            self.axes.push(width_axis(formula, widths.collect()));
        }
        Ok(self)
    }
}

fn width_axis(formula: usize, mut parameters: Vec<(String, f64)>) -> Axis {
    // Powers of 2 are easy to read, and to give again.
    parameters.iter_mut().for_each(|(_, gamma)| *gamma = gamma.log2().round().exp2());
    let (name, centre) = match &mut parameters[..] {
        [(_, gamma)] => ("gamma", std::mem::replace(gamma, 1.0)),
        _ => ("gamma factor", 1.0),
    };
    Axis { name: name.into(), values: steps(centre, -3..=2), parameters, formula: Some(formula) }
}

fn steps(centre: f64, powers: std::ops::RangeInclusive<i32>) -> Vec<f64> {
    powers.map(|power| centre * 4f64.powi(power)).collect()
}
