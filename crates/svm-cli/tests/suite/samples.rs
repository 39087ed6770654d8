//! Seeded data sets, and their text.

use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;

#[derive(Clone)]
pub struct Sample {
    pub rows: Vec<Vec<f64>>,
    pub targets: Vec<f64>,
}

impl Sample {
    /// Features in [-1, 1], a fifth of them zero, and a smooth target with noise.
    pub fn regression(seed: u64, rows: usize, features: usize) -> Self {
        let mut random = XorShiftRng::seed_from_u64(seed);
        let mut sample = Self { rows: Vec::new(), targets: Vec::new() };
        for _ in 0..rows {
            let row: Vec<f64> = (0..features)
                .map(|j| {
                    if j > 0 && random.random_bool(0.2) {
                        0.0
                    } else {
                        random.random_range(-1.0..1.0)
                    }
                })
                .collect();
            let noise = random.random_range(-0.4..0.4);
            sample.targets.push((2.0 * row[0]).sin() + 0.5 * row[features - 1].powi(3) + noise);
            sample.rows.push(row);
        }
        sample
    }

    /// Overlapping classes of equal size, cut from the target of [`Self::regression`].
    pub fn classes(seed: u64, rows: usize, features: usize, labels: &[f64]) -> Self {
        let mut sample = Self::regression(seed, rows, features);
        let mut order: Vec<usize> = (0..rows).collect();
        order.sort_by(|&a, &b| sample.targets[a].total_cmp(&sample.targets[b]));
        for (rank, row) in order.into_iter().enumerate() {
            sample.targets[row] = labels[rank * labels.len() / rows];
        }
        sample
    }

    /// Replaces each value by `change(feature, value)`.
    pub fn map(mut self, change: impl Fn(usize, f64) -> f64) -> Self {
        for row in &mut self.rows {
            row.iter_mut().enumerate().for_each(|(j, value)| *value = change(j, *value));
        }
        self
    }

    pub fn repeated(&self, times: impl Fn(usize) -> usize) -> Self {
        let rows = (0..self.rows.len()).flat_map(|i| std::iter::repeat_n(i, times(i)));
        let (rows, targets) = rows.map(|i| (self.rows[i].clone(), self.targets[i])).unzip();
        Self { rows, targets }
    }

    pub fn libsvm(&self) -> String {
        self.lines(|_, row| {
            let stored = row.iter().zip(1..).filter(|(value, _)| **value != 0.0);
            stored.map(|(value, index)| format!(" {index}:{value}")).collect()
        })
    }

    /// LIBSVM's text for the kernel matrix between these rows and those of `training`.
    pub fn precomputed(&self, training: &Self, kernel: impl Fn(&[f64], &[f64]) -> f64) -> String {
        self.lines(|i, row| {
            let values = training.rows.iter().zip(1..);
            let values: String = values.map(|(z, j)| format!(" {j}:{}", kernel(row, z))).collect();
            format!(" 0:{}{values}", i + 1)
        })
    }

    /// A table with the columns `y`, `w`, `x1`, `x2`, ….
    pub fn csv(&self, weight: impl Fn(usize) -> usize) -> String {
        let names: String = (1..=self.rows[0].len()).map(|j| format!(",x{j}")).collect();
        let rows = self.lines(|i, row| {
            let values: String = row.iter().map(|value| format!(",{value}")).collect();
            format!(",{}{values}", weight(i))
        });
        format!("y,w{names}\n{rows}")
    }

    fn lines(&self, rest: impl Fn(usize, &[f64]) -> String) -> String {
        let rows = self.rows.iter().zip(&self.targets).enumerate();
        rows.map(|(i, (row, target))| format!("{target}{}\n", rest(i, row))).collect()
    }
}

pub fn dot(x: &[f64], z: &[f64]) -> f64 {
    x.iter().zip(z).map(|(x, z)| x * z).sum()
}

pub fn squared_distance(x: &[f64], z: &[f64]) -> f64 {
    x.iter().zip(z).map(|(x, z)| (x - z).powi(2)).sum()
}

pub fn gaussian(x: &[f64], z: &[f64]) -> f64 {
    (-0.5 * squared_distance(x, z)).exp()
}
