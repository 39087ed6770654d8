//! Published results, on public data and on models that LIBSVM wrote.

use std::fs;

use crate::sandbox::{Sandbox, assert_close, numbers, numbers_after};

#[test]
#[ignore = "needs public data in KSVM_DATA"]
fn the_practical_guides_results_hold_within_one_row() {
    let sandbox = Sandbox::with_public_data();
    for (name, rows, best, expected) in [
        ("svmguide1", 4000.0, "-c 2 -g 2", [66.925, 96.15, 96.875]),
        ("svmguide3", 41.0, "-c 128 -g 0.125", [2.44, 12.2, 87.8]),
    ] {
        let log = sandbox.ok(&format!(
            "fit() {{ ksvm svm-train -q $3 $1 m; ksvm svm-predict $2 m out; }}
             data=public/libsvm/{name}
             ksvm svm-scale -s range $data > train; ksvm svm-scale -r range $data.t > test
             fit $data $data.t; fit train test; fit train test '{best}'"
        ));
        let accuracies = numbers_after("Accuracy = ", &log);
        assert_eq!(accuracies.len(), 3);
        for (got, expected) in accuracies.into_iter().zip(expected) {
            assert!(((got - expected) / 100.0 * rows).abs().round() <= 1.0, "{name}: {log}");
        }
    }
}

#[test]
#[ignore = "needs public data in KSVM_DATA"]
fn the_defaults_score_96_percent_on_svmguide1() {
    let script = "cd public/libsvm; ksvm train svmguide1 --test svmguide1.t --json";
    let report = Sandbox::with_public_data().json(script);
    assert!(report["test"]["accuracy"].as_f64().unwrap() >= 0.96, "{report}");
}

#[test]
#[ignore = "needs public data in KSVM_DATA"]
fn real_tables_need_only_their_label() {
    let sandbox = Sandbox::with_public_data();
    // Each floor is above the share of the largest class.
    for (name, label, rows, floor) in [
        ("penguins", "species", 344, 0.98),
        ("winequality-red", "quality", 1599, 0.58),
        ("bank-additional", "y", 4119, 0.9),
    ] {
        let data = format!("public/csv/{name}.csv");
        sandbox.ok(&format!("ksvm train {data} --label {label} -o m"));
        let (_, labels, metrics) = sandbox.run(&format!("ksvm predict m {data}"));
        assert_eq!(labels.lines().count(), rows, "{metrics}");
        assert!(numbers_after("accuracy", &metrics)[0] > 100.0 * floor, "{name}: {metrics}");
    }
}

#[test]
#[ignore = "needs public data in KSVM_DATA"]
fn house_prices_need_only_their_task() {
    let report = Sandbox::with_public_data().json(
        "xz -dc public/libsvm/cadata.xz > all; awk 'NR % 8 == 0' all > train; awk 'NR % 8 == 4' all > test
         ksvm train train --task regress --test test --json",
    );
    assert!(report["test"]["r2"].as_f64().unwrap() > 0.6, "{report}");
}

#[test]
#[ignore = "needs public data in KSVM_DATA, and libsvm-tools"]
fn every_model_from_other_projects_predicts_as_svm_predict_does() {
    let sandbox = Sandbox::with_public_data();
    let mut cases = Vec::new();
    for folder in ["ffsvm/data_dense", "ffsvm/data_sparse", "bob"] {
        for entry in fs::read_dir(sandbox.path("public/models").join(folder)).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let data = match name.split_once('.').unwrap() {
                (_, "libsvm") => "problem.in",
                ("iris", "svmmodel") => "iris.svmdata",
                (_, "svmmodel") => "heart.svmdata",
                _ => continue,
            };
            cases.push([data, &name].map(|file| format!("public/models/{folder}/{file}")));
        }
    }
    for model in ["vmaf/vmaf_v0.6.0.pkl.model", "brisque/allmodel"] {
        cases.push(["public/libsvm/heart_scale".into(), format!("public/models/{model}")]);
    }
    assert_eq!(cases.len(), 70);
    for [data, model] in cases {
        sandbox.ok(&format!("svm-predict {data} {model} theirs; ksvm convert {model} native"));
        let theirs = numbers(&sandbox.read("theirs"));
        for script in [
            format!("ksvm svm-predict -q {data} {model} /dev/stdout"),
            format!("ksvm predict {model} {data}"),
            format!("ksvm predict native {data}"),
            format!("ksvm convert native back; svm-predict -q {data} back /dev/stdout"),
        ] {
            assert_close(
                &numbers(&sandbox.ok(&script)),
                &theirs,
                1e-9,
                &format!("{model}: {script}"),
            );
        }
        if sandbox.read(&model).contains("probB") {
            let [ours, theirs] = ["ksvm svm-predict", "svm-predict"].map(|tool| {
                numbers(&sandbox.ok(&format!("{tool} -q -b 1 {data} {model} /dev/stdout")))
            });
            assert_close(&ours, &theirs, 1e-5, &model);
        }
    }
}

#[test]
#[ignore = "needs public data in KSVM_DATA, and libsvm-tools"]
fn a_range_file_from_another_project_scales_alike() {
    let sandbox = Sandbox::with_public_data();
    let arguments = "-r public/models/brisque/allrange public/libsvm/svmguide3";
    assert_eq!(
        sandbox.ok(&format!("ksvm svm-scale {arguments}")),
        sandbox.ok(&format!("svm-scale {arguments}"))
    );
}
