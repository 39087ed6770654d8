//! From the machines of a fit to a model.

use super::Fit;
use crate::{Calibration, Expansion, Model, Result, Task, error::require, model::Basis, pairs};

impl Fit {
    /// A model that predicts from kernel values. [`Prepared::model`](super::Prepared::model) gives
    /// one that predicts from features.
    pub fn into_model(self) -> Result<Model> {
        let width = Some(self.report.rows);
        self.into_model_with(|support| Basis::Given { columns: support.to_vec(), width })
    }

    pub(super) fn into_model_with(self, basis: impl FnOnce(&[usize]) -> Basis) -> Result<Model> {
        let expansion = self.expansion()?;
        require!(expansion.is_finite(), "the coefficients overflow: scale the data or lower C");
        let calibration = self.calibration();
        let Self { classes, mut report, machines, .. } = self;
        report.outcomes = machines.into_iter().map(|machine| machine.outcome).collect();
        let kind = report.formulation.kind();
        let model = Model::new(kind, classes, basis(&expansion.support), expansion);
        Ok(Model { calibration, report: Some(report), ..model })
    }

    fn calibration(&self) -> Option<Calibration> {
        let mut parts = self.machines.iter().map(|machine| machine.calibration.as_deref());
        if self.task() != Task::Classify {
            return parts.next()?.cloned();
        }
        let sigmoid = |part: Option<&Calibration>| match part? {
            Calibration::Sigmoids(one) => one.first().copied(),
            _ => None,
        };
        let sigmoids: Vec<_> = parts.map(sigmoid).collect::<Option<_>>()?;
        self.calibrated.then_some(Calibration::Sigmoids(sigmoids))
    }

    /// Lays the machines out over the union of their support vectors.
    pub(super) fn expansion(&self) -> Result<Expansion> {
        self.check_complete()?;
        let biases = self.machines.iter().map(|machine| machine.bias).collect();
        let classify = self.task() == Task::Classify;
        if let [only] = &self.machines[..] {
            let (count, first) = (only.rows.len(), only.first_class_rows);
            let class_sizes = if classify { vec![first, count - first] } else { vec![count] };
            let (support, coefficients) = (only.rows.clone(), only.coefficients.clone());
            return Ok(Expansion { support, class_sizes, coefficients, biases });
        }

        let classes = self.classes.len();
        let mut class_of = vec![None; self.report.rows];
        for ((i, j), machine) in pairs(classes).zip(&self.machines) {
            for (place, &row) in machine.rows.iter().enumerate() {
                class_of[row] = Some(if place < machine.first_class_rows { i } else { j });
            }
        }
        let mut support: Vec<_> =
            (0..class_of.len()).filter(|&row| class_of[row].is_some()).collect();
        support.sort_by_key(|&row| class_of[row]);
        let (mut class_sizes, mut position) = (vec![0; classes], vec![0; class_of.len()]);
        class_of.iter().flatten().for_each(|&class| class_sizes[class] += 1);
        support.iter().enumerate().for_each(|(place, &row)| position[row] = place);

        let mut coefficients = vec![0.0; classes.saturating_sub(1) * support.len()];
        for ((i, j), machine) in pairs(classes).zip(&self.machines) {
            for (&row, &coefficient) in machine.rows.iter().zip(&machine.coefficients) {
                let line = if class_of[row] == Some(i) { j - 1 } else { i };
                coefficients[line * support.len() + position[row]] = coefficient;
            }
        }
        Ok(Expansion { support, class_sizes, coefficients, biases })
    }
}
