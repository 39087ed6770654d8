//! Data, models and options on their way in.

use super::{SIGNS, holding};
use crate::samples::{Sample, gaussian};
use crate::sandbox::Sandbox;

#[test]
fn a_precomputed_matrix_of_the_wrong_shape_is_an_error() {
    let (training, sandbox) = (Sample::classes(17, 30, 2, SIGNS), Sandbox::new());
    sandbox.write("train", training.precomputed(&training, gaussian));
    sandbox.ok("ksvm train train --kernel precomputed -o m; ksvm svm-train -t 4 train lm");
    for rows in [12, 45] {
        let test = Sample::classes(18, rows, 2, SIGNS);
        sandbox.write("square", test.precomputed(&test, gaussian));
        sandbox.refuses("ksvm predict m square", &["training row", "30", &rows.to_string()]);
        sandbox.write("oblong", test.precomputed(&training, gaussian));
        assert_eq!(sandbox.ok("ksvm predict m oblong").lines().count(), rows);
        sandbox.refuses("ksvm train oblong --kernel precomputed -o m2", &["oblong"]);
    }
    // LIBSVM's format records only the support vectors' rows, so only too few values show.
    sandbox.write("short", "1 0:1 1:0.5 2:0.5\n");
    sandbox.refuses("ksvm svm-predict short lm out", &["training row"]);
}

#[test]
fn saving_loses_no_digit() {
    let sandbox = Sandbox::new();
    sandbox.write("data", "1 1:1700000001\n-1 1:1700000002\n");
    for train in
        ["ksvm train data --scale none --kernel 'rbf(gamma=1)' -q -o m", "ksvm svm-train -q data m"]
    {
        assert_eq!(sandbox.ok(&format!("{train}; ksvm predict m data")), "1\n-1\n");
    }
}

#[test]
fn a_composite_kernel_gives_the_same_bits_in_another_process() {
    let sandbox = holding(&Sample::regression(21, 50, 3));
    let kernel = "0.3*rbf(gamma=2) * poly(degree=2, coef0=1) + normalize(linear)";
    let trained = sandbox.json(&format!(
        "ksvm train data --task regress --kernel '{kernel}' --test data -o m --json"
    ));
    assert_eq!(sandbox.json("ksvm predict m data --json 2>&1 >/dev/null"), trained["test"]);
}

#[test]
fn a_damaged_model_is_an_error() {
    let sandbox = holding(&Sample::classes(22, 30, 3, SIGNS));
    sandbox.ok("ksvm train data -o ours; ksvm svm-train data theirs");
    let (ours, theirs) = (sandbox.bytes("ours"), sandbox.read("theirs"));
    let mut flipped = ours.clone();
    flipped[ours.len() / 2] ^= 4;
    let last_line = theirs.trim_end().rfind('\n').unwrap() + 1;
    let theirs = theirs.as_bytes();
    for damaged in
        [&ours[..ours.len() - 1], &flipped, &theirs[..last_line], &theirs[..theirs.len() - 1], b""]
    {
        sandbox.write("damaged", damaged);
        for script in [
            "predict damaged data",
            "inspect damaged",
            "convert damaged out",
            "svm-predict data damaged out",
        ] {
            sandbox.refuses(&format!("ksvm {script}"), &["damaged"]);
        }
    }
}

#[test]
fn garbage_is_refused_with_its_place() {
    let sandbox = holding(&Sample::classes(23, 10, 2, SIGNS));
    sandbox.ok("ksvm svm-train data model");
    let scripts = [
        "train bad -o m",
        "svm-train bad m",
        "svm-scale -s range bad",
        "svm-predict bad model out",
        "predict model bad -o out",
    ];
    for line in ["1 1:nan", "1 1:inf", "1 1:1 2", "1 4294967297:1", "1 1:1 1:2", "1 1:0,5"] {
        sandbox.write("bad", format!("1 1:1\n-1 1:2\n{line}\n"));
        scripts
            .iter()
            .for_each(|script| sandbox.refuses(&format!("ksvm {script}"), &["bad", "line 3"]));
    }
    sandbox.write("bad", "");
    scripts.iter().for_each(|script| sandbox.refuses(&format!("ksvm {script}"), &["bad"]));
}

#[test]
fn pipes_give_what_files_give() {
    let sandbox = holding(&Sample::classes(24, 40, 3, SIGNS));
    sandbox.ok("ksvm svm-train data model");
    for script in [
        "ksvm train DATA -q -o m; ksvm predict m data --scores",
        "ksvm predict model DATA --scores",
        "ksvm predict <(cat model) DATA",
        "ksvm svm-train -q DATA m; cat m",
        "ksvm svm-predict DATA model out; cat out",
        "ksvm svm-scale DATA",
    ] {
        let expected = sandbox.ok(&script.replace("DATA", "data"));
        assert_eq!(sandbox.ok(&script.replace("DATA", "<(gzip -c data)")), expected);
        assert_eq!(sandbox.ok(&format!("cat data | {}", script.replace("DATA", "-"))), expected);
    }
}

#[test]
fn bad_option_values_are_errors() {
    let sandbox = holding(&Sample::classes(25, 10, 2, SIGNS));
    for flag in [
        "-t rbf", "-c 1,5", "-c 0", "-c nan", "-s 5", "-g -1", "-d 2.5", "-v 1", "-h 2", "-e 0",
        "-w1 -2",
    ] {
        sandbox.refuses(&format!("ksvm svm-train {flag} data"), &[flag]);
    }
    sandbox.refuses("ksvm svm-train -s 1 -n 1.5 data", &["nu", "1.5"]);
    for option in [
        "-c 1,5",
        "-c 0",
        "-c nan",
        "-c -1",
        "--nu 2",
        "--tol 0",
        "--cv 1",
        "--threads 0",
        "--time-limit nan",
        "--cache x",
    ] {
        let name = option.split(' ').next().unwrap();
        sandbox.refuses(&format!("ksvm train data {option} -o m"), &[name]);
    }
}
