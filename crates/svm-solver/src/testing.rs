//! What the unit tests share.

use svm_gram::{KernelGram, Options, Precision};
use svm_kernels::Points;

use crate::gradient::Gradient;
use crate::program::{Program, Variable};

/// Runs `test` on `len` rows in order along a line, with every variable free.
pub(crate) fn on_a_line(len: usize, test: impl FnOnce(&Gradient<'_>)) {
    let values = Vec::from_iter((0..len).map(|row| row as f64 / len as f64));
    let points = Points::dense(values, len, 1).unwrap();
    let kernel = "rbf(gamma=20)".parse().unwrap();
    let gram = KernelGram::new(&kernel, &points, &Options::default()).unwrap();
    let program = Program {
        rows: Vec::from_iter(0..len),
        sides: 1,
        variables: vec![Variable::new(0.0, 1.0, 0); len],
        totals: vec![0.5 * len as f64],
    };
    test(&Gradient::new(&gram, &program, vec![0.5; len], Precision::Single));
}
