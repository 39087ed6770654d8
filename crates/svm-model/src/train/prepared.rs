//! Training data made ready for kernel work.

use std::sync::Arc;

use rayon::prelude::*;
use svm_gram::{Gram, KernelGram, Options};
use svm_kernels::{Columns, Kernel, Points};

use super::{Fit, IntoTargets, Svm, Targets, precomputed::KernelRows, weights::check_rows};
use crate::{
    Error, IntoPoints, Model, Predictions, Result, Scaling,
    error::require,
    model::{Basis, Vectors},
};

/// Checked targets, scaled rows and a kernel with every parameter settled.
///
/// [`Svm::fit`] is these steps in a row. A search takes them one by one, to share the matrix:
///
/// ```
/// use svm_model::{Predictions, Svm};
///
/// let (rows, labels) = ([[0.0], [1.0], [4.0], [5.0], [0.5], [4.5]], [7, 7, 9, 9, 7, 9]);
/// let data = Svm::c_svc(1.0).prepare(&rows, &labels)?;
/// let gram = data.gram()?;
/// let mut previous = None;
/// for c in [1.0, 10.0, 100.0] {
///     let fit = Svm::c_svc(c).fit_rows(&*gram, data.targets(), &[0, 1, 2, 3], previous.as_ref())?;
///     assert_eq!(data.predict(&fit, &[4, 5])?, Predictions::Classes(vec![0, 1]));
///     previous = Some(fit);
/// }
/// # Ok::<(), svm_model::Error>(())
/// ```
pub struct Prepared<'a> {
    rows: Rows<'a>,
    targets: Arc<Targets>,
    options: Options,
}

enum Rows<'a> {
    Features { points: Points<'a>, kernel: Kernel, scaling: Option<Arc<Scaling>> },
    KernelValues(KernelRows<'a>),
}

impl Svm<'_> {
    /// Checks everything, scales the rows and settles the kernel's gamma.
    pub fn prepare<'p>(
        &self,
        rows: impl IntoPoints<'p>,
        targets: impl IntoTargets,
    ) -> Result<Prepared<'p>> {
        self.prepare_for(rows.into_points()?, targets.into_targets(self.formulation.task())?, true)
    }

    /// `scoring` says whether rows of weight 0 may yet be scored through the kernel matrix.
    pub(super) fn prepare_for<'p>(
        &self,
        points: Points<'p>,
        targets: Targets,
        scoring: bool,
    ) -> Result<Prepared<'p>> {
        let weights = self.weigh_all(points.len(), &targets)?;
        let rows = match &self.kernel {
            Some(kernel) => {
                let stand_ins = (!scoring).then(|| hide_absent(&points, &weights.of_row, kernel));
                self.settle(stand_ins.flatten().unwrap_or(points), kernel, weights.observed())?
            }
            None => Rows::KernelValues(KernelRows::new(points)?),
        };
        Ok(Prepared { rows, options: self.gram_options(&targets), targets: targets.into() })
    }

    /// The scaled rows and the targets of `data`, not copied, under this kernel and cache budget.
    /// A gamma left open comes from the rows and their own weights, without class weights.
    pub fn share<'d>(&self, data: &'d Prepared) -> Result<Prepared<'d>> {
        let rows = match (&data.rows, &self.kernel) {
            (Rows::Features { points, scaling, .. }, Some(kernel)) => Rows::Features {
                kernel: self.resolve(kernel, points, self.weights)?,
                points: points.view(),
                scaling: scaling.clone(),
            },
            (Rows::KernelValues(values), None) => {
                Rows::KernelValues(KernelRows::new(values.rows.view())?)
            }
            _ => return Err(Error::Data("a formula and a precomputed kernel do not mix".into())),
        };
        Ok(Prepared {
            rows,
            options: self.gram_options(&data.targets),
            targets: data.targets.clone(),
        })
    }

    fn settle<'p>(&self, points: Points<'p>, kernel: &Kernel, weights: &[f64]) -> Result<Rows<'p>> {
        let scaling = Scaling::learn(self.scale, &points, weights, kernel)?;
        let points = match &scaling {
            Some(scaling) => scaling.apply(&points)?,
            None => points,
        };
        let kernel = self.resolve(kernel, &points, Some(weights))?;
        Ok(Rows::Features { points, kernel, scaling: scaling.map(Arc::new) })
    }

    fn resolve(&self, kernel: &Kernel, points: &Points, weights: Option<&[f64]>) -> Result<Kernel> {
        Ok(kernel.resolve_within(points, weights, &Columns::range(self.first_column..))?)
    }
}

/// Even at weight 0, a wild row would set the kernel matrix's precision, overflow it or be refused.
/// If there is one, this is a copy in which a present row stands in for each absent one.
fn hide_absent(points: &Points, weights: &[f64], kernel: &Kernel) -> Option<Points<'static>> {
    if !weights.contains(&0.0) {
        return None;
    }
    let rows =
        |present: bool| (0..points.len()).filter(move |&row| (weights[row] > 0.0) == present);
    let largest = |present| {
        let values = rows(present).flat_map(|row| points.row(row).values());
        values.fold(0.0, |most, value| value.abs().max(most))
    };
    let is_refused = |row| kernel.check_point(points.row(row)).is_err();
    if largest(false) <= 2.0 * largest(true) && !rows(false).any(is_refused) {
        return None;
    }
    // An error names the first row at fault, so the stand-in had best come earlier.
    let mut latest = rows(true).next()?;
    let stand_in = |row: usize| {
        if weights[row] > 0.0 {
            latest = row;
        }
        latest
    };
    Some(points.select(&Vec::from_iter((0..points.len()).map(stand_in))))
}

/// [`Points::select`], on all threads where touching that much fresh memory takes a while.
fn copy_rows(points: &Points, rows: &[usize]) -> Points<'static> {
    let columns = points.columns();
    if points.is_sparse() || rows.len() * columns < 1 << 22 {
        return points.select(rows);
    }
    let mut values = vec![0.0; rows.len() * columns];
    let copies = values.par_chunks_mut(columns).zip(rows);
    copies.for_each(|(copy, &row)| copy.copy_from_slice(points.row(row).values()));
    Points::dense(values, rows.len(), columns).expect("the rows were valid")
}

impl Prepared<'_> {
    /// The targets.
    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    /// The scaled rows; `None` if they are kernel values.
    pub fn points(&self) -> Option<&Points<'_>> {
        match &self.rows {
            Rows::Features { points, .. } => Some(points),
            Rows::KernelValues(_) => None,
        }
    }

    /// The settled kernel; `None` if the rows are kernel values.
    pub fn kernel(&self) -> Option<&Kernel> {
        match &self.rows {
            Rows::Features { kernel, .. } => Some(kernel),
            Rows::KernelValues(_) => None,
        }
    }

    /// The kernel matrix, with its cache. Make one for all pairs, folds and values of C.
    pub fn gram(&self) -> Result<Box<dyn Gram + Send + '_>> {
        Ok(match &self.rows {
            Rows::Features { points, kernel, .. } => {
                Box::new(KernelGram::new(kernel, points, &self.options)?)
            }
            Rows::KernelValues(rows) => Box::new(rows.gram()?),
        })
    }

    /// The model of a fit on this data's [`gram`](Self::gram).
    pub fn model(&self, fit: Fit) -> Result<Model> {
        self.check_fit(&fit)?;
        let scaling = match &self.rows {
            Rows::Features { scaling, .. } => scaling.as_deref().cloned(),
            Rows::KernelValues(_) => None,
        };
        fit.into_model_with(|support| self.basis(support, scaling))
    }

    /// [`Fit::scores`] from the rows themselves, which is much faster with many classes.
    pub fn scores(&self, fit: &Fit, rows: &[usize]) -> Result<Vec<f64>> {
        self.bare_model(fit)?.scores(self.select(rows)?)
    }

    /// [`Fit::predict`] from the rows themselves, which is much faster with many classes.
    pub fn predict(&self, fit: &Fit, rows: &[usize]) -> Result<Predictions> {
        self.bare_model(fit)?.predict(self.select(rows)?)
    }

    /// A model of rows that are scaled already.
    pub(super) fn bare_model(&self, fit: &Fit) -> Result<Model> {
        self.check_fit(fit)?;
        let expansion = fit.expansion()?;
        let basis = self.basis(&expansion.support, None);
        Ok(Model::new(fit.report.formulation.kind(), fit.classes.clone(), basis, expansion))
    }

    pub(super) fn select(&self, rows: &[usize]) -> Result<Points<'static>> {
        check_rows(rows, self.all_rows().len())?;
        Ok(self.all_rows().select(rows))
    }

    /// The scaled rows, or the rows of kernel values.
    pub fn all_rows(&self) -> &Points<'_> {
        match &self.rows {
            Rows::Features { points, .. } => points,
            Rows::KernelValues(values) => &values.rows,
        }
    }

    fn basis(&self, support: &[usize], scaling: Option<Scaling>) -> Basis {
        match &self.rows {
            Rows::Features { points, kernel, .. } => {
                Basis::Vectors(Vectors::new(kernel.clone(), copy_rows(points, support), scaling))
            }
            Rows::KernelValues(rows) => rows.basis(support),
        }
    }

    fn check_fit(&self, fit: &Fit) -> Result<()> {
        let (fitted, rows) = (fit.report.rows, self.all_rows().len());
        require!(fitted == rows, "the fit is of {fitted} rows, not {rows}");
        Ok(())
    }
}
