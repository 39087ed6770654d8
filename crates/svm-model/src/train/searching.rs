//! What a search needs to know of the parameters that it varies.

use std::time::Duration;

use super::{ClassWeights, IntoTargets, Prepared, Svm};
use crate::{Formulation, IntoPoints, Kernel, Result, Task};

impl<'a> Svm<'a> {
    /// As [`prepare`](Self::prepare), for folds to share: scaling and gamma follow the features
    /// and the rows' own weights, and no label. C, nu and epsilon are left for each fit to check.
    pub fn prepare_for_folds<'p>(
        &self,
        rows: impl IntoPoints<'p>,
        targets: impl IntoTargets,
    ) -> Result<Prepared<'p>> {
        let always_valid = self.clone().formulation(match self.task() {
            Task::Classify => Formulation::CSvc { c: 1.0 },
            Task::Regress => Formulation::NuSvr { c: 1.0, nu: 1.0 },
            Task::Outliers => Formulation::OneClass { nu: 1.0 },
        });
        let data =
            always_valid.clone().class_weights(ClassWeights::Equal).prepare(rows, targets)?;
        always_valid.check(data.all_rows().len(), data.targets())?;
        Ok(data)
    }

    /// What its models predict.
    pub fn task(&self) -> Task {
        self.formulation.task()
    }

    /// What was given to [`kernel`](Self::kernel); `None` if the rows are kernel values.
    pub fn formula(&self) -> Option<&Kernel> {
        self.kernel.as_ref()
    }

    /// What was given to [`weights`](Self::weights).
    pub fn row_weights(&self) -> Option<&'a [f64]> {
        self.weights
    }

    /// What was given to [`time_limit`](Self::time_limit).
    pub fn time_allowed(&self) -> Option<Duration> {
        self.time_limit
    }

    /// A line that differs between any two whose fits of the same rows, weights, kernel and
    /// formulation may give other scores.
    pub fn fingerprint(&self) -> String {
        let Self { scale, target_scale, class_weights, tolerance, .. } = self;
        let limits = (self.max_iterations, self.time_limit);
        format!("{:?}", (scale, target_scale, class_weights, tolerance, limits))
    }
}
