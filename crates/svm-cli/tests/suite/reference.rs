//! An independent reading of a LIBSVM model file, since `svm-predict` prints no scores.

use crate::samples::{Sample, dot, gaussian, squared_distance};
use crate::sandbox::numbers;

pub struct Reference {
    header: String,
    /// Each support vector's coefficients and features.
    vectors: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Reference {
    /// Reads a model of `training`, whose precomputed kernel, if any, is [`gaussian`].
    pub fn new(text: &str, training: &Sample) -> Self {
        let (header, body) = text.split_once("SV\n").unwrap();
        let vectors = body.lines().map(|line| {
            let mut row = vec![0.0; training.rows[0].len()];
            for (index, value) in line.split(' ').filter_map(|field| field.split_once(':')) {
                match index.parse::<usize>().unwrap() {
                    0 => row.clone_from(&training.rows[value.parse::<usize>().unwrap() - 1]),
                    index => row[index - 1] = value.parse().unwrap(),
                }
            }
            (numbers(line), row)
        });
        Self { header: header.into(), vectors: vectors.collect() }
    }

    pub fn keys(&self) -> Vec<&str> {
        self.header.lines().map(|line| line.split(' ').next().unwrap()).collect()
    }

    pub fn line(&self, key: &str) -> &str {
        self.header.lines().find_map(|line| line.strip_prefix(key)).unwrap_or("").trim()
    }

    fn kernel(&self, x: &[f64], z: &[f64]) -> f64 {
        let number = |key| numbers(self.line(key))[0];
        match self.line("kernel_type") {
            "linear" => dot(x, z),
            "polynomial" => (number("gamma") * dot(x, z) + number("coef0")).powf(number("degree")),
            "rbf" => (-number("gamma") * squared_distance(x, z)).exp(),
            "sigmoid" => (number("gamma") * dot(x, z) + number("coef0")).tanh(),
            "precomputed" => gaussian(x, z),
            other => panic!("kernel_type {other}"),
        }
    }

    /// The score of each pair of classes, or the one score of other models.
    pub fn scores(&self, x: &[f64]) -> Vec<f64> {
        let rho = numbers(self.line("rho"));
        let sum = |vectors: &[(Vec<f64>, Vec<f64>)], column: usize| -> f64 {
            vectors.iter().map(|(alpha, z)| alpha[column] * self.kernel(x, z)).sum()
        };
        if rho.len() == 1 {
            return vec![sum(&self.vectors, 0) - rho[0]];
        }
        let mut rest = &self.vectors[..];
        let counts = numbers(self.line("nr_sv"));
        let classes: Vec<_> =
            counts.iter().map(|&n| rest.split_off(..n as usize).unwrap()).collect();
        let pairs = (0..classes.len()).flat_map(|i| (i + 1..classes.len()).map(move |j| (i, j)));
        pairs
            .zip(rho)
            .map(|((i, j), rho)| sum(classes[i], j - 1) + sum(classes[j], i) - rho)
            .collect()
    }

    /// The coefficient of a training row, in a model with one score.
    pub fn coefficient(&self, row: &[f64]) -> f64 {
        self.vectors.iter().find(|(_, z)| z == row).map_or(0.0, |(alpha, _)| alpha[0])
    }
}
