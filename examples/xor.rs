//! No line separates XOR. A plane does after a map φ into six dimensions, and the kernel
//! k(x, z) = (x·z + 1)² = φ(x)·φ(z) finds the same plane without ever computing φ.

use std::f64::consts::SQRT_2;

use svm_model::{Kernel, Svm};

const CORNERS: [[f64; 2]; 4] = [[1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0]];
const LABELS: [&str; 4] = ["different", "different", "same", "same"];

fn phi([a, b]: [f64; 2]) -> [f64; 6] {
    [1.0, SQRT_2 * a, SQRT_2 * b, a * a, SQRT_2 * a * b, b * b]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let svm = |kernel| Svm::hard_margin().kernel(kernel).tolerance(1e-9);

    let refusal = svm(Kernel::linear()).fit(&CORNERS, &LABELS).expect_err("no line separates XOR");
    println!("in the plane: {refusal}");
    assert!(refusal.to_string().contains("not separable"));

    let by_map = svm(Kernel::linear()).fit(&CORNERS.map(phi), &LABELS)?;
    let by_kernel = svm("poly(degree=2, coef0=1)".parse()?).fit(&CORNERS, &LABELS)?;

    let expansion = by_kernel.expansion();
    println!("α y = {:.3?}, b = {:.3}", expansion.coefficients(), expansion.biases()[0]);
    assert!(expansion.coefficients().iter().all(|beta| (beta.abs() - 0.125).abs() < 1e-8));
    assert!(expansion.biases()[0].abs() < 1e-8);

    // Both are the function f(a, b) = −a b, which is positive for the first class.
    for [a, b] in [[0.5, 3.0], [-2.0, 0.25]] {
        let (mapped, direct) = (by_map.scores(&[phi([a, b])])?[0], by_kernel.scores(&[[a, b]])?[0]);
        println!("f({a}, {b}) = {mapped:.3} by the map, {direct:.3} by the kernel");
        assert!((mapped + a * b).abs() < 1e-7 && (direct + a * b).abs() < 1e-7);
    }
    Ok(())
}
