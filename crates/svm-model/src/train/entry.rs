//! The ways to begin a fit.

use svm_gram::{Gram, Options};

use super::{Fit, IntoTargets, Svm, Targets, job::Job};
use crate::{IntoPoints, Model, Result};

impl Svm<'_> {
    /// Fits a model.
    pub fn fit<'p>(&self, rows: impl IntoPoints<'p>, targets: impl IntoTargets) -> Result<Model> {
        let targets = targets.into_targets(self.formulation.task())?;
        let data = self.prepare_for(rows.into_points()?, targets, false)?;
        let fit = self.fit_all(&*data.gram()?, data.targets())?;
        data.model(fit)
    }

    /// Fits a model on any kernel matrix, such as a function of strings. It predicts from
    /// kernel values: see [`Queries`](crate::Queries). The kernel and scaling set here are unused.
    pub fn fit_gram(&self, gram: &dyn Gram, targets: impl IntoTargets) -> Result<Model> {
        let targets = targets.into_targets(self.formulation.task())?;
        self.check(gram.len(), &targets)?;
        svm_gram::check_definite(gram)?;
        self.clone().precomputed().fit_all(gram, &targets)?.into_model()
    }

    /// The options for a kernel matrix of your own making: the cache budget, and the classes,
    /// so that pairs share cached values.
    pub fn gram_options(&self, targets: &Targets) -> Options {
        let default = Options::default();
        Options {
            cache_bytes: self.cache_bytes.unwrap_or(default.cache_bytes),
            groups: targets.labels().map(|labels| labels.indices().to_vec()),
            ..default
        }
    }

    /// Fits some rows of a kernel matrix, as if there were no others: the step of a search.
    ///
    /// `gram` is the matrix of this kernel; call [`precomputed`](Self::precomputed) if it is not.
    /// `targets` and weights cover all its rows. A row listed twice counts twice. `previous`
    /// should be a fit of the same rows, such as the one for the C before.
    pub fn fit_rows(
        &self,
        gram: &dyn Gram,
        targets: &Targets,
        rows: &[usize],
        previous: Option<&Fit>,
    ) -> Result<Fit> {
        Job::new(self, gram, targets, Some(rows))?.run(None, previous.map(Into::into))
    }

    /// Fits some of the [`pairs`](crate::pairs) of classes, given by position, on all rows of a
    /// kernel matrix: one worker's share. [`Fit::merge`] joins the shares.
    pub fn fit_pairs(&self, gram: &dyn Gram, targets: &Targets, pairs: &[usize]) -> Result<Fit> {
        Job::new(self, gram, targets, None)?.run(Some(pairs), self.warm_start.map(Into::into))
    }

    fn fit_all(&self, gram: &dyn Gram, targets: &Targets) -> Result<Fit> {
        Job::new(self, gram, targets, None)?.run(None, self.warm_start.map(Into::into))
    }
}
