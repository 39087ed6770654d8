//! Earlier coefficients, to start from.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{
    Fit,
    machine::{Machine, Part, is_bounded},
};
use crate::{Formulation, Model};

pub(super) struct Start<'a> {
    c: Option<f64>,
    /// By rising output.
    machines: Cow<'a, [Machine]>,
}

/// The earlier machine of one output.
#[derive(Clone, Copy)]
pub(super) struct Guess<'a> {
    pub machine: &'a Machine,
    /// The C that it was fitted with, if that may differ.
    pub c: Option<f64>,
}

impl Start<'_> {
    pub fn guess(&self, output: usize) -> Option<Guess<'_>> {
        let position = self.machines.binary_search_by_key(&output, |machine| machine.output);
        Some(Guess { machine: &self.machines[position.ok()?], c: self.c })
    }
}

impl Guess<'_> {
    /// A coefficient for each row of `part`, in the solver's unit.
    ///
    /// Those at their bound mostly stay there as C changes, so they follow it. The others stay as
    /// they are, except in a nu-SVR, where C fixes their sum.
    pub fn coefficients(self, part: &Part, weights: &[f64]) -> Vec<f64> {
        let known: FxHashMap<_, _> =
            self.machine.rows.iter().zip(&self.machine.coefficients).collect();
        let ratio = part.formulation.c().zip(self.c).map(|(new, old)| new / old);
        let (ratio, old_c) =
            (ratio.filter(|ratio| ratio.is_normal()).unwrap_or(1.0), self.c.unwrap_or(0.0));
        let all_follow = matches!(part.formulation, Formulation::NuSvr { .. });
        let coefficient = |(row, weight): (&usize, &f64)| {
            let old = known.get(row).map_or(0.0, |&old| old / part.job.unit);
            if all_follow || is_bounded(old, old_c * weight) { old * ratio } else { old }
        };
        part.rows.iter().zip(weights).map(coefficient).collect()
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
            Machine { output, rows, coefficients, ..Machine::default() }
        };
        let machines = expansion.by_score().into_iter().enumerate().map(machine).collect();
        Self { c: report.and_then(|report| report.formulation.c()), machines }
    }
}
