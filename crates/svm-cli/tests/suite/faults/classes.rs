//! Labels, weights and probabilities.

use super::{SIGNS, holding};
use crate::samples::Sample;
use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers};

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
        sandbox.refuses("ksvm train t.csv --weight w -o m", &["t.csv", "line 3", "\"w\""]);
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
