use svm_model::{Formulation, Svm};
use svm_tune::{Grid, Learning};

use crate::common::*;

fn formulas(grid: Grid) -> Vec<String> {
    grid.candidates().unwrap().into_iter().map(|point| point.kernel.unwrap().to_string()).collect()
}

#[test]
fn each_formula_takes_the_axes_that_it_has() {
    let grid = Grid::new(SVR).formulas(["linear", "poly", "rbf + 2*linear"].map(kernel));
    let grid = grid.axis("degree", [2.0, 3.0]).axis("sigma", [4.0]).axis("term.2.weight", [5.0]);
    let polynomial = |degree| format!("poly(degree={degree}, gamma=1, coef0=0)");
    let expected = ["linear", &polynomial(2), &polynomial(3), "rbf(sigma=4) + 5*linear"];
    assert_eq!(formulas(grid), expected);

    let points = Grid::new(SVR).axis("C", [2.0, 3.0]).axis("epsilon", [0.0, 0.5]).candidates();
    let second = &points.unwrap()[1];
    assert_eq!(second.formulation, Formulation::EpsilonSvr { c: 2.0, epsilon: 0.5 });
    assert_eq!(second.values, [("C".into(), 2.0), ("epsilon".into(), 0.5)]);
}

#[test]
fn a_faulty_grid_is_refused_before_any_fit() {
    let grid = || Grid::new(C_SVC);
    let many = || (1..=1001).map(f64::from);
    for (grid, phrase) in [
        (grid().axis("nu", [0.5]), "C-SVC has no parameter nu"),
        (grid().axis("gama", [0.5]), "no parameter `gama`"),
        (grid().axis("C", [1.0, f64::NAN]), "C must be above 0"),
        (grid().axis("gamma", [-1.0]), "gamma"),
        (grid().axis("C", []), "no values for C"),
        (grid().axis("C", [1.0]).axis("C", [2.0]), "two axes for C"),
        (grid().formulas([]), "no formula"),
        (grid().formulas(["rbf", "rbf * rbf"].map(kernel)).axis("gamma", [1.0]), "more than one"),
        (grid().formulas(["rbf", "rbf * rbf"].map(kernel)).axis("sigma", [1.0]), "more than one"),
        (grid().axis("C", many()).axis("gamma", many()), "more than 1000000 points"),
    ] {
        assert_refused(grid.candidates(), phrase);
    }
}

#[test]
fn a_grid_is_completed_with_c_and_the_widths_left_open() {
    let sample = Sample::classes(30, 2);
    let search = sample.search(Svm::new(C_SVC));
    let of = |formula| Grid::new(C_SVC).formulas([kernel(formula)]);
    let count = |grid: Grid| grid.completed(&search).unwrap().candidates().unwrap().len();
    assert_eq!(count(of("rbf")), 7 * 6);
    assert_eq!(count(Grid::new(C_SVC)), 7 * 6);
    assert_eq!(count(of("rbf(gamma=1)")), 7);
    assert_eq!(count(of("rbf").axis("sigma", [1.0])), 7);

    // Each column has a variance of about 1/3.
    let both = of("rbf + columns(rbf, 0)").axis("C", [1.0]).completed(&search).unwrap();
    assert_eq!(formulas(both)[4], "rbf(gamma=4) + columns(rbf(gamma=16), 0)");
    let learning = search.learning(Learning::Weights { norm: 1.0 });
    assert_eq!(formulas(of("rbf + linear").completed(&learning).unwrap()).len(), 7);
}
