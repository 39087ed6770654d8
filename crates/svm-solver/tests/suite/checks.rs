use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use svm_gram::{Accuracy, Gram, KernelGram, Options, Precision, Usage, View};
use svm_solver::solve;

use crate::oracle::{CSvc, Case, within};

/// Notes whether anything is asked for in f64.
struct Watched<'a> {
    gram: &'a KernelGram<'a>,
    is_double_costly: bool,
    is_checked: AtomicBool,
}

impl Gram for Watched<'_> {
    fn len(&self) -> usize {
        self.gram.len()
    }

    fn diagonal(&self) -> &[f64] {
        self.gram.diagonal()
    }

    fn accuracy(&self, precision: Precision) -> Accuracy {
        self.gram.accuracy(precision)
    }

    fn is_double_costly(&self) -> bool {
        self.is_double_costly
    }

    fn view(&self, rows: &[usize], precision: Precision, usage: Usage) -> Box<dyn View + '_> {
        self.is_checked.fetch_or(precision == Precision::Double, Relaxed);
        self.gram.view(rows, precision, usage)
    }
}

#[test]
fn a_lower_violation_spares_a_costly_check() {
    let case = Case::rbf(CSvc, [200, 400], 1.0);
    let gram = &case.gram(&Options::default());
    assert!(gram.is_double_costly());
    // Rounding then leaves about half of the tolerance in doubt.
    let beta = case.solve(&within(1e-3)).unwrap().coefficients;
    let length = beta.iter().map(|beta| beta * beta).sum::<f64>().sqrt();
    let tolerance = 4.0 * gram.accuracy(Precision::Single).error * length;

    for is_double_costly in [false, true] {
        let watched = Watched { gram, is_double_costly, is_checked: AtomicBool::default() };
        let solution = solve(&watched, &case.problem(), &within(tolerance), &()).unwrap();
        case.assert_optimal(&solution, tolerance);
        assert_eq!(watched.is_checked.into_inner(), !is_double_costly);
    }
}
