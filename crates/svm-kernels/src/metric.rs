use std::cmp::Ordering;

use crate::Point;

/// The sum over columns that a base kernel starts from. A column where both points are 0 adds
/// nothing, so sparse points cost by what they store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// Σ x z
    Dot,
    /// Σ (x − z)²
    SquaredDistance,
    /// Σ |x − z|
    L1,
    /// Σ (x − z)² / (x + z), where 0/0 is 0
    ChiSquared,
    /// Σ min(x, z)
    Intersection,
}

impl Metric {
    /// The metric of two points, summed in the order of the columns.
    pub fn eval(self, x: Point, z: Point) -> f64 {
        match (self, x, z) {
            (Metric::Dot, dense @ Point::Dense(_), sparse @ Point::Sparse { .. })
            | (Metric::Dot, sparse @ Point::Sparse { .. }, dense @ Point::Dense(_)) => {
                sparse.entries().fold(0.0, |sum, (column, value)| sum + value * dense.get(column))
            }
            (Metric::Dot, ..) => sum_columns(x, z, |a, b| a * b),
            (Metric::SquaredDistance, ..) => sum_columns(x, z, |a, b| (a - b) * (a - b)),
            (Metric::L1, ..) => sum_columns(x, z, |a, b| (a - b).abs()),
            (Metric::ChiSquared, ..) => sum_columns(x, z, chi_squared),
            (Metric::Intersection, ..) => sum_columns(x, z, f64::min),
        }
    }

    pub(crate) fn refuses_negatives(self) -> bool {
        matches!(self, Metric::ChiSquared | Metric::Intersection)
    }
}

fn chi_squared(a: f64, b: f64) -> f64 {
    // Dividing first keeps the square from overflowing.
    if a + b == 0.0 { 0.0 } else { (a - b) / (a + b) * (a - b) }
}

fn sum_columns(x: Point, z: Point, term: impl Fn(f64, f64) -> f64) -> f64 {
    if let (Point::Dense(x), Point::Dense(z)) = (x, z)
        && x.len() == z.len()
    {
        return x.iter().zip(z).fold(0.0, |sum, (&a, &b)| sum + term(a, b));
    }
    let (mut x, mut z) = (x.entries().peekable(), z.entries().peekable());
    let value = |entry: Option<(u32, f64)>| entry.map_or(0.0, |(_, value)| value);
    let mut sum = 0.0;
    loop {
        let order = match (x.peek(), z.peek()) {
            (Some((i, _)), Some((j, _))) => i.cmp(j),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return sum,
        };
        sum += term(value(x.next_if(|_| order.is_le())), value(z.next_if(|_| order.is_ge())));
    }
}
