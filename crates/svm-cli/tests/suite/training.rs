//! `train`, `inspect` and `check-kernel`.

use crate::samples::{Sample, gaussian};
use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers};

const XOR: &str = "1 1:1 2:1\n1 1:-1 2:-1\n-1 1:1 2:-1\n-1 1:-1 2:1\n";

#[test]
fn a_hard_margin_solves_xor_with_a_quadratic_kernel_and_not_with_a_plane() {
    let sandbox = Sandbox::new();
    sandbox.write("xor", XOR).write("query", "1 1:0.5 2:3\n");
    sandbox.ok("ksvm train xor --kernel 'poly(degree=2, coef0=1)' --hard-margin --tol 1e-9 -o m");
    assert_close(&numbers(&sandbox.ok("ksvm predict m query --scores")), &[1.0, 1.5], 1e-8, "x z");
    sandbox.refuses("ksvm train xor --kernel linear --hard-margin -o m2", &["not separable"]);
}

#[test]
fn the_summary_says_how_data_were_scaled() {
    let sandbox = Sandbox::new();
    sandbox.write("small", XOR).write("large", XOR.replace(":1", ":50"));
    assert_holds(&sandbox.ok("ksvm train small -o m"), &["none", "within [-1, 1]"]);
    assert_holds(&sandbox.ok("ksvm train large -o m"), &["2 features", "range"]);
}

#[test]
fn the_default_gamma_is_the_same_in_either_format() {
    let sandbox = Sandbox::new();
    sandbox.write("text", "1 1:10 2:14\n2 1:14 2:10\n").write("table", "a,b,y\n10,14,1\n14,10,2\n");
    for name in ["text", "table"] {
        let report = sandbox.json(&format!("ksvm train {name} --scale none -o m --json"));
        assert_eq!(report["model"]["kernel"], "rbf(gamma=0.125)", "two features of variance 4");
    }
}

#[test]
fn a_continuous_target_is_refused_with_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.write("data", Sample::regression(1, 100, 2).libsvm());
    sandbox.refuses("ksvm train data -o m", &["continuous", "--task regress"]);
    sandbox.refuses("ksvm train penguins.csv --label body_mass_g -o m", &["--task regress"]);
    sandbox.ok("ksvm train penguins.csv --label body_mass_g --task classify -o m");
}

#[test]
fn regression_with_defaults_follows_the_targets_scale() {
    let sandbox = Sandbox::new();
    let predict = |scale: f64, offset: f64| {
        let mut sample = Sample::regression(2, 150, 2);
        sample.targets.iter_mut().for_each(|target| *target = *target * scale + offset);
        sandbox.write("data", sample.libsvm());
        let report = sandbox.json("ksvm train data --task regress --cv 3 -o m --json");
        assert!(report["cross_validation"]["r2"].as_f64().unwrap() > 0.8, "{report}");
        let values = numbers(&sandbox.ok("ksvm predict m data"));
        values.iter().map(|value| (value - offset) / scale).collect::<Vec<_>>()
    };
    let plain = predict(1.0, 0.0);
    assert_close(&predict(1e5, 4e5), &plain, 1e-2, "house prices");
    assert_close(&predict(1e-9, 0.0), &plain, 1e-2, "nanometres");
}

#[test]
fn nu_bounds_the_share_of_outliers() {
    let sandbox = Sandbox::new();
    sandbox.write("data", Sample::regression(3, 200, 2).libsvm()).write("far", "0 1:9 2:9\n");
    let report = sandbox.json("ksvm train data --task outliers --nu 0.1 --test data -o m --json");
    assert!((10..=20).contains(&report["test"]["outliers"].as_u64().unwrap()), "{report}");
    assert_eq!(sandbox.ok("ksvm predict m far"), "-1\n");
}

#[test]
fn cross_validation_holds_rows_out_and_is_seeded() {
    let sandbox = Sandbox::new();
    let mut noise = Sample::classes(4, 200, 3, &[0.0, 1.0]);
    noise.targets.sort_by(f64::total_cmp);
    sandbox.write("noise", noise.libsvm());
    let run = |seed| {
        sandbox.json(&format!("ksvm train noise --kernel 'rbf(gamma=50)' -c 100 --cv 5 --test noise --seed {seed} --json"))
    };
    let report = run(1);
    assert!(report["test"]["accuracy"].as_f64().unwrap() > 0.95);
    assert!(report["cross_validation"]["accuracy"].as_f64().unwrap() < 0.65);
    assert_eq!(run(1)["cross_validation"], report["cross_validation"]);
    assert_ne!(run(2)["cross_validation"], report["cross_validation"]);
}

#[test]
fn the_thread_count_changes_no_bit() {
    let sandbox = Sandbox::new();
    sandbox.write("data", Sample::classes(5, 900, 4, &[1.0, 2.0, 3.0]).libsvm());
    sandbox
        .ok("for n in 1 3; do ksvm train data --probability --threads $n -o m$n; done; cmp m1 m3");
}

#[test]
fn a_time_limit_ends_in_an_honest_status() {
    let sandbox = Sandbox::new();
    sandbox.write("data", Sample::classes(6, 3000, 4, &[0.0, 1.0]).libsvm());
    let (code, _, warning) = sandbox.run("ksvm train data -c 1e4 --time-limit 1e-6 -q -o m");
    assert_eq!(code, Some(0));
    assert_holds(&warning, &["warning", "time limit"]);
    assert_eq!(sandbox.json("ksvm inspect m --json")["fit"]["status"], "time_limit");
}

#[test]
fn a_precomputed_kernel_equals_its_formula() {
    let sandbox = Sandbox::new();
    let [training, test] =
        [7, 8].map(|seed| Sample::classes(seed, 45 + seed as usize, 3, &[1.0, 2.0, 3.0]));
    sandbox.write("train", training.libsvm()).write("test", test.libsvm());
    sandbox
        .write("k", training.precomputed(&training, gaussian))
        .write("k.t", test.precomputed(&training, gaussian));
    let scores = |train: &str, kernel: &str, test: &str| {
        numbers(&sandbox.ok(&format!("ksvm train {train} --kernel '{kernel}' --tol 1e-8 -q -o m; ksvm predict m {test} --scores")))
    };
    let expected = scores("train", "rbf(gamma=0.5)", "test");
    assert_close(&scores("k", "precomputed", "k.t"), &expected, 1e-6, "LIBSVM text");

    let table = |sample: &Sample| {
        let rows =
            sample.rows.iter().map(|x| training.rows.iter().map(|z| gaussian(x, z)).collect());
        Sample { rows: rows.collect(), targets: sample.targets.clone() }.csv(|_| 1)
    };
    sandbox.write("k.csv", table(&training)).write("t.csv", table(&test));
    assert_close(
        &scores("k.csv --label y --weight w", "precomputed", "t.csv"),
        &expected,
        1e-6,
        "table",
    );
}

#[test]
fn options_without_a_meaning_together_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("xor", XOR);
    for (options, phrase) in [
        ("-c 1 --hard-margin", "--hard-margin"),
        ("-c 1 --nu 0.5", "-c"),
        ("--epsilon 0.1", "--task regress"),
        ("--task regress --epsilon 0.1 --nu 0.5", "--epsilon"),
        ("--task regress --hard-margin", "--hard-margin"),
        ("--task regress --class-weight balanced", "--class-weight"),
        ("--task outliers -c 2", "-c"),
        ("--class-weight 7=2", "7"),
        ("--kernel 'rbf(gama=1)'", "gama"),
        ("--test absent", "absent"),
    ] {
        sandbox.refuses(&format!("ksvm train xor {options} -o m"), &[phrase]);
    }
    sandbox.refuses("ksvm train xor", &["--output"]);
}

#[test]
fn inspect_repeats_what_training_reported() {
    let sandbox = Sandbox::new();
    let report = sandbox.json("ksvm train penguins.csv --label species -c 3 -o m --json");
    assert_eq!(sandbox.json("ksvm inspect m --json"), report["model"]);
    assert_holds(
        &sandbox.ok("ksvm inspect m"),
        &["C-SVC", "rbf(gamma=", "Adelie", "bill_length_mm", "converged"],
    );
}

#[test]
fn check_kernel_exits_1_with_a_witness_that_holds() {
    let (sample, sandbox) = (Sample::classes(9, 40, 3, &[0.0, 1.0]), Sandbox::new());
    sandbox.write("data", sample.libsvm());
    assert_holds(&sandbox.ok("ksvm check-kernel data --kernel 'rbf * linear'"), &["proven"]);
    sandbox.refuses("ksvm check-kernel data --kernel 'rbf +'", &["^"]);

    let (code, stdout, _) =
        sandbox.run("ksvm check-kernel data --kernel 'sigmoid(gamma=1, coef0=-1)' --json");
    assert_eq!(code, Some(1));
    let witness = &serde_json::from_str::<serde_json::Value>(&stdout).unwrap()["witness"];
    let rows = witness["lines"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| &sample.rows[row.as_u64().unwrap() as usize - 1]);
    let terms: Vec<_> = rows
        .zip(witness["vector"].as_array().unwrap().iter().map(|v| v.as_f64().unwrap()))
        .collect();
    let pairs = terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b)));
    let form: f64 =
        pairs.map(|((x, u), (z, v))| u * v * (crate::samples::dot(x, z) - 1.0).tanh()).sum();
    assert!(form < 0.0);
    assert_close(&[witness["value"].as_f64().unwrap()], &[form], 1e-9, "vᵀKv");
}

#[test]
fn every_command_has_help_with_examples() {
    let sandbox = Sandbox::new();
    for command in ["", "train", "predict", "inspect", "check-kernel", "convert"] {
        assert_holds(
            &sandbox.ok(&format!("ksvm {command} --help")),
            &["Examples:", &format!("  ksvm {command}")],
        );
    }
}
