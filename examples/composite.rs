//! A kernel can say what you know of the data. Here a daily cycle swells with the load, on top of a
//! linear trend. A formula of that shape extrapolates to loads never seen; a plain RBF cannot.

use std::f64::consts::TAU;

use svm_kernels::{Columns, Kernel, Width};
use svm_model::Svm;

/// Rows of (cos hour, sin hour, load), and their targets.
fn readings(loads: &[f64]) -> (Vec<[f64; 3]>, Vec<f64>) {
    let reading = |load: f64, hour: u8| {
        let angle = TAU * f64::from(hour) / 24.0;
        ([angle.cos(), angle.sin(), load], load * (2.0 * angle).sin() + 3.0 * load + 1.0)
    };
    loads.iter().flat_map(|&load| (0..24).map(move |hour| reading(load, hour))).unzip()
}

fn worst_error_at_new_loads(kernel: Kernel) -> Result<f64, svm_model::Error> {
    let (rows, targets) = readings(&[0.0, 0.25, 0.5, 0.75, 1.0]);
    let model = Svm::epsilon_svr(100.0, 0.01).kernel(kernel.clone()).fit(&rows, &targets)?;

    let (rows, targets) = readings(&[2.0, 3.0]);
    let errors = model.scores(&rows)?.into_iter().zip(targets).map(|(f, y)| (f - y).abs());
    let worst = errors.fold(0.0, f64::max);
    println!("worst error {worst:.3} with {kernel}");
    Ok(worst)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cycle = Kernel::rbf(Width::Sigma(1.0))?.restricted(Columns::range(0..2))?;
    let load = Kernel::linear().restricted(Columns::numbers([2]))?;
    let composite = cycle * &load + 0.5 * load;

    let formula = "columns(rbf(sigma=1), 0, 1) * columns(linear, 2) + 0.5*columns(linear, 2)";
    assert_eq!(composite, formula.parse()?);
    assert!(composite.is_proven_psd());

    assert!(worst_error_at_new_loads(composite)? < 0.1);
    assert!(worst_error_at_new_loads(Kernel::default())? > 1.0);
    Ok(())
}
