//! Problems that are hard on the arithmetic, and functions that are no kernels.

use std::assert_matches;

use super::{SIGNS, holding};
use crate::samples::{Sample, squared_distance};
use crate::sandbox::{Sandbox, assert_close, numbers};

#[test]
fn a_quartic_kernel_on_one_feature_converges() {
    let sandbox = holding(&Sample::classes(1, 200, 1, SIGNS).map(|_, x| 3.0 * x + 2.0));
    let report =
        sandbox.json("ksvm train data --scale none --kernel 'poly(degree=4)' -c 100 -o m --json");
    assert_eq!(report["model"]["fit"]["status"], "converged");
}

#[test]
fn a_kernel_of_absurd_scale_ends_honestly() {
    let sandbox = holding(&Sample::classes(2, 150, 4, &[1.0, 2.0, 3.0]).map(|_, x| 2.0 * x + 4.0));
    let (code, stdout, stderr) =
        sandbox.run("ksvm train data --scale none --kernel 'poly(degree=7, gamma=4000)' -o m");
    assert_matches!(code, Some(0 | 2));
    assert!(stdout.contains("converged") || stderr.contains("scale"), "{stdout}{stderr}");
}

#[test]
fn linear_nu_svr_converges_on_unscaled_data() {
    let sandbox = holding(&Sample::regression(3, 500, 20).map(|_, x| 1e4 + 100.0 * x));
    let report = sandbox
        .json("ksvm train data --task regress --nu 0.5 --scale none --kernel linear -o m --json");
    assert_eq!(report["model"]["fit"]["status"], "converged");
}

#[test]
fn an_overflowing_kernel_is_an_error() {
    let sandbox = holding(&Sample::classes(4, 20, 3, SIGNS).map(|_, x| 1e20 * x));
    sandbox.refuses("ksvm train data --scale none --kernel 'poly(degree=20)' -o m", &["overflow"]);
    sandbox.refuses("ksvm svm-train -t 1 -d 20 data m", &["overflow"]);
}

#[test]
fn a_default_gamma_beyond_the_arithmetic_is_an_error_whose_advice_works() {
    let sample = Sample::classes(27, 40, 3, SIGNS);
    let labels = "ksvm train data --scale range -q -o m; ksvm predict m data";
    let expected = holding(&sample).ok(labels);
    for unit in [1e300, 1e-200] {
        let sandbox = holding(&sample.clone().map(|_, x| unit * x));
        for command in ["train", "tune"] {
            let script = format!("ksvm {command} data --scale none -o m");
            sandbox.refuses(&script, &["data", "gamma", "range"]);
        }
        assert_eq!(sandbox.ok(labels), expected);
    }
}

#[test]
fn a_large_offset_changes_no_score() {
    // Eighths survive the addition exactly, so both files hold the same problem.
    let sample = Sample::classes(5, 80, 3, SIGNS).map(|_, x| (x * 64.0).round() / 8.0 + 9.0);
    let sandbox = holding(&sample);
    sandbox.write("offset", sample.map(|j, x| if j == 1 { x + 1e8 } else { x }).libsvm());
    for options in ["", "--scale none --kernel 'rbf(gamma=0.05)'"] {
        let [plain, offset] = ["data", "offset"].map(|name| {
            let script = format!(
                "ksvm train {name} {options} --tol 1e-8 -q -o m; ksvm predict m {name} --scores"
            );
            numbers(&sandbox.ok(&script))
        });
        assert_close(&offset, &plain, 1e-6, options);
    }
}

#[test]
fn extreme_one_class_fits_are_finite() {
    let sandbox = holding(&Sample::classes(16, 20, 2, &[1.0]));
    let scores =
        sandbox.ok("ksvm train data --task outliers --nu 1 -q -o m; ksvm predict m data --scores");
    assert_eq!(numbers(&scores).iter().filter(|number| number.is_finite()).count(), 40);
    sandbox.write("same", "1 1:0.3 2:7\n".repeat(7));
    for train in ["ksvm train same --task outliers -q -o m", "ksvm svm-train -q -s 2 same m"] {
        assert_eq!(sandbox.ok(&format!("{train}; ksvm predict m same")), "1\n".repeat(7));
    }
}

#[test]
fn a_distance_matrix_is_not_a_kernel() {
    let (sample, sandbox) = (Sample::classes(19, 30, 3, SIGNS), Sandbox::new());
    sandbox.write("data", sample.precomputed(&sample, |x, z| squared_distance(x, z).sqrt()));
    for script in ["ksvm train data --kernel precomputed -o m", "ksvm svm-train -t 4 data m"] {
        sandbox.refuses(script, &["not positive semidefinite"]);
    }
    assert_eq!(sandbox.run("ksvm check-kernel data --kernel precomputed").0, Some(1));
}

#[test]
fn a_sum_with_a_sigmoid_is_not_claimed_definite() {
    let sandbox = holding(&Sample::classes(20, 30, 3, SIGNS));
    for (term, proven) in [("sigmoid(gamma=0.1, coef0=-1)", false), ("linear", true)] {
        let report = sandbox.json(&format!("ksvm train data --kernel 'rbf + {term}' -o m --json"));
        assert_eq!(report["model"]["proven_psd"], proven);
    }
}
