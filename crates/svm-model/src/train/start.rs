//! Earlier coefficients, to start from.

use std::borrow::Cow;

use super::{Fit, machine::Machine};
use crate::Model;

pub(super) struct Start<'a> {
    c: Option<f64>,
    /// By rising output.
    machines: Cow<'a, [Machine]>,
}

impl Start<'_> {
    /// The earlier machine of an output, and the factor that suits its coefficients to the new `c`.
    /// Those at their bound mostly stay there as C changes; if none is, a larger C changes nothing.
    pub fn guess(&self, output: usize, c: Option<f64>) -> Option<(&Machine, f64)> {
        let position = self.machines.binary_search_by_key(&output, |machine| machine.output);
        let machine = &self.machines[position.ok()?];
        let ratio = c.zip(self.c).map_or(1.0, |(new, old)| new / old);
        let unchanged = ratio > 1.0 && machine.outcome.bounded == 0;
        Some((machine, if ratio.is_normal() && !unchanged { ratio } else { 1.0 }))
    }
}

impl<'a> From<&'a Fit> for Start<'a> {
    fn from(fit: &'a Fit) -> Self {
        Self { c: fit.report.formulation.c(), machines: fit.machines.as_slice().into() }
    }
}

impl From<&Model> for Start<'_> {
    fn from(model: &Model) -> Self {
        let (expansion, report) = (model.expansion(), model.report());
        let machine = |(output, entries): (usize, Vec<(usize, f64)>)| {
            let by_row = entries.into_iter().map(|(vector, c)| (expansion.support[vector], c));
            let (rows, coefficients) = by_row.unzip();
            let outcome = report.map(|report| report.outcomes[output].clone()).unwrap_or_default();
            Machine { output, rows, coefficients, outcome, ..Machine::default() }
        };
        let machines = expansion.by_score().into_iter().enumerate().map(machine).collect();
        Self { c: report.and_then(|report| report.formulation.c()), machines }
    }
}
