use svm_gram::{KernelGram, Options};
use svm_kernels::{Kernel, Points};
use svm_solver::{Error, Problem, Solution, solve};

use crate::oracle::{CSvc, Case, within};

fn xor(formula: &str) -> Result<Solution, Error> {
    let points = Points::from_rows([[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]]).unwrap();
    let gram = KernelGram::new(&formula.parse().unwrap(), &points, &Options::default())?;
    let problem = Problem::c_svc(&[0, 1, 2, 3], &[true, true, false, false], &[f64::INFINITY; 4])?;
    solve(&gram, &problem, &within(1e-9), &())
}

fn hard(kernel: Kernel, rows: usize) -> Case {
    Case { bounds: vec![f64::INFINITY; rows], ..Case::new(CSvc, kernel, [rows, 4], 1.0, 0) }
}

#[test]
fn xor_has_the_textbook_solution() {
    let solution = xor("poly(degree=2, coef0=1)").unwrap();
    let expected = [0.125, 0.125, -0.125, -0.125];
    assert!(solution.coefficients.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9));
    assert!(solution.bias.abs() < 1e-9);
}

#[test]
fn separable_data_get_the_widest_margin() {
    let mut linear = hard(Kernel::linear(), 2000);
    linear.targets = linear.points.iter().map(|x| x.get(0) - x.get(1)).collect();
    for case in [linear, hard("rbf(gamma=20)".parse().unwrap(), 600)] {
        case.assert_optimal(&case.solve(&within(1e-6)).unwrap(), 1e-6);
    }
}

#[test]
fn overlapping_classes_are_not_separable() {
    let mut contradiction = hard("rbf(gamma=20)".parse().unwrap(), 3);
    (contradiction.points, contradiction.targets) =
        (contradiction.points.select(&[0, 1, 0]), vec![1.0, 1.0, -1.0]);
    let cases = [
        contradiction,
        hard(Kernel::linear(), 3000),
        hard("poly(degree=3, coef0=1)".parse().unwrap(), 800),
    ];
    for result in cases.iter().map(|case| case.solve(&within(1e-3))).chain([xor("linear")]) {
        assert!(result.unwrap_err().to_string().contains("not separable"));
    }
}
