//! `svm-train`, `svm-predict` and `svm-scale`, as far as they can be checked without the originals.

use crate::sandbox::{KSVM, Sandbox, assert_holds};

const DATA: &str = "3 1:1 2:1\n3 1:0.9 2:1\n-1 1:-1\n-1 1:-0.9\n2 2:-1\n2 2:-0.9\n";

#[test]
fn links_act_as_the_commands_that_they_name() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("mkdir in; for t in train predict scale; do ln -s '{KSVM}' svm-$t; done"));
    sandbox.write("in/data.txt", DATA);
    let log = sandbox.ok("./svm-train -c 10 in/data.txt");
    assert_holds(
        &log,
        &["optimization finished, #iter = ", "\nnu = ", "\nobj = ", ", nBSV = ", "Total nSV = "],
    );
    assert_holds(
        &sandbox.read("data.txt.model"),
        &["svm_type c_svc\nkernel_type rbf\ngamma 0.5\n", "label 3 -1 2\n"],
    );
    assert_eq!(
        sandbox.ok("./svm-predict in/data.txt data.txt.model out"),
        "Accuracy = 100% (6/6) (classification)\n"
    );
    assert_eq!(sandbox.read("out"), "3\n3\n-1\n-1\n2\n2\n");
    assert!(
        sandbox
            .ok("./svm-scale -l 0 in/data.txt")
            .starts_with("3 1:1 2:1 \n3 1:0.95 2:1 \n-1 2:0.5 \n")
    );
}

#[test]
fn cross_validation_prints_under_quiet_and_writes_no_model() {
    let sandbox = Sandbox::new();
    sandbox.write("data", DATA);
    assert_eq!(
        sandbox.ok("ksvm svm-train -q -c 10 -v 6 data"),
        "Cross Validation Accuracy = 100%\n"
    );
    let log = sandbox.ok("ksvm svm-train -q -s 3 -v 2 data");
    assert_holds(
        &log,
        &[
            "Cross Validation Mean squared error = ",
            "\nCross Validation Squared correlation coefficient = ",
        ],
    );
    assert_eq!(sandbox.names(), ["data", "penguins.csv"]);
}

#[test]
fn every_flag_of_svm_train_is_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("data", DATA);
    let flags = "-s 0 -t 1 -d 2 -g 0 -r 1 -c inf -n 0.3 -p 0.2 -m 0.5 -e 0.01 -h 0 -b 1 -w-1 5 -w+2 2 -w9 1 -q";
    let (code, stdout, stderr) = sandbox.run(&format!("ksvm svm-train {flags} data m"));
    assert_eq!((code, &*stdout), (Some(0), ""), "{stderr}");
    assert_eq!(stderr, "WARNING: class label 9 specified in weight is not found\n");
    assert_holds(&sandbox.read("m"), &["polynomial\ndegree 2\ngamma 0.5\ncoef0 1\n", "probA"]);
}

#[test]
fn misplaced_arguments_are_errors() {
    let sandbox = Sandbox::new();
    sandbox.write("data", DATA).ok("ksvm svm-train data m; ksvm svm-scale -s range data");
    sandbox.refuses("ksvm svm-train data -c 10", &["-c", "options come first"]);
    sandbox.refuses("ksvm svm-train -x 1 data", &["unknown option -x"]);
    sandbox.refuses("ksvm svm-train -c", &["-c needs a value"]);
    sandbox.refuses("ksvm svm-predict data m", &["output_file"]);
    sandbox.refuses("ksvm svm-predict -b 1 data m out", &["probabilit"]);
    sandbox.refuses("ksvm svm-scale -l 2 data", &["lower"]);
    sandbox.refuses("ksvm svm-scale -s a -r range data", &["-r and -s"]);
    sandbox.refuses("ksvm svm-scale -r data data", &["data: line 1"]);
    for tool in ["svm-train", "svm-predict", "svm-scale"] {
        let (code, usage, _) = sandbox.run(&format!("ksvm {tool}"));
        assert!(code == Some(1) && usage.starts_with(&format!("Usage: {tool} ")));
        assert_eq!(sandbox.ok(&format!("ksvm {tool} --help")), usage);
    }
}

#[test]
fn scaling_treats_index_zero_like_any_other_and_never_prints_infinity() {
    let sandbox = Sandbox::new();
    sandbox.write("train", "1 0:2 1:1\n2 1:3\n").write("test", "1 0:1 1:5 7:1\n1 1:1\n");
    let (_, stdout, stderr) =
        sandbox.run("ksvm svm-scale -l 0 -s range train; ksvm svm-scale -r range test");
    assert_eq!(stdout, "1 0:1 \n2 1:1 \n1 0:0.5 1:2 \n1 \n");
    assert_holds(&stderr, &["feature index 7"]);
    sandbox.write("huge", "1 1:-1e308\n1 1:1e308\n1 1:9e307\n");
    sandbox.refuses("ksvm svm-scale huge", &["huge", "feature 1"]);
}

#[test]
fn conversion_goes_both_ways_and_names_what_cannot_go() {
    let sandbox = Sandbox::new();
    sandbox.write("data", DATA).write("wide", DATA.replace(":1", ":100"));
    sandbox.ok("ksvm svm-train -b 1 data a; ksvm convert a b; ksvm convert b c; cmp a c");
    assert!(!sandbox.bytes("b").starts_with(b"svm_type"));
    sandbox.ok("ksvm convert a d --to libsvm; cmp a d");
    for (training, phrase) in [
        ("data --kernel 'rbf + linear'", "kernel"),
        ("data --kernel matern32", "matern32"),
        ("wide", "scal"),
        ("penguins.csv --label year --scale none", "column"),
    ] {
        sandbox.ok(&format!("ksvm train {training} -o m"));
        sandbox.refuses("ksvm convert m out", &[phrase]);
    }
}

#[test]
fn text_numbered_from_one_is_refused_for_a_model_of_dense_columns() {
    let sandbox = Sandbox::new();
    let model = svm_model::Svm::c_svc(1.0).fit(&[[0.0, 1.0], [1.0, 0.0]], &[5, 6]).unwrap();
    model.save(sandbox.path("m")).unwrap();
    sandbox
        .write("zero", "5 1:1\n6 0:1\n")
        .write("one", "5 2:1\n6 1:1\n")
        .write("table", "0,1\n1,0\n");
    assert_eq!(sandbox.ok("ksvm predict m zero; ksvm predict m table"), "5\n6\n5\n6\n");
    sandbox.refuses("ksvm predict m one", &["index 2", "numbered from 0"]);
}
