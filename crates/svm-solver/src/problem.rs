//! The formulations of Chang and Lin's "LIBSVM: a library for support vector machines", each as
//! an instance of the one [`Program`].

use std::sync::Arc;

use crate::error::require;
use crate::program::{Program, Variable};
use crate::{Error, Product};

/// A training problem on some rows of a kernel matrix.
///
/// Every slice given to a constructor has one value per row. A bound or a weight of 2 is the same
/// as having the row twice, and 0 as not having it.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) program: Program,
    pub(crate) kind: Kind,
    pub(crate) guess: Vec<f64>,
    pub(crate) known: Arc<Product>,
}

/// What must be done beside solving the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Plain,
    HardMargin,
    NuSvc { nu: f64 },
    NuSvr,
    OneClass,
}

impl Problem {
    /// Classification, with each α at most its bound: C times the row's weight.
    ///
    /// Infinite bounds ask for a hard margin.
    pub fn c_svc(rows: &[usize], positive: &[bool], bounds: &[f64]) -> Result<Self, Error> {
        check_count(rows, positive.len(), "labels")?;
        check_bounds(rows, bounds, true)?;
        let is_hard = bounds.contains(&f64::INFINITY);
        require(
            !is_hard || bounds.iter().all(|&bound| bound == 0.0 || bound == f64::INFINITY),
            || "either all bounds are infinite, for a hard margin, or none is".to_owned(),
        )?;
        let variables =
            signs(positive).zip(bounds).map(|(sign, bound)| Variable::new(sign, sign * bound, 0));
        Ok(Self::new(
            if is_hard { Kind::HardMargin } else { Kind::Plain },
            rows,
            variables,
            vec![0.0],
        ))
    }

    /// Classification in which at most a share `nu` of the weight violates the margin, and at
    /// least that share supports it.
    pub fn nu_svc(
        rows: &[usize],
        positive: &[bool],
        weights: &[f64],
        nu: f64,
    ) -> Result<Self, Error> {
        check_count(rows, positive.len(), "labels")?;
        let (total, half) = (check_bounds(rows, weights, false)?, check_nu(nu)? / 2.0);
        let class_weight = |class: bool| -> f64 {
            weights
                .iter()
                .zip(positive)
                .filter(|entry| *entry.1 == class)
                .map(|entry| entry.0)
                .sum()
        };
        let smaller = class_weight(true).min(class_weight(false));
        if smaller == 0.0 || half * total > smaller * (1.0 + 1e-12) {
            return Err(Error::InfeasibleNu { nu, largest: (2.0 * smaller / total).max(0.0) });
        }
        let variables = signs(positive)
            .zip(weights)
            .map(|(sign, weight)| Variable::new(0.0, sign * weight, usize::from(sign < 0.0)));
        Ok(Self::new(Kind::NuSvc { nu }, rows, variables, vec![half * total, -half * total]))
    }

    /// Regression that ignores errors up to `epsilon`. The bounds are C times each row's weight.
    pub fn epsilon_svr(
        rows: &[usize],
        targets: &[f64],
        bounds: &[f64],
        epsilon: f64,
    ) -> Result<Self, Error> {
        check_targets(rows, targets)?;
        check_bounds(rows, bounds, true)?;
        require(epsilon >= 0.0 && epsilon.is_finite(), || {
            format!("epsilon is {epsilon}; it must be 0 or more")
        })?;
        let sides = |(target, &bound)| {
            [Variable::new(target - epsilon, bound, 0), Variable::new(target + epsilon, -bound, 0)]
        };
        Ok(Self::new(Kind::Plain, rows, targets.iter().zip(bounds).flat_map(sides), vec![0.0]))
    }

    /// Regression whose tube leaves out at most a share `nu` of the weight.
    pub fn nu_svr(rows: &[usize], targets: &[f64], bounds: &[f64], nu: f64) -> Result<Self, Error> {
        check_targets(rows, targets)?;
        let half = check_bounds(rows, bounds, false)? * check_nu(nu)? / 2.0;
        let sides =
            |(&target, &bound)| [Variable::new(target, bound, 0), Variable::new(target, -bound, 1)];
        Ok(Self::new(
            Kind::NuSvr,
            rows,
            targets.iter().zip(bounds).flat_map(sides),
            vec![half, -half],
        ))
    }

    /// A region that leaves out at most a share `nu` of the weight.
    pub fn one_class(rows: &[usize], weights: &[f64], nu: f64) -> Result<Self, Error> {
        let total = check_bounds(rows, weights, false)? * check_nu(nu)?;
        let variables = weights.iter().map(|&weight| Variable::new(0.0, weight, 0));
        Ok(Self::new(Kind::OneClass, rows, variables, vec![total]))
    }

    /// Starts from these coefficients, such as a similar problem's, after making them feasible.
    ///
    /// # Panics
    /// Unless there is one per row.
    #[must_use]
    pub fn warm_start(mut self, coefficients: &[f64]) -> Self {
        assert_eq!(
            coefficients.len(),
            self.guess.len(),
            "a warm start needs one coefficient per row"
        );
        self.guess =
            coefficients.iter().map(|&beta| if beta.is_finite() { beta } else { 0.0 }).collect();
        self
    }

    /// Saves most of the work of a [`warm_start`](Self::warm_start) from a solution that was found
    /// on the same matrix and has this product. That of other rows is ignored.
    #[must_use]
    pub fn knowing(self, known: Arc<Product>) -> Self {
        Self { known, ..self }
    }

    fn new(
        kind: Kind,
        rows: &[usize],
        variables: impl Iterator<Item = Variable>,
        totals: Vec<f64>,
    ) -> Self {
        let variables: Vec<Variable> = variables.collect();
        let sides = variables.len().checked_div(rows.len()).unwrap_or(1);
        Self {
            program: Program { rows: rows.to_vec(), sides, variables, totals },
            kind,
            guess: vec![0.0; rows.len()],
            known: Arc::default(),
        }
    }
}

fn signs(positive: &[bool]) -> impl Iterator<Item = f64> {
    positive.iter().map(|&positive| if positive { 1.0 } else { -1.0 })
}

fn check_count(rows: &[usize], count: usize, what: &str) -> Result<(), Error> {
    require(count == rows.len(), || format!("there are {} rows, but {count} {what}", rows.len()))
}

/// Returns their sum.
fn check_bounds(rows: &[usize], bounds: &[f64], may_be_infinite: bool) -> Result<f64, Error> {
    check_count(rows, bounds.len(), "weights")?;
    for (row, &bound) in rows.iter().zip(bounds) {
        require(bound >= 0.0 && (may_be_infinite || bound.is_finite()), || {
            format!("the weight or bound of row {row} is {bound}; it must be finite, and 0 or more")
        })?;
    }
    Ok(bounds.iter().sum())
}

fn check_targets(rows: &[usize], targets: &[f64]) -> Result<(), Error> {
    check_count(rows, targets.len(), "targets")?;
    rows.iter().zip(targets).try_for_each(|(row, target)| {
        require(target.is_finite(), || {
            format!("the target of row {row} is {target}; it must be finite")
        })
    })
}

fn check_nu(nu: f64) -> Result<f64, Error> {
    require(nu > 0.0 && nu <= 1.0, || format!("nu is {nu}; it must be above 0 and at most 1"))
        .map(|()| nu)
}
