//! Points together with the numbers that a plan computes once for each.

use std::sync::Arc;

use svm_kernels::{Point, Points};

use super::plan::{Mask, Plan, Scale};
use crate::parallel;

pub(crate) struct Sample<'a> {
    pub points: Arc<Points<'a>>,
    /// Per scale of the plan, its value on each point.
    scales: Vec<Vec<f64>>,
}

impl<'a> Sample<'a> {
    pub(super) fn new(plan: &Plan, points: Arc<Points<'a>>) -> Self {
        let scales = plan.scales.iter().map(|scale| scale.on_all(&points)).collect();
        Self { points, scales }
    }

    pub(super) fn scales_of(&self, index: usize) -> impl Iterator<Item = f64> {
        self.scales.iter().map(move |values| values[index])
    }
}

impl Scale {
    fn on_all(&self, points: &Points<'_>) -> Vec<f64> {
        match self {
            // One call for all points, since a user's factor may be slow to enter.
            Self::Factor(factor, mask) => factor.eval_all(
                &mask.0.iter().fold(points.view(), |points, columns| columns.mask(&points)),
            ),
            Self::Diagonal(..) => parallel::collect(points.len(), points.len() * 2000, |index| {
                self.on(points.row(index), &mut Masked::default())
            }),
        }
    }

    pub(super) fn on(&self, point: Point<'_>, masked: &mut Masked) -> f64 {
        match self {
            Self::Factor(factor, mask) => factor.eval(masked.of(point, mask)),
            Self::Diagonal(kernel, mask, power) => {
                let point = masked.of(point, mask);
                match kernel.eval(point, point) {
                    // Dividing by ∞ would pass an overflow off as 0.
                    value if value.is_infinite() => f64::NAN,
                    value if value <= 0.0 => 0.0,
                    value => value.powf(*power),
                }
            }
        }
    }
}

/// Room for a point with some of its columns taken out.
#[derive(Default)]
pub(crate) struct Masked {
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl Masked {
    pub(super) fn of<'a>(&'a mut self, point: Point<'a>, mask: &Mask) -> Point<'a> {
        if mask.0.is_none() {
            return point;
        }
        self.indices.clear();
        self.values.clear();
        if let Point::Dense(_) = point {
            self.values.extend(
                point
                    .entries()
                    .map(|(column, value)| if mask.admits(column) { value } else { 0.0 }),
            );
            return Point::Dense(&self.values);
        }
        for (column, value) in point.entries().filter(|entry| mask.admits(entry.0)) {
            self.indices.push(column);
            self.values.push(value);
        }
        Point::Sparse { indices: &self.indices, values: &self.values }
    }
}
