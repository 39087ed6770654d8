use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use svm_kernels::{
    Columns, Custom, CustomFactor, Error, Factor, Functions, Kernel, MercerCheck, Metric, Point,
    Points,
};

use crate::assert_refused;

fn dot(name: &str) -> Custom {
    Custom::new(name, |x, z| Metric::Dot.eval(x, z))
}

#[test]
fn functions_are_saved_by_name_and_supplied_again() {
    let g = || CustomFactor::new("my \"g\"", |x| x.get(0));
    let formula = Kernel::from(dot("dot")).conformal(g()).to_string();
    assert_eq!(formula, r#"conformal(custom("dot"), custom("my ""g"""))"#);

    let functions = Functions::new().with_kernel(dot("dot"));
    assert_eq!(formula.parse::<Kernel>(), Err(Error::MissingFunction("dot".into())));
    let missing = Error::MissingFunction("my \"g\"".into());
    assert_eq!(Kernel::parse_with(&formula, &functions), Err(missing));

    let loaded = Kernel::parse_with(&formula, &functions.with_factor(g())).unwrap();
    assert_eq!(loaded.eval(Point::Dense(&[2.0]), Point::Dense(&[3.0])), 36.0);
}

#[test]
fn two_functions_of_one_name_cannot_be_saved() {
    let k = Kernel::from(dot("k"));
    assert_eq!(Vec::from_iter((&k + &k).functions().unwrap().names()), ["k"]);
    assert_refused(serde_json::to_string(&(k + Kernel::from(dot("k")))), "two different functions");
}

#[test]
fn a_function_is_unproven_until_its_author_says_so() {
    assert!(!Kernel::from(dot("k")).is_proven_psd());
    assert!(Kernel::from(dot("k").proven_psd()).is_proven_psd());
}

#[test]
fn a_function_below_a_restriction_sees_masked_points() {
    let k = Kernel::from(dot("k")).restricted(Columns::numbers([1])).unwrap();
    assert_eq!(k.eval(Point::Dense(&[2.0, 3.0]), Point::Dense(&[5.0, 7.0])), 21.0);
}

#[test]
fn a_batched_factor_is_called_once_for_all_points() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let g = Factor::from(CustomFactor::batched("g", move |points| {
        counter.fetch_add(1, Ordering::Relaxed);
        points.iter().map(|x| x.get(1)).collect()
    }));
    let points = Points::from_rows([[0.0, 2.0], [3.0, 4.0]]).unwrap();
    MercerCheck::default().run(&Kernel::linear().conformal(g.clone()), &points).unwrap();
    assert_eq!(calls.load(Ordering::Relaxed), 1);
    assert_eq!(g.eval_all(&points), [2.0, 4.0]);
    assert_eq!(g.eval(points.to_sparse().row(0)), 2.0);
}

#[test]
fn a_batch_of_the_wrong_length_is_nan() {
    let g = Factor::from(CustomFactor::batched("g", |_| vec![]));
    assert!(g.eval(Point::Dense(&[1.0])).is_nan());
}
