//! The parameters of a fit.

use std::time::Duration;

use svm_kernels::Kernel;

use super::{ClassWeights, Observer};
use crate::{Formulation, Model, Scale};

/// The unit in which a regression measures its targets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TargetScale {
    /// Their own, as in LIBSVM.
    #[default]
    None,
    /// Their standard deviation: C, epsilon and the tolerance then suit a target of any size.
    /// The model still predicts in the targets' own unit.
    Standard,
    /// As `Standard`, except that epsilon is in the targets' own unit.
    StandardButEpsilon,
}

/// The parameters of a fit. They are checked when it begins, before any kernel work.
///
/// ```
/// use svm_model::{Scale, Svm, TargetScale};
///
/// let (areas, prices) = ([[50.0], [80.0], [120.0], [200.0]], [2e5, 3e5, 4.5e5, 7e5]);
/// let svm = Svm::epsilon_svr(10.0, 0.01).scale(Scale::Auto).scale_targets(TargetScale::Standard);
/// let price = svm.fit(&areas, &prices)?.scores(&[[80.0]])?[0];
/// assert!((price - 3e5).abs() < 1e4);
/// # Ok::<(), svm_model::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Svm<'a> {
    pub(super) formulation: Formulation,
    /// `None` if the rows are kernel values.
    pub(super) kernel: Option<Kernel>,
    pub(super) first_column: u32,
    pub(super) scale: Scale,
    pub(super) target_scale: TargetScale,
    pub(super) weights: Option<&'a [f64]>,
    pub(super) class_weights: ClassWeights,
    pub(super) class_weights_as_costs: bool,
    pub(super) allow_single_class: bool,
    pub(super) probabilities: bool,
    pub(super) seed: u64,
    pub(super) tolerance: f64,
    pub(super) shrinking: bool,
    pub(super) max_iterations: Option<u64>,
    pub(super) time_limit: Option<Duration>,
    pub(super) cache_bytes: Option<usize>,
    pub(super) warm_start: Option<&'a Model>,
    pub(super) observer: &'a dyn Observer,
}

impl<'a> Svm<'a> {
    /// Any formulation, with the kernel `rbf`, no scaling and a tolerance of 0.001.
    pub fn new(formulation: Formulation) -> Self {
        Self {
            formulation,
            kernel: Some(Kernel::default()),
            first_column: 0,
            scale: Scale::None,
            target_scale: TargetScale::None,
            weights: None,
            class_weights: ClassWeights::Equal,
            class_weights_as_costs: false,
            allow_single_class: false,
            probabilities: false,
            seed: 0,
            tolerance: 1e-3,
            shrinking: true,
            max_iterations: None,
            time_limit: None,
            cache_bytes: None,
            warm_start: None,
            observer: &(),
        }
    }

    /// A classifier that pays `c` for each unit of margin error.
    pub fn c_svc(c: f64) -> Self {
        Self::new(Formulation::CSvc { c })
    }

    /// A classifier that allows no margin error. Classes that overlap end in an error.
    pub fn hard_margin() -> Self {
        Self::c_svc(f64::INFINITY)
    }

    /// A classifier with at most the share `nu` of margin errors.
    pub fn nu_svc(nu: f64) -> Self {
        Self::new(Formulation::NuSvc { nu })
    }

    /// A regression that pays `c` for each unit of error beyond `epsilon`.
    pub fn epsilon_svr(c: f64, epsilon: f64) -> Self {
        Self::new(Formulation::EpsilonSvr { c, epsilon })
    }

    /// A regression whose tube leaves out at most the share `nu` of the rows.
    pub fn nu_svr(c: f64, nu: f64) -> Self {
        Self::new(Formulation::NuSvr { c, nu })
    }

    /// An outlier detector that rejects at most the share `nu` of the rows. Its targets are `()`.
    pub fn one_class(nu: f64) -> Self {
        Self::new(Formulation::OneClass { nu })
    }

    /// Changes the formulation and keeps all else.
    pub fn formulation(self, formulation: Formulation) -> Self {
        Self { formulation, ..self }
    }

    /// The kernel. A gamma left open becomes 1 / (columns × variance of all scaled values).
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// Leaves the columns below this out of the rule for gamma. Give 1 for data that number their
    /// features from 1, where column 0 is no feature.
    pub fn first_column(self, first_column: u32) -> Self {
        Self { first_column, ..self }
    }

    /// The rows are kernel values: a dense square matrix, or sparse rows in LIBSVM's layout, where
    /// column 0 numbers the row from 1 and column `j` holds its value against number `j`.
    /// A matrix that is plainly not positive semidefinite is refused.
    pub fn precomputed(self) -> Self {
        Self { kernel: None, ..self }
    }

    /// Scales the columns. The model keeps the scaling and applies it when it predicts.
    /// Kernel values are never scaled.
    pub fn scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Scales the targets of a regression. Other tasks ignore this.
    pub fn scale_targets(self, target_scale: TargetScale) -> Self {
        Self { target_scale, ..self }
    }

    /// A weight for each row. It means repetition, also in scaling and in the rule for gamma,
    /// and 0 means absence.
    pub fn weights(self, weights: impl Into<Option<&'a [f64]>>) -> Self {
        Self { weights: weights.into(), ..self }
    }

    /// A factor on the weights of each class's rows.
    pub fn class_weights(self, class_weights: ClassWeights) -> Self {
        Self { class_weights, ..self }
    }

    /// Whether class weights only price errors, as in LIBSVM and scikit-learn, and so count
    /// neither in scaling, nor in the rule for gamma, nor in probabilities. Off by default.
    pub fn class_weights_as_costs(self, class_weights_as_costs: bool) -> Self {
        Self { class_weights_as_costs, ..self }
    }

    /// Whether rows of a single class give a model that always predicts it, as in LIBSVM,
    /// rather than an error. Off by default.
    pub fn allow_single_class(self, allow_single_class: bool) -> Self {
        Self { allow_single_class, ..self }
    }

    /// Whether to fit a [`Calibration`](crate::Calibration) too. It changes no score.
    pub fn probabilities(self, probabilities: bool) -> Self {
        Self { probabilities, ..self }
    }

    /// Seeds the folds behind the probabilities. Nothing else is random.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The largest violation of the optimality conditions that counts as solved.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Whether the solver sets settled rows aside. It only affects speed. On by default.
    pub fn shrinking(self, shrinking: bool) -> Self {
        Self { shrinking, ..self }
    }

    /// Stops each pair of classes after so many iterations. The report's status tells.
    pub fn max_iterations(self, limit: impl Into<Option<u64>>) -> Self {
        Self { max_iterations: limit.into(), ..self }
    }

    /// Stops solving after this time, all pairs together. The report's status tells.
    pub fn time_limit(self, limit: impl Into<Option<Duration>>) -> Self {
        Self { time_limit: limit.into(), ..self }
    }

    /// The budget for kernel values, which all pairs and folds share.
    pub fn cache_bytes(self, bytes: usize) -> Self {
        Self { cache_bytes: Some(bytes), ..self }
    }

    /// Starts from an earlier model of the same rows, or of their first part. Any model gives the
    /// same optimum; a similar one gives it sooner.
    pub fn warm_start(self, model: impl Into<Option<&'a Model>>) -> Self {
        Self { warm_start: model.into(), ..self }
    }

    /// Reports progress to `observer`, which can also cancel.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Self { observer, ..self }
    }

    pub(super) fn is_proven_psd(&self) -> bool {
        self.kernel.as_ref().is_some_and(Kernel::is_proven_psd)
    }
}
