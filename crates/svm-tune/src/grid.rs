//! The points of a search.

use svm_kernels::Parameter;
use svm_model::{Formulation, Kernel, Result, Svm};

use crate::require;

/// The most points that a [`Grid`] may have.
pub const MAX_CANDIDATES: usize = 1_000_000;

/// One point of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// The problem, with its C, nu and epsilon.
    pub formulation: Formulation,
    /// `None` keeps the search's own kernel, or its precomputed matrix.
    pub kernel: Option<Kernel>,
    /// Which of its grid's formulas it comes from.
    pub formula: usize,
    /// Its place on each axis that applies to that formula.
    pub values: Vec<(String, f64)>,
}

impl Candidate {
    /// A point on no grid.
    pub fn new(formulation: Formulation, kernel: impl Into<Option<Kernel>>) -> Self {
        Self { formulation, kernel: kernel.into(), formula: 0, values: Vec::new() }
    }

    /// `svm` with this formulation and kernel.
    pub(crate) fn apply<'a>(&self, svm: &Svm<'a>) -> Svm<'a> {
        let svm = svm.clone().formulation(self.formulation);
        self.kernel.iter().cloned().fold(svm, Svm::kernel)
    }

    /// This point with one parameter changed.
    fn with(&self, name: &str, value: f64) -> Result<Self> {
        let mut changed = self.clone();
        match parameter(&mut changed.formulation, name) {
            Some(parameter) => *parameter = value,
            None => {
                let kernel = changed.kernel.unwrap_or_default();
                changed.kernel = Some(kernel.with_parameter(name, value)?);
            }
        }
        Svm::new(changed.formulation).check_parameters().map(|()| changed)
    }
}

impl From<Formulation> for Candidate {
    fn from(formulation: Formulation) -> Self {
        Self::new(formulation, None)
    }
}

/// Every combination of some formulas and some values of their parameters.
#[derive(Clone, Debug)]
#[must_use]
pub struct Grid {
    pub(crate) formulation: Formulation,
    pub(crate) formulas: Vec<Option<Kernel>>,
    pub(crate) axes: Vec<Axis>,
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub name: String,
    pub values: Vec<f64>,
    /// The parameters that it sets, each to its value times a factor.
    pub parameters: Vec<(String, f64)>,
    /// The only formula that it is for.
    pub formula: Option<usize>,
}

impl Grid {
    /// The one point of this formulation and the search's own kernel.
    pub fn new(formulation: Formulation) -> Self {
        Self { formulation, formulas: vec![None], axes: Vec::new() }
    }

    /// The kernels to try. Without any, an axis of a kernel's parameter is one of `rbf`'s.
    pub fn formulas(self, formulas: impl IntoIterator<Item = Kernel>) -> Self {
        Self { formulas: formulas.into_iter().map(Some).collect(), ..self }
    }

    /// Tries these values of `C`, `nu`, `epsilon` or any name that [`Kernel::with_parameter`]
    /// takes. A formula without that parameter skips the axis.
    pub fn axis(mut self, name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (values, parameters) = (values.into_iter().collect(), vec![(name.into(), 1.0)]);
        self.axes.push(Axis { name: name.into(), values, parameters, formula: None });
        self
    }

    /// All points, formula after formula, with the last axis running fastest.
    pub fn candidates(&self) -> Result<Vec<Candidate>> {
        require(!self.formulas.is_empty(), || "the grid has no formula".into())?;
        self.axes.iter().try_for_each(|axis| self.check(axis))?;
        let mut all = Vec::new();
        for formula in 0..self.formulas.len() {
            let mut points = vec![self.origin(formula)];
            for axis in self.axes.iter().filter(|axis| self.applies(axis, formula)) {
                let name = &axis.name;
                let is_new = points[0].values.iter().all(|known| known.0 != *name);
                require(is_new, || format!("the grid has two axes for {name}"))?;
                let count = all.len() + points.len().saturating_mul(axis.values.len());
                require(count <= MAX_CANDIDATES, || {
                    format!("the grid has more than {MAX_CANDIDATES} points")
                })?;
                points =
                    points.iter().flat_map(|point| axis.through(point)).collect::<Result<_>>()?;
            }
            all.append(&mut points);
        }
        Ok(all)
    }

    /// A formula's kernel with the first value of each axis, so that only the rest is left open.
    pub(crate) fn first_kernel(&self, formula: usize) -> Result<Option<Kernel>> {
        let mut axes = self.axes.iter().filter(|axis| self.applies(axis, formula));
        let step = |point: Candidate, axis: &Axis| {
            let first = axis.through(&point).next();
            first.unwrap_or(Ok(point))
        };
        Ok(axes.try_fold(self.origin(formula), step)?.kernel)
    }

    fn origin(&self, formula: usize) -> Candidate {
        Candidate { formula, ..Candidate::new(self.formulation, self.formulas[formula].clone()) }
    }

    fn applies(&self, axis: &Axis, formula: usize) -> bool {
        if let Some(only) = axis.formula {
            return only == formula;
        }
        // A name that the formula has twice is an error, which setting it will report.
        let kernel = self.formulas[formula].clone().unwrap_or_default();
        let is_namesake = |own: &Parameter| {
            let part = own.name.rsplit_once('.').unwrap_or_default().0;
            kernel.with_parameter(&format!("{part}.{}", axis.name), 1.0).is_ok()
        };
        self.origin(formula).with(&axis.name, 1.0).is_ok()
            || kernel.parameters().iter().any(is_namesake)
    }

    fn check(&self, axis: &Axis) -> Result<()> {
        let name = &axis.name;
        require(!axis.values.is_empty(), || format!("the grid has no values for {name}"))?;
        if (0..self.formulas.len()).any(|formula| self.applies(axis, formula)) {
            return Ok(());
        }
        require(!["C", "nu", "epsilon"].contains(&&**name), || {
            format!("{} has no parameter {name}", self.formulation.kind())
        })?;
        self.origin(0).with(name, 1.0).map(drop)
    }
}

impl Axis {
    /// `point` at each value of this axis.
    fn through(&self, point: &Candidate) -> impl Iterator<Item = Result<Candidate>> {
        self.values.iter().map(move |&value| {
            let mut moved = point.clone();
            for (name, factor) in &self.parameters {
                moved = moved.with(name, value * factor)?;
            }
            moved.values.push((self.name.clone(), value));
            Ok(moved)
        })
    }
}

pub(crate) fn parameter<'f>(formulation: &'f mut Formulation, name: &str) -> Option<&'f mut f64> {
    use Formulation::*;
    match (name, formulation) {
        ("C", CSvc { c } | EpsilonSvr { c, .. } | NuSvr { c, .. }) => Some(c),
        ("nu", NuSvc { nu } | NuSvr { nu, .. } | OneClass { nu }) => Some(nu),
        ("epsilon", EpsilonSvr { epsilon, .. }) => Some(epsilon),
        _ => None,
    }
}
