//! Everything that can be refused before any kernel work.

use super::{Svm, Targets, weights::Weights};
use crate::{Error, Formulation, Label, Result, Task, error::require};

impl Svm<'_> {
    /// Checks the parameters, and the targets and weights of `rows` rows. Every fit does so
    /// itself; call this before making a costly kernel matrix of your own.
    pub fn check(&self, rows: usize, targets: &Targets) -> Result<()> {
        self.weigh_all(rows, targets).map(drop)
    }

    /// Checks the parameters alone, which needs no data.
    pub fn check_parameters(&self) -> Result<()> {
        let positive =
            |name, x: f64| domain(name, x, x > 0.0 && x.is_finite(), "finite and above 0");
        match self.formulation {
            Formulation::CSvc { c } => domain("C", c, c > 0.0, "above 0")?,
            Formulation::EpsilonSvr { c, epsilon } => {
                positive("C", c)?;
                not_negative("epsilon", epsilon)?;
            }
            Formulation::NuSvr { c, .. } => positive("C", c)?,
            Formulation::NuSvc { .. } | Formulation::OneClass { .. } => {}
        }
        if let Some(nu) = self.formulation.nu() {
            domain("nu", nu, nu > 0.0 && nu <= 1.0, "above 0 and at most 1")?;
        }
        positive("the tolerance", self.tolerance)
    }

    /// The checked weights of a whole fit. Unlike a fold, it must have classes to tell apart.
    pub(super) fn weigh_all(&self, rows: usize, targets: &Targets) -> Result<Weights> {
        let weights = self.weigh(rows, targets, None)?;
        let classes = weights.class_totals.iter().filter(|&&total| total > 0.0).count();
        require!(
            self.formulation.task() != Task::Classify || classes > 1 || self.allow_single_class,
            "the rows hold only one class; a classifier needs at least two"
        );
        Ok(weights)
    }

    /// The checked weights of a fit on `chosen` among `rows` rows.
    pub(super) fn weigh(
        &self,
        rows: usize,
        targets: &Targets,
        chosen: Option<&[usize]>,
    ) -> Result<Weights> {
        self.check_parameters()?;
        require!(rows > 0, "there are no rows to fit");
        targets.check(self.formulation.task(), rows)?;
        let weights = Weights::new(self, rows, targets.labels(), chosen)?;
        if let Formulation::NuSvc { nu } = self.formulation {
            check_nu(nu, &weights.class_totals, targets.classes())?;
        }
        Ok(weights)
    }
}

/// Each class of a pair must supply half of nu × the pair's weight, so the lightest class and the
/// heaviest set the limit for all.
fn check_nu(nu: f64, totals: &[f64], classes: &[Label]) -> Result<()> {
    let present = || (0..totals.len()).filter(|&class| totals[class] > 0.0);
    let by_weight = |a: &usize, b: &usize| totals[*a].total_cmp(&totals[*b]);
    let (Some(light), Some(heavy)) = (present().min_by(by_weight), present().max_by(by_weight))
    else {
        return Ok(());
    };
    let largest = 2.0 * totals[light] / (totals[light] + totals[heavy]);
    // Sums of weights carry rounding errors, which must not refuse nu = 1 on balanced classes.
    if nu <= largest * (1.0 + 1e-9) {
        return Ok(());
    }
    let [first, second] = [light.min(heavy), light.max(heavy)].map(|class| classes[class].clone());
    Err(Error::InfeasibleNu { nu, largest, first, second })
}

pub(super) fn not_negative(name: &str, value: f64) -> Result<()> {
    domain(name, value, value >= 0.0 && value.is_finite(), "finite and at least 0")
}

fn domain(name: &str, value: f64, holds: bool, allowed: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Parameter { name: name.into(), value, allowed }) }
}
