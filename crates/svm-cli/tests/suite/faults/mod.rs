//! Small inputs that break other SVM tools.

mod classes;
mod inputs;
mod numerics;
mod resources;

use crate::samples::Sample;
use crate::sandbox::Sandbox;

const SIGNS: &[f64] = &[-1.0, 1.0];

/// A sandbox whose file `data` holds the sample.
fn holding(sample: &Sample) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("data", sample.libsvm());
    sandbox
}
