//! Bytes a second from files that are already in memory: data to train on, and models.

use std::io::Cursor;
use std::sync::Arc;

use criterion::{Criterion, SamplingMode, Throughput};
use svm_benches::{Shape, classes};
use svm_data::{Options, Source};
use svm_kernels::{Point, Points};
use svm_model::{Model, Svm};

const ROWS: usize = 10_000;

fn main() {
    let mut criterion = svm_benches::criterion();
    let (narrow, text) = (Shape::Narrow.points(ROWS, 1), Shape::Text.points(ROWS, 1));
    let number = |x: f64| format!("{x:.6},");
    let category = |x: f64| format!("kind {},", (10.0 * x).round());
    for (name, file) in [
        ("libsvm-dense", libsvm(&narrow)),
        ("libsvm-sparse", libsvm(&text)),
        ("table-of-numbers", table(&narrow, number)),
        ("table-of-categories", table(&narrow, category)),
    ] {
        time(&mut criterion, name, file.into(), |bytes| {
            let source = Source::new(name, Cursor::new(bytes.clone()));
            assert_eq!(svm_data::read(source, &Options::default()).unwrap().points.len(), ROWS);
        });
    }

    let points = Shape::Narrow.points(3000, 1);
    let model = Svm::c_svc(1.0).fit(&points, &classes(&points, 10)).unwrap();
    let files =
        [("model", model.to_bytes().unwrap()), ("libsvm-model", model.to_libsvm().unwrap().into())];
    for (name, file) in files {
        time(&mut criterion, name, file, |bytes| Model::from_bytes(bytes).unwrap());
    }
    criterion.final_summary();
}

fn time<T>(criterion: &mut Criterion, name: &str, file: Vec<u8>, read: impl Fn(&Arc<[u8]>) -> T) {
    let mut group = criterion.benchmark_group("reading");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Bytes(file.len() as u64));
    let file = file.into();
    group.bench_function(name, |bencher| bencher.iter(|| read(&file)));
}

fn libsvm(points: &Points) -> String {
    lines(points, |point, label| {
        let entries = point.entries().map(|(column, x)| format!(" {}:{x:.6}", column + 1));
        format!("{label}{}\n", String::from_iter(entries))
    })
}

fn table(points: &Points, cell: impl Fn(f64) -> String) -> String {
    let header: String = (0..points.columns()).map(|column| format!("x{column},")).collect();
    let rows = lines(points, |point, label| {
        format!("{}{label}\n", String::from_iter(point.values().iter().map(|&x| cell(x))))
    });
    format!("{header}label\n{rows}")
}

fn lines(points: &Points, line: impl Fn(Point, f64) -> String) -> String {
    points.iter().zip(classes(points, 2)).map(|(point, label)| line(point, label)).collect()
}
