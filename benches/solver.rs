//! Whole solves from a cold cache: each formulation, each shape of data, and many classes.

use criterion::{Criterion, SamplingMode};
use svm_benches::{Shape, classes, targets};
use svm_gram::{KernelGram, Options};
use svm_kernels::{Kernel, Points};
use svm_model::Svm;
use svm_solver::{Problem, Settings, Status, solve};

const ROWS: usize = 3000;

fn main() {
    let mut criterion = svm_benches::criterion();
    formulations(&mut criterion);
    for (name, shape) in Shape::ALL {
        let points = shape.points(ROWS, 1);
        let problem = Problem::c_svc(&rows(), &signs(&points), &[10.0; ROWS]).unwrap();
        time(&mut criterion, &format!("shape/{name}"), || {
            converge(&shape.kernel(), &points, &problem)
        });
    }
    let points = Shape::Narrow.points(ROWS, 1);
    let (svm, labels) = (Svm::c_svc(10.0).kernel(Shape::Narrow.kernel()), classes(&points, 10));
    time(&mut criterion, "ten-classes", || svm.fit(&points, &labels).unwrap());
    criterion.final_summary();
}

fn formulations(criterion: &mut Criterion) {
    let (kernel, points) = (Shape::Narrow.kernel(), Shape::Narrow.points(ROWS, 1));
    let (rows, signs, targets, ones) = (rows(), signs(&points), targets(&points), [1.0; ROWS]);
    for (name, problem) in [
        ("c-svc", Problem::c_svc(&rows, &signs, &ones)),
        ("c-svc-large-c", Problem::c_svc(&rows, &signs, &[1000.0; ROWS])),
        ("nu-svc", Problem::nu_svc(&rows, &signs, &ones, 0.3)),
        ("epsilon-svr", Problem::epsilon_svr(&rows, &targets, &ones, 0.1)),
        ("nu-svr", Problem::nu_svr(&rows, &targets, &ones, 0.3)),
        ("one-class", Problem::one_class(&rows, &ones, 0.1)),
    ] {
        let problem = problem.unwrap();
        time(criterion, &format!("problem/{name}"), || converge(&kernel, &points, &problem));
    }
}

fn rows() -> Vec<usize> {
    (0..ROWS).collect()
}

fn signs(points: &Points) -> Vec<bool> {
    targets(points).iter().map(|&target| target > 0.0).collect()
}

fn converge(kernel: &Kernel, points: &Points, problem: &Problem) {
    let gram = KernelGram::new(kernel, points, &Options::default()).unwrap();
    let solution = solve(&gram, problem, &Settings::default(), &()).unwrap();
    assert_eq!(solution.status, Status::Converged, "giving up is no way to be fast");
}

fn time<T>(criterion: &mut Criterion, name: &str, fit: impl Fn() -> T) {
    let mut group = criterion.benchmark_group("solver");
    group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| bencher.iter(&fit));
}
