//! What each node means, in plain `f64` arithmetic.

use nalgebra::DMatrix;

use crate::{Kernel, Node, Point, Points};

impl Kernel {
    /// k(x, z), by the definition. It is NaN while a width is yet to be taken from the data.
    ///
    /// Nothing is checked here: see [`Kernel::check_resolved`] and [`Kernel::check_point`].
    pub fn eval(&self, x: Point, z: Point) -> f64 {
        match self.node() {
            Node::Base(base) => base.map().eval(base.metric().eval(x, z)),
            Node::Constant(value) => *value,
            Node::Sum(terms) => terms.iter().map(|(weight, k)| weight * k.eval(x, z)).sum(),
            Node::Product(factors) => factors.iter().map(|k| k.eval(x, z)).product(),
            Node::Custom(custom) => custom.eval(x, z),
            Node::Conformal(k, g) => g.eval(x) * g.eval(z) * k.eval(x, z),
            Node::Normalize(k) => normalized(k.eval(x, z), k.eval_diagonal(x), k.eval_diagonal(z)),
            Node::Columns(k, columns) => {
                let (kept_x, kept_z) = (columns.masked_values(x), columns.masked_values(z));
                k.eval(x.with_values(&kept_x), z.with_values(&kept_z))
            }
        }
    }

    /// k(x, x). Through [`Kernel::eval`], each level of `normalize` would triple the work.
    fn eval_diagonal(&self, x: Point) -> f64 {
        match self.node() {
            Node::Base(_) | Node::Constant(_) | Node::Custom(_) => self.eval(x, x),
            Node::Sum(terms) => terms.iter().map(|(weight, k)| weight * k.eval_diagonal(x)).sum(),
            Node::Product(factors) => factors.iter().map(|k| k.eval_diagonal(x)).product(),
            Node::Conformal(k, g) => g.eval(x).powi(2) * k.eval_diagonal(x),
            Node::Normalize(k) => {
                let own = k.eval_diagonal(x);
                normalized(own, own, own)
            }
            Node::Columns(k, columns) => k.eval_diagonal(x.with_values(&columns.masked_values(x))),
        }
    }

    /// The matrix of [`Kernel::eval`], with each g evaluated once a point.
    pub(crate) fn matrix(&self, points: &Points) -> DMatrix<f64> {
        let n = points.len();
        match self.node() {
            Node::Base(_) | Node::Constant(_) | Node::Custom(_) => {
                DMatrix::from_fn(n, n, |i, j| self.eval(points.row(i), points.row(j)))
            }
            Node::Sum(terms) => terms.iter().map(|(weight, k)| k.matrix(points) * *weight).sum(),
            Node::Product(factors) => factors
                .iter()
                .fold(DMatrix::repeat(n, n, 1.0), |all, k| all.component_mul(&k.matrix(points))),
            Node::Conformal(k, g) => {
                let g = g.eval_all(points);
                k.matrix(points).map_with_location(|i, j, value| g[i] * g[j] * value)
            }
            Node::Normalize(k) => {
                let k = k.matrix(points);
                k.map_with_location(|i, j, value| normalized(value, k[(i, i)], k[(j, j)]))
            }
            Node::Columns(k, columns) => k.matrix(&columns.mask(points)),
        }
    }
}

fn normalized(xz: f64, xx: f64, zz: f64) -> f64 {
    if !(xx.is_finite() && zz.is_finite()) {
        // Dividing by ∞ would pass an overflow off as 0.
        f64::NAN
    } else if xx > 0.0 && zz > 0.0 {
        xz / (xx.sqrt() * zz.sqrt())
    } else {
        0.0
    }
}
