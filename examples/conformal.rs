//! g(x) k(x, z) g(z) is a kernel for any g. Its models are g(x) Σ βᵢ g(xᵢ) k(xᵢ, x) + b, so g can
//! carry a shape that k lacks. Here g turns the linear kernel into one for a chequerboard.

use std::f64::consts::PI;

use svm_kernels::{CustomFactor, Functions, Kernel};
use svm_model::{Model, Svm};

/// The centres of the squares of a board of two rows, and their colours.
fn board(columns: std::ops::Range<i32>) -> (Vec<[f64; 2]>, Vec<&'static str>) {
    let square = |column: i32, row: i32| {
        let colour = if (column + row) % 2 == 0 { "black" } else { "white" };
        ([f64::from(column), f64::from(row) - 0.5], colour)
    };
    columns.flat_map(|column| [square(column, 0), square(column, 1)]).unzip()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stripes = CustomFactor::new("stripes", |x| (PI * x.get(0)).cos());
    let kernel = Kernel::linear().conformal(stripes.clone());
    println!("{kernel}");
    assert!(kernel.is_proven_psd());

    let (squares, colours) = board(-2..3);
    assert!(Svm::hard_margin().kernel(Kernel::linear()).fit(&squares, &colours).is_err());
    let saved = Svm::hard_margin().kernel(kernel).fit(&squares, &colours)?.to_bytes()?;

    // The file holds the name of g, so loading needs the function again.
    let refusal = Model::from_bytes(&saved).expect_err("g was not supplied");
    println!("{refusal}");
    assert!(refusal.to_string().contains("stripes"));
    let model = Model::from_bytes_with(&saved, &Functions::new().with_factor(stripes))?;

    let (squares, colours) = board(10..20);
    let predicted: Vec<String> = model.labels(&squares)?.iter().map(|l| l.to_string()).collect();
    assert_eq!(predicted, colours);
    println!("all {} squares beyond the training board are right", colours.len());
    Ok(())
}
