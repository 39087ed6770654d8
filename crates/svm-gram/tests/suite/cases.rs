//! Data of every shape that has a layout of its own, and the vector levels to run it on.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;
use svm_gram::Level;
use svm_kernels::{Kernel, Points};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Narrow,
    /// Costly enough to be cached.
    Wide,
    Binary,
    /// A few common columns and very many rare ones.
    Text,
    /// Small clusters far apart, so that most entries of a local kernel vanish.
    Clustered,
}

pub fn shapes() -> impl Strategy<Value = Shape> {
    use Shape::*;
    proptest::sample::select(&[Narrow, Wide, Binary, Text, Clustered][..])
}

/// No value is negative, so every kernel accepts the points. The last row repeats the first.
pub fn points(shape: Shape, rows: usize, is_sparse: bool, seed: u64) -> Points<'static> {
    let mut random = XorShiftRng::seed_from_u64(seed);
    let columns = match shape {
        Shape::Narrow | Shape::Clustered => 5,
        Shape::Wide | Shape::Binary => 110,
        Shape::Text => 600,
    };
    let mut values: Vec<f64> = (0..rows * columns)
        .map(|at| {
            let (row, column, value) = (at / columns, at % columns, random.random::<f64>());
            match shape {
                Shape::Narrow => 2.0 * value,
                Shape::Wide => value / 4.0,
                Shape::Binary => f64::from(value < 0.08),
                Shape::Text => value * f64::from(random.random_bool(1.0 / (1 + column) as f64)),
                Shape::Clustered => value / 2.0 + (row >> column & 1) as f64 * 4.0,
            }
        })
        .collect();
    values.copy_within(..columns, (rows - 1) * columns);
    let points = Points::dense(values, rows, columns).unwrap();
    if is_sparse { points.to_sparse() } else { points }
}

/// Each set of vector instructions that this CPU has.
pub fn levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
    }
    levels.sort_by_key(|level| format!("{level:?}"));
    levels.dedup_by_key(|level| format!("{level:?}"));
    levels
}

/// The plain values of each of `rows` with each of `columns`.
pub fn plain(kernel: &Kernel, rows: &Points<'_>, columns: &Points<'_>) -> Vec<Vec<f64>> {
    rows.iter().map(|x| columns.iter().map(|z| kernel.eval(x, z)).collect()).collect()
}

pub fn coefficients(count: usize, seed: u64) -> Vec<f64> {
    let mut random = XorShiftRng::seed_from_u64(seed);
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
