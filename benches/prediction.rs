//! Rows a second through a fitted model, in a batch and one at a time.

use std::cell::LazyCell;

use criterion::{Criterion, SamplingMode, Throughput};
use svm_benches::{Shape, classes};
use svm_model::Svm;

const TRAINING_ROWS: usize = 3000;
const QUERIES: usize = 2000;

fn main() {
    let mut criterion = svm_benches::criterion();
    for (name, shape) in Shape::ALL {
        predict(&mut criterion, name, shape, 2);
    }
    predict(&mut criterion, "ten-classes", Shape::Narrow, 10);
    criterion.final_summary();
}

fn predict(criterion: &mut Criterion, name: &str, shape: Shape, class_count: u8) {
    // A model is fitted only if the command line asks for one of its benchmarks.
    let fitted = LazyCell::new(|| {
        let points = shape.points(TRAINING_ROWS, 1);
        Svm::c_svc(1.0).kernel(shape.kernel()).fit(&points, &classes(&points, class_count)).unwrap()
    });
    let queries = shape.points(QUERIES, 2);

    let mut group = criterion.benchmark_group(format!("prediction/{name}"));
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(QUERIES as u64));
    group.bench_function("labels", |bencher| {
        let model = &*fitted;
        bencher.iter(|| model.class_indices(&queries).unwrap());
    });
    group.bench_function("scores", |bencher| {
        let model = &*fitted;
        bencher.iter(|| model.scores(&queries).unwrap());
    });
    group.throughput(Throughput::Elements(1)).bench_function("one-row", |bencher| {
        let (model, mut rows) = (&*fitted, queries.iter().cycle());
        let mut scratch = model.scratch().unwrap();
        bencher.iter(|| model.predict_one(rows.next().unwrap(), &mut scratch).unwrap());
    });
}
