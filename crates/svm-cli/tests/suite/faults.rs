//! Small inputs that break other SVM tools.

use std::io::Write;
use std::process::Stdio;

use crate::samples::{Sample, gaussian, squared_distance};
use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers};

const SIGNS: &[f64] = &[-1.0, 1.0];

fn holding(sample: &Sample) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("data", sample.libsvm());
    sandbox
}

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
    assert!(matches!(code, Some(0 | 2)));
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
fn ctrl_c_stops_a_fit_and_leaves_the_old_model() {
    use std::os::unix::process::ExitStatusExt;
    let sandbox = Sandbox::new();
    sandbox.write("m", "old");
    let script = "exec ksvm train - --kernel 'rbf(gamma=3)' -c 1e6 --tol 1e-9 --threads 1 -o m";
    let mut child = sandbox.command(script).stdin(Stdio::piped()).spawn().unwrap();
    let data = Sample::classes(6, 50_000, 4, SIGNS).libsvm();
    child.stdin.take().unwrap().write_all(data.as_bytes()).unwrap();
    sandbox.ok(&format!("sleep 0.5; kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(sandbox.read("m"), "old");
    assert_eq!(sandbox.names(), ["m", "penguins.csv"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_cache_reserves_only_what_it_uses() {
    let sandbox = holding(&Sample::classes(7, 300, 100, SIGNS));
    let [tiny, huge] = [1, 4000].map(|megabytes| {
        numbers(&sandbox.ok(&format!(
            "ulimit -v 1000000; ksvm train data --cache {megabytes} --threads 2 --tol 1e-8 -q -o m
             ksvm predict m data --scores --threads 2"
        )))
    });
    assert_close(&tiny, &huge, 1e-6, "cache");
}

#[test]
fn the_label_beside_probabilities_is_the_most_probable() {
    let sandbox = holding(&Sample::classes(8, 16, 2, &[-1.0, -1.0, -1.0, 1.0]));
    sandbox.write("queries", Sample::classes(9, 400, 2, SIGNS).libsvm());
    sandbox.ok("ksvm train data --probability -o m; ksvm svm-train -b 1 data lm");
    let rows = |script: &str| {
        let text = sandbox.ok(&format!("{script} | tail -n +2"));
        assert_eq!(text.lines().count(), 400);
        text.lines().map(numbers).collect::<Vec<_>>()
    };
    for row in rows("ksvm predict m queries --probabilities") {
        assert_eq!(row[0] == 1.0, row[2] > row[1]);
    }
    for row in rows("ksvm svm-predict -q -b 1 queries lm /dev/stdout") {
        assert_eq!(row[0] == 1.0, row[1] > row[2]);
    }
    for row in rows("ksvm predict m queries --scores") {
        assert_eq!(row[0] == 1.0, row[1] > 0.0);
    }
}

#[test]
fn a_class_of_weight_zero_is_listed_and_never_predicted() {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", "x,w,y\n0,0,a\n1,0,a\n4,9,b\n5,9,b\n8,9,c\n9,9,c\n");
    for options in ["--weight w", "--ignore w --class-weight a=0 -c 9"] {
        let report = sandbox.json(&format!("ksvm train t.csv {options} -o m --json"));
        assert_eq!(report["model"]["classes"], serde_json::json!(["a", "b", "c"]));
        let labels = sandbox.ok("ksvm predict m t.csv");
        assert!(labels.ends_with("b\nb\nc\nc\n") && !labels.contains('a'), "{labels}");
    }
    sandbox.write("data", "1 1:0\n1 1:1\n2 1:4\n2 1:5\n3 1:8\n3 1:9\n");
    let labels = sandbox.ok("ksvm svm-train -q -w1 0 data m; ksvm predict m data");
    assert!(labels.ends_with("2\n2\n3\n3\n") && !labels.contains('1'), "{labels}");
    assert_holds(&sandbox.read("m"), &["label 1 2 3"]);
}

#[test]
fn a_weight_is_repetition_under_the_defaults() {
    let sandbox = Sandbox::new();
    for (options, sample) in [
        ("", Sample::classes(10, 60, 4, &[1.0, 2.0, 3.0])),
        ("--class-weight balanced", Sample::classes(10, 60, 4, &[1.0, 1.0, 2.0])),
        ("--nu 0.4", Sample::classes(11, 60, 4, &[1.0, 2.0, 3.0])),
        ("--task outliers", Sample::classes(12, 60, 4, SIGNS)),
        ("--task regress", Sample::regression(13, 60, 4)),
        ("--task regress --nu 0.3", Sample::regression(14, 60, 4)),
    ] {
        let (sample, weight) = (sample.map(|_, x| 50.0 * x), |i| i % 3);
        sandbox.write("weighted.csv", sample.csv(weight));
        sandbox.write("repeated.csv", sample.repeated(weight).csv(|_| 1));
        let [weighted, repeated] = ["weighted", "repeated"].map(|name| {
            numbers(&sandbox.ok(&format!(
                "ksvm train {name}.csv --label y --weight w {options} --tol 1e-8 -q -o m
                 ksvm predict m weighted.csv --scores | cut -d, -f2-"
            )))
        });
        assert_close(&weighted, &repeated, 1e-5, options);
    }
}

#[test]
fn a_bad_weight_names_its_row() {
    let sandbox = Sandbox::new();
    for weight in ["-1", "nan", "inf", ""] {
        sandbox.write("t.csv", format!("x,w,y\n0,1,a\n1,{weight},a\n4,1,b\n5,1,b\n"));
        sandbox.refuses("ksvm train t.csv --weight w -o m", &["t.csv", "line 3", "weight"]);
    }
}

#[test]
fn an_infeasible_nu_names_the_pair_and_the_largest_nu() {
    let mut labels = [44.0; 10];
    labels[0] = 33.0;
    let sandbox = holding(&Sample::classes(15, 10, 2, &labels));
    sandbox.refuses("ksvm train data --nu 0.5 -o m", &["33", "44", "0.2"]);
    sandbox.refuses("ksvm svm-train -s 1 data m", &["33", "44", "0.2"]);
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
        sandbox.refuses("ksvm train oblong --kernel precomputed -o m2", &["30", &rows.to_string()]);
    }
    // LIBSVM's format records only the support vectors' rows, so only too few values show.
    sandbox.write("short", "1 0:1 1:0.5 2:0.5\n");
    sandbox.refuses("ksvm svm-predict short lm out", &["training row"]);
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
fn labels_are_never_merged() {
    let sandbox = Sandbox::new();
    for [a, b] in [["1.2", "1.7"], ["4294967297", "8589934593"]] {
        sandbox.write("data", format!("{a} 1:0\n{a} 1:0.1\n{b} 1:1\n{b} 1:0.9\n"));
        let labels = sandbox.ok("ksvm train data -q -o m; ksvm predict m data");
        assert_eq!(labels, format!("{a}\n{a}\n{b}\n{b}\n"));
        sandbox.refuses("ksvm svm-train data lm", &[a]);
        sandbox.refuses("ksvm convert m lm", &[a]);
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

#[test]
fn the_largest_index_costs_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("data", "1 1:4\n1 1:5\n-1 2147483647:4\n-1 2147483647:5\n");
    for train in ["ksvm train data -q -o m", "ksvm svm-train -q -g 1 data m"] {
        assert_eq!(sandbox.ok(&format!("{train}; ksvm predict m data")), "1\n1\n-1\n-1\n");
    }
    assert_holds(&sandbox.ok("ksvm svm-scale -l 0 data"), &["-1 2147483647:0.8 \n"]);
}
