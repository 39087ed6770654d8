//! A program that only loads and predicts needs no solver. Depend on `svm-model` with
//! `default-features = false`.
//!
//! The model was made in this folder by
//!
//! ```sh
//! printf '%s\n' a,b,label 1,-1,different -1,1,different 1,1,same -1,-1,same |
//!     ksvm train - --label label --hard-margin --kernel 'poly(degree=2, coef0=1)' -o xor.ksvm
//! ```

use svm_model::{Model, Point, Prediction};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::from_bytes(include_bytes!("xor.ksvm"))?;

    let rows = [[0.8, 1.1], [-0.9, 1.3], [-2.0, -0.5]];
    let labels: Vec<String> = model.labels(&rows)?.iter().map(|label| label.to_string()).collect();
    println!("{labels:?}");
    assert_eq!(labels, ["same", "different", "same"]);

    // A server keeps one scratch for each thread, and then predicts without allocating.
    let mut scratch = model.scratch()?;
    for (row, class) in rows.iter().zip(model.class_indices(&rows)?) {
        assert_eq!(model.predict_one(Point::Dense(row), &mut scratch)?, Prediction::Class(class));
    }
    Ok(())
}
