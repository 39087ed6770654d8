//! A formula is refused, or is a kernel that prints without loss and can be evaluated.
#![no_main]

use std::hint::black_box;

use svm_kernels::{Kernel, Points};

libfuzzer_sys::fuzz_target!(|formula: &str| {
    let Ok(kernel) = formula.parse::<Kernel>() else { return };
    assert_eq!(kernel.to_string().parse().as_ref(), Ok(&kernel));

    if let Some(parameter) = kernel.parameters().last() {
        kernel.with_parameter(&parameter.name, 2.0).expect("2 suits every parameter");
    }
    let points = Points::from_rows([[0.0, 1.0, 2.0], [3.0, 0.0, 0.5]]).expect("they are finite");
    let named = kernel.with_named_columns(&["a", "b", "b"]);
    if let Ok(kernel) = named.and_then(|kernel| kernel.resolve(&points, None)) {
        assert_eq!(kernel.check_resolved(), Ok(()));
        black_box(kernel.eval(points.row(0), points.to_sparse().row(1)));
    }
});
