//! The ways to make a kernel from kernels. Each keeps a matrix positive semidefinite:
//!
//! - a sum with positive weights, because vᵀ(aK + bL)v = a vᵀKv + b vᵀLv;
//! - a product, by Schur's product theorem;
//! - g(x) k(x, z) g(z), because vᵀGKGv = (Gv)ᵀK(Gv) for the diagonal matrix G of g's values.

use std::ops::{Add, Mul};

use crate::error::positive;
use crate::{Columns, Error, Factor, Kernel, Node};

impl Kernel {
    /// Σ aᵢ kᵢ, for one or more terms with weights aᵢ > 0.
    pub fn sum(terms: impl IntoIterator<Item = (f64, Kernel)>) -> Result<Kernel, Error> {
        let terms = Vec::from_iter(terms);
        if terms.is_empty() {
            return Err(Error::Shape("a sum needs at least one kernel".into()));
        }
        terms.iter().try_for_each(|&(weight, _)| positive("a weight", weight).map(drop))?;
        Ok(Kernel::from_node(Node::Sum(terms)))
    }

    /// Π kᵢ, for one or more kernels.
    pub fn product(factors: impl IntoIterator<Item = Kernel>) -> Result<Kernel, Error> {
        let factors = Vec::from_iter(factors);
        match factors.as_slice() {
            [] => Err(Error::Shape("a product needs at least one kernel".into())),
            [only] => Ok(only.clone()),
            _ => Ok(Kernel::from_node(Node::Product(factors))),
        }
    }

    /// a k, for a weight a > 0. This is `weight * kernel` with an error in place of its panic.
    pub fn scaled(&self, weight: f64) -> Result<Kernel, Error> {
        positive("a weight", weight)?;
        match self.terms().as_slice() {
            [(own, only)] => Kernel::sum([(weight * own, only.clone())]),
            _ => Kernel::sum([(weight, self.clone())]),
        }
    }

    /// g(x) k(x, z) g(z), for any g.
    pub fn conformal(&self, g: impl Into<Factor>) -> Kernel {
        Kernel::from_node(Node::Conformal(self.clone(), g.into()))
    }

    /// k(x, z) / √(k(x, x) k(z, z)), or 0 where k(x, x) or k(z, z) is not positive.
    pub fn normalize(&self) -> Kernel {
        Kernel::from_node(Node::Normalize(self.clone()))
    }

    /// The kernel of one or more columns alone. The others count as 0.
    pub fn restricted(&self, columns: Columns) -> Result<Kernel, Error> {
        if columns == Columns::default() {
            return Err(Error::Shape("a kernel cannot be restricted to no columns".into()));
        }
        Ok(Kernel::from_node(Node::Columns(self.clone(), columns)))
    }

    fn terms(&self) -> Vec<(f64, Kernel)> {
        if let Node::Sum(terms) = self.node() { terms.clone() } else { vec![(1.0, self.clone())] }
    }

    fn factors(&self) -> Vec<Kernel> {
        if let Node::Product(factors) = self.node() { factors.clone() } else { vec![self.clone()] }
    }
}

macro_rules! kernel_operators {
    ($($left:ty, $right:ty;)*) => {$(
        impl Add<$right> for $left {
            type Output = Kernel;
            fn add(self, other: $right) -> Kernel {
                Kernel::from_node(Node::Sum([self.terms(), other.terms()].concat()))
            }
        }

        impl Mul<$right> for $left {
            type Output = Kernel;
            fn mul(self, other: $right) -> Kernel {
                Kernel::from_node(Node::Product([self.factors(), other.factors()].concat()))
            }
        }
    )*};
}

macro_rules! weight_operators {
    ($($kernel:ty),*) => {$(
        /// # Panics
        /// Unless the weight is positive and finite. [`Kernel::scaled`] returns an error instead.
        impl Mul<f64> for $kernel {
            type Output = Kernel;
            #[track_caller]
            fn mul(self, weight: f64) -> Kernel {
                match self.scaled(weight) {
                    Ok(kernel) => kernel,
                    Err(error) => panic!("{error}"),
                }
            }
        }

        /// # Panics
        /// Unless the weight is positive and finite. [`Kernel::scaled`] returns an error instead.
        impl Mul<$kernel> for f64 {
            type Output = Kernel;
            #[track_caller]
            fn mul(self, kernel: $kernel) -> Kernel {
                kernel * self
            }
        }
    )*};
}

kernel_operators!(Kernel, Kernel; Kernel, &Kernel; &Kernel, Kernel; &Kernel, &Kernel;);
weight_operators!(Kernel, &Kernel);
