//! Kernels that adapt to their training rows.

mod conformal;
mod weights;

use std::time::Instant;

use svm_model::{
    Error, Fit, Followed, IntoPoints, IntoTargets, Kernel, Model, Path, Points, Prepared, Result,
    Svm,
};

use crate::Fitted;

/// How a kernel adapts to the training rows. The result is an ordinary formula, the model's
/// [`kernel`](Model::kernel).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Learning {
    /// It stays as it is.
    #[default]
    Fixed,
    /// Multiple kernel learning: the kernel is a sum, whose terms get the weights that give the
    /// widest margin.
    Weights {
        /// The weights' p-norm is held fixed, for this p of at least 1. At 1, useless terms get
        /// weights near 0; the larger it is, the more equal the weights stay.
        norm: f64,
    },
    /// Amari and Wu's second pass: fit, magnify the kernel around the support vectors, fit again.
    Conformal {
        /// A factor above 0 on how far the magnified region reaches; 1 is usual.
        spread: f64,
    },
}

/// A fit, with its own data if its kernel was learned.
pub(crate) struct Trained<'d> {
    fit: Fit,
    learned: Option<Prepared<'d>>,
}

/// What a kernel is learned from.
struct Lesson<'a, 'd> {
    svm: &'a Svm<'a>,
    data: &'d Prepared<'d>,
    kernel: &'d Kernel,
    points: &'d Points<'d>,
    rows: &'a [usize],
    start: Instant,
}

impl Learning {
    /// Learns the kernel, and fits a model with it. The time limit is for all passes together.
    pub fn fit<'p>(
        self,
        svm: &Svm,
        rows: impl IntoPoints<'p>,
        targets: impl IntoTargets,
    ) -> Result<Model> {
        self.fit_prepared(svm, &svm.prepare(rows, targets)?)
    }

    pub(crate) fn fit_prepared(self, svm: &Svm, data: &Prepared) -> Result<Model> {
        let rows = Vec::from_iter(0..data.all_rows().len());
        let start = Instant::now();
        // The first matrix and its cache end here, before the next is made.
        let first =
            self.first_pass(svm, data, &mut Path::new(&*data.gram()?, data.targets(), &rows))?;
        self.refine(svm, data, &rows, first, start)?.fitted(data, None).model()
    }

    /// Fits `rows` of `data`, as the next step of their `path`.
    pub(crate) fn train<'d>(
        self,
        svm: &Svm,
        data: &'d Prepared,
        rows: &[usize],
        path: &mut Path,
    ) -> Result<Trained<'d>> {
        let start = Instant::now();
        self.refine(svm, data, rows, self.first_pass(svm, data, path)?, start)
    }

    /// `kernel` is `None` for a precomputed one.
    pub(crate) fn check(self, kernel: Option<&Kernel>) -> Result<()> {
        let (name, value, allowed) = match self {
            Self::Weights { norm } if !(1.0..f64::INFINITY).contains(&norm) => {
                ("the norm", norm, "finite and at least 1")
            }
            Self::Conformal { spread } if !(spread > 0.0 && spread.is_finite()) => {
                ("the spread", spread, "finite and above 0")
            }
            Self::Fixed => return Ok(()),
            _ if kernel.is_none() => {
                return Err(Error::Data("a precomputed kernel cannot be learned".into()));
            }
            Self::Weights { .. } => return kernel.map(weights::terms).transpose().map(drop),
            Self::Conformal { .. } => return Ok(()),
        };
        Err(Error::Parameter { name: name.into(), value, allowed })
    }

    fn first_pass(self, svm: &Svm, data: &Prepared, path: &mut Path) -> Result<Fit> {
        self.check(data.kernel())?;
        if self == Self::Fixed {
            path.fit(svm)
        } else {
            path.fit(&svm.clone().probabilities(false))
        }
    }

    fn refine<'d>(
        self,
        svm: &Svm,
        data: &'d Prepared,
        rows: &[usize],
        first: Fit,
        start: Instant,
    ) -> Result<Trained<'d>> {
        let lesson = data.kernel().zip(data.points());
        let lesson =
            lesson.map(|(kernel, points)| Lesson { svm, data, kernel, points, rows, start });
        match (self, lesson) {
            (Self::Weights { norm }, Some(lesson)) => weights::learn(&lesson, norm, &first),
            (Self::Conformal { spread }, Some(lesson)) => {
                lesson.fit(svm.clone().kernel(conformal::magnify(&lesson, spread, &first)?), &first)
            }
            _ => Ok(Trained { fit: first, learned: None }),
        }
    }
}

impl Trained<'_> {
    /// `data` and `held_out` are those of the kernel as it was given.
    pub fn fitted<'t>(&'t self, data: &'t Prepared, held_out: Option<&'t Followed>) -> Fitted<'t> {
        let held_out = held_out.filter(|_| self.learned.is_none());
        Fitted { data: self.learned.as_ref().unwrap_or(data), fit: &self.fit, held_out }
    }
}

impl<'d> Lesson<'_, 'd> {
    /// Fits the rows with another kernel, in the time that is left.
    fn fit(&self, svm: Svm, previous: &Fit) -> Result<Trained<'d>> {
        let left = svm.time_allowed().map(|limit| limit.saturating_sub(self.start.elapsed()));
        let (data, svm) = (svm.share(self.data)?, svm.time_limit(left));
        let fit = svm.fit_rows(&*data.gram()?, data.targets(), self.rows, Some(previous))?;
        Ok(Trained { fit, learned: Some(data) })
    }

    /// Up to `most` of the rows that have weight.
    fn sample(&self, most: usize) -> Points<'static> {
        let is_present =
            |row: &usize| self.svm.row_weights().is_none_or(|weights| weights[*row] > 0.0);
        let present = Vec::from_iter(self.rows.iter().copied().filter(is_present));
        self.points.select(&evenly(&present, most))
    }
}

/// Up to `most` of `rows`, spread over them all.
fn evenly(rows: &[usize], most: usize) -> Vec<usize> {
    let count = rows.len().min(most);
    (0..count).map(|at| rows[at * rows.len() / count]).collect()
}
