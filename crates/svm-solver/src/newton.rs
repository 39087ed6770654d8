//! Newton steps on a subproblem's free variables, for when SMO crawls: with a large C, unscaled
//! data or a kernel of low rank.
//!
//! Each step solves (K + λI) d = slope − level on the free variables, keeping each group's sum,
//! and goes along d to the minimum or to the first bound. A variable that meets its bound leaves
//! the factorisation. λ is as small as rounding allows, so directions without curvature run
//! straight to a bound.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};
use svm_gram::Cancel;
use svm_gram::simd::Real;

use crate::smo::Subproblem;

/// More variables than this take too long to factor between two looks at the observer.
const MOST_FREE: usize = 640;
/// Steps that did little are charged this many times over.
const PENALTY: f64 = 32.0;

impl<T: Real> Subproblem<'_, T> {
    /// Takes the steps if `credit`, the cycles that SMO has spent, pays for them, and charges
    /// them to it. So they never take much more time than SMO does.
    pub fn newton(&mut self, credit: &mut f64, cancel: Cancel<'_>) {
        let mut free: Vec<usize> =
            (0..self.members.len()).filter(|&index| self.members[index].is_free()).collect();
        let is_sample = free.len() > MOST_FREE;
        if is_sample {
            free = (0..MOST_FREE).map(|at| free[at * free.len() / MOST_FREE]).collect();
        }
        let factoring = (free.len() as f64).powi(3) / 6.0;
        if free.len() < 3 || *credit < 2.0 * factoring {
            return;
        }
        *credit -= factoring;
        let mut matrix = DMatrix::from_fn(free.len(), free.len(), |row, column| {
            self.row(free[column])[free[row]].wide()
        });
        let scale = matrix.diagonal().amax();
        matrix /= scale;
        let Some(mut factor) = factor::<T>(&matrix) else { return };
        while free.len() > 1 && !cancel() {
            *credit -= (2 * free.len() * (free.len() + self.members.len() / 4)) as f64;
            let Some(blocked) = self
                .direction(&factor, &free)
                .and_then(|direction| self.advance(&free, &direction))
            else {
                break;
            };
            free.remove(blocked);
            factor = factor.remove_column(blocked);
        }
        // A sample helps only a kernel of low rank, where much of it runs to its bounds.
        if is_sample && free.len() > MOST_FREE * 3 / 4 {
            *credit -= PENALTY * factoring;
        }
    }

    /// The Newton direction, at a length of 1.
    fn direction(&self, factor: &Cholesky<f64, Dyn>, free: &[usize]) -> Option<DVector<f64>> {
        let groups: Vec<_> = self
            .groups
            .iter()
            .filter(|group| free.iter().any(|index| group.contains(index)))
            .collect();
        let sums = DMatrix::from_fn(free.len(), groups.len(), |at, group| {
            f64::from(groups[group].contains(&free[at]))
        });
        let without_means = |mut values: DVector<f64>| {
            for group in sums.column_iter() {
                values -= group * (group.dot(&values) / group.sum());
            }
            values
        };
        let slopes =
            without_means(DVector::from_fn(free.len(), |at, _| self.members[free[at]].slope));
        let (unconstrained, corrections) =
            (factor.solve(&(&slopes / slopes.amax())), factor.solve(&sums));
        let levels = sums.tr_mul(&corrections).lu().solve(&sums.tr_mul(&unconstrained))?;
        // Twice, since the direction may be tiny beside what is taken off it.
        without_means(without_means(unconstrained - corrections * levels)).try_normalize(0.0)
    }

    /// Goes along `direction`, and returns the place in `free` of a variable that stopped it.
    fn advance(&mut self, free: &[usize], direction: &DVector<f64>) -> Option<usize> {
        let mut change = vec![0.0; self.members.len()];
        for (&index, step) in free.iter().zip(direction) {
            change
                .iter_mut()
                .zip(self.row(index))
                .for_each(|(change, entry)| *change += step * entry.wide());
        }
        let along = |value: &dyn Fn(usize) -> f64| {
            free.iter().zip(direction).map(|(&index, step)| step * value(index)).sum::<f64>()
        };
        let (slope, curvature) =
            (along(&|index| self.members[index].slope), along(&|index| change[index]));
        let to_minimum = if curvature > 0.0 { slope / curvature } else { f64::INFINITY };
        let rooms = free
            .iter()
            .zip(direction)
            .map(|(&index, &step)| self.members[index].room(step) / step.abs());
        let (blocked, to_bound) = rooms.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let length = to_minimum.min(to_bound);
        if !(slope > 0.0 && length.is_finite()) {
            return None;
        }
        for (at, (&index, step)) in free.iter().zip(direction).enumerate() {
            let is_stopped = at == blocked && to_bound <= to_minimum;
            self.members[index].shift(if is_stopped {
                step * f64::INFINITY
            } else {
                step * length
            });
        }
        self.members
            .iter_mut()
            .zip(change)
            .for_each(|(member, change)| member.slope -= length * change);
        (to_bound <= to_minimum).then_some(blocked)
    }
}

/// Fails on a matrix that is indefinite beyond rounding.
fn factor<T: Real>(matrix: &DMatrix<f64>) -> Option<Cholesky<f64, Dyn>> {
    let rounding = T::ROUNDOFF * (matrix.nrows() as f64).sqrt();
    [16.0, 1024.0].into_iter().find_map(|ridge| {
        let mut matrix = matrix.clone();
        matrix.set_diagonal(&matrix.diagonal().add_scalar(ridge * rounding));
        matrix.cholesky()
    })
}
