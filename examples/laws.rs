//! Is your similarity a kernel? The law suite tries it on random data, and shrinks any failure to a
//! small case. It needs the `laws` feature of `svm-kernels`.

use svm_kernels::{Custom, Kernel, Metric, laws};

/// exp(−‖x − z‖^p) is a kernel for 0 < p ≤ 2, and for no larger p.
fn exponential(power: f64) -> Kernel {
    let function = Custom::new("exponential", move |x, z| {
        let distance = Metric::SquaredDistance.eval(x, z).sqrt();
        (-distance.powf(power)).exp()
    });
    function.into()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let data = || laws::signed_points(1..=8, 1..=3);

    laws::check(&exponential(1.5), data())?;
    println!("p = 1.5 obeys every law");

    let failure = laws::check(&exponential(3.0), data()).expect_err("p = 3 is no kernel");
    println!("p = 3: {failure}");
    assert!(failure.to_string().contains("not positive semidefinite"));
    Ok(())
}
