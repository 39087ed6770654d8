//! What the benchmarks share: seeded data of the shapes that take different paths, and settings.

use std::time::Duration;

use criterion::Criterion;
use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;
use svm_kernels::{Kernel, Points};

/// Two seconds or so for each benchmark. Options on the command line override this.
pub fn criterion() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .configure_from_args()
}

/// A sort of data. Rows have a length of about 1, so one kernel suits them all.
#[derive(Clone, Copy)]
pub enum Shape {
    /// 20 real features.
    Narrow,
    /// 400 real features.
    Wide,
    /// 120 sparse features of which 14 are set, as in a table of categories.
    Binary,
    /// Up to 80 of 50,000 sparse features, a few of them common, as in text.
    Text,
}

impl Shape {
    /// Each shape, with its name in reports.
    pub const ALL: [(&str, Self); 4] = [
        ("narrow", Self::Narrow),
        ("wide", Self::Wide),
        ("binary", Self::Binary),
        ("text", Self::Text),
    ];

    /// Rows that depend only on the `seed`.
    pub fn points(self, rows: usize, seed: u64) -> Points<'static> {
        let mut random = XorShiftRng::seed_from_u64(seed);
        let mut row = |_| self.row(&mut random);
        let points = match self {
            Self::Narrow | Self::Wide => {
                let values = |row: Vec<(u32, f64)>| Vec::from_iter(row.iter().map(|entry| entry.1));
                Points::from_rows((0..rows).map(&mut row).map(values))
            }
            Self::Binary | Self::Text => Points::from_sparse_rows((0..rows).map(row)),
        };
        points.expect("generated rows are valid")
    }

    /// A Gaussian kernel as wide as the rows lie apart.
    pub fn kernel(self) -> Kernel {
        let formula = if let Self::Binary = self { "rbf(gamma=0.04)" } else { "rbf(gamma=0.5)" };
        formula.parse().expect("the formula is valid")
    }

    fn row(self, random: &mut XorShiftRng) -> Vec<(u32, f64)> {
        let mut dense = |columns: u32| {
            let reach = (3.0 / f64::from(columns)).sqrt();
            (0..columns).map(|column| (column, random.random_range(-reach..reach))).collect()
        };
        match self {
            Self::Narrow => dense(20),
            Self::Wide => dense(400),
            Self::Binary => {
                let mut set = rand::seq::index::sample(random, 120, 14).into_vec();
                set.sort_unstable();
                set.into_iter().map(|column| (column as u32, 1.0)).collect()
            }
            Self::Text => {
                // A word's chance is inversely proportional to its rank: Zipf's law.
                let mut words = [(); 80].map(|()| 50_000_f64.powf(random.random()) as u32).to_vec();
                words.sort_unstable();
                words.dedup();
                words.into_iter().map(|word| (word, random.random_range(0.02..0.2))).collect()
            }
        }
    }
}

/// A smooth function of each row, with noise. It lies between -1.1 and 1.1.
pub fn targets(points: &Points) -> Vec<f64> {
    let mut random = XorShiftRng::seed_from_u64(0);
    let target = |point: svm_kernels::Point| {
        let along: f64 = point.entries().map(|(column, x)| x * f64::from(column).sin()).sum();
        let length = point.values().iter().map(|x| x * x).sum::<f64>().sqrt();
        (2.0 * along / length).sin() + random.random_range(-0.1..0.1)
    };
    points.iter().map(target).collect()
}

/// The [`targets`], cut into `classes` bands.
pub fn classes(points: &Points, classes: u8) -> Vec<f64> {
    let band = |target: f64| ((target + 1.1) / 2.2 * f64::from(classes)).floor();
    targets(points).into_iter().map(band).collect()
}
