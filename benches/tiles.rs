//! Kernel entries a second, in the call by which the solver updates its gradient.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use svm_benches::Shape;
use svm_gram::{Gram, KernelGram, Options, Precision, Usage};
use svm_kernels::Kernel;

const ROWS: usize = 8192;
const COLUMNS: usize = 256;

/// Every kernel has as many entries, so a ratio of times is a ratio of costs per entry.
const KERNELS: [(&str, &str); 7] = [
    ("rbf", "rbf(gamma=2)"),
    ("two-rbfs", "0.5*rbf(gamma=2) + 0.5*rbf(gamma=0.5)"),
    ("three-terms", "0.5*rbf(gamma=2) + 0.3*laplacian(sigma=1) + 0.2*poly(degree=2)"),
    ("conformal", "normalize(rbf(gamma=2) + poly(degree=2))"),
    ("poly", "poly(degree=3, coef0=1)"),
    ("laplacian", "laplacian(sigma=1)"),
    ("laplacian-l1", "laplacian_l1(sigma=4)"),
];

fn main() {
    let mut criterion = svm_benches::criterion();
    for (name, formula) in KERNELS {
        let kernel = formula.parse().unwrap();
        accumulate(&mut criterion, &format!("kernel/{name}"), &kernel, Shape::Narrow);
    }
    for (name, shape) in Shape::ALL {
        accumulate(&mut criterion, &format!("shape/{name}"), &shape.kernel(), shape);
    }
    criterion.final_summary();
}

fn accumulate(criterion: &mut Criterion, name: &str, kernel: &Kernel, shape: Shape) {
    let points = shape.points(ROWS, 1);
    // With a cache, every call but the first would only read memory.
    let options = Options { cache_bytes: 0, ..Options::default() };
    let gram = KernelGram::new(kernel, &points, &options).unwrap();
    let rows = Vec::from_iter(0..ROWS);
    let columns = Vec::from_iter((0..ROWS).step_by(ROWS / COLUMNS));

    let mut group = criterion.benchmark_group(format!("tiles/{name}"));
    group.throughput(Throughput::Elements((ROWS * COLUMNS) as u64));
    for (name, precision) in [("f32", Precision::Single), ("f64", Precision::Double)] {
        group.bench_function(name, |bencher| {
            let mut view = gram.view(&rows, precision, Usage::Repeated);
            let mut sums = vec![0.0; ROWS];
            bencher.iter(|| {
                view.accumulate(&columns, &[0.5; COLUMNS], black_box(&mut sums), &|| false).unwrap()
            });
        });
    }
}
