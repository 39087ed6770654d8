//! What is written, and what is never lost.

use serde_json::Value;

use crate::samples::Sample;
use crate::sandbox::{Sandbox, assert_holds};

fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("data", Sample::classes(1, 600, 60, &[10.0, 20.0]).libsvm());
    sandbox.ok("ksvm train data -o ours; ksvm svm-train data theirs; ksvm svm-scale -s range data");
    sandbox
}

/// A limit on file size ends the process in the middle of a write, or, if its signal is ignored,
/// fails the write as a full disk does.
#[test]
fn a_kill_or_a_full_disk_during_a_save_leaves_the_old_file() {
    let sandbox = trained();
    sandbox.write("old", "precious");
    let scripts = [
        "train data -o old",
        "svm-train data old",
        "convert ours old",
        "convert theirs old",
        "predict ours data -o old",
        "svm-predict data theirs old",
        "svm-scale -s old data",
    ];
    for script in scripts {
        sandbox
            .refuses(&format!("trap '' XFSZ; ulimit -f 1; ksvm {script}"), &["old", "too large"]);
        let (code, ..) = sandbox.run(&format!("ulimit -c 0; ulimit -f 1; exec ksvm {script}"));
        assert_eq!(code, None, "{script} is killed");
        assert_eq!(sandbox.read("old"), "precious", "{script}");
    }
    if cfg!(target_os = "linux") {
        assert_eq!(sandbox.names(), ["data", "old", "ours", "penguins.csv", "range", "theirs"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_an_error() {
    let sandbox = trained();
    for script in ["predict ours data", "inspect ours", "svm-scale data"] {
        sandbox.refuses(&format!("ksvm {script} > /dev/full"), &["No space"]);
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let sandbox = trained();
    sandbox.ok("ln -s data link; ln data twin; cp data test");
    let contents = || ["data", "test", "ours", "theirs", "range"].map(|name| sandbox.bytes(name));
    let before = contents();
    for script in [
        "train data -o data",
        "train data -o ./link",
        "train link -o twin",
        "train - -o data < data",
        "train data --test test -o test",
        "predict ours data -o data",
        "predict ours data -o ours",
        "predict ours data >> data",
        "tune data -o link",
        "tune data --plot data",
        "tune data --resume twin",
        "convert ours ours",
        "svm-train data data",
        "svm-predict data theirs theirs",
        "svm-predict data theirs data",
        "svm-scale -s data data",
        "svm-scale -r range data >> range",
    ] {
        sandbox.refuses(&format!("ksvm {script}"), &["also an input"]);
    }
    assert!(contents() == before);
}

#[test]
fn a_bad_destination_is_found_before_the_data_is_read() {
    let sandbox = Sandbox::new();
    sandbox.refuses("ksvm train absent -o nowhere/m", &["nowhere"]);
    sandbox.refuses("ksvm train absent -o .", &["folder"]);
    // Unlike a folder's permissions, these stop root too.
    sandbox.ok("ln -s nowhere/m link");
    for name in ["link".into(), "n".repeat(300)] {
        for command in ["train absent -o", "tune absent -o", "svm-train absent"] {
            sandbox.refuses(&format!("ksvm {command} {name}"), &["cannot write", &name]);
        }
    }
}

#[test]
fn links_and_pipes_are_written_through() {
    let sandbox = trained();
    let expected = sandbox.ok("ksvm predict theirs data");
    sandbox.ok("touch target; ln -s target link; ksvm svm-predict data theirs link; test -L link");
    assert_eq!(sandbox.read("target"), expected);
    assert_eq!(sandbox.ok("ksvm svm-predict -q data theirs >(cat)"), expected);
    sandbox.ok("echo first > log; ksvm svm-predict data theirs /dev/stdout >> log");
    assert_holds(&sandbox.read("log"), &[&format!("first\n{expected}Accuracy")]);
}

#[test]
fn a_closed_pipe_ends_quietly_and_the_model_is_still_saved() {
    let sandbox = trained();
    for script in [
        "predict ours data",
        "svm-predict data theirs /dev/stdout",
        "inspect ours",
        "svm-scale -r range data",
        "train data -o a",
        "svm-train data b",
        "tune penguins.csv --label sex -c 1 --grid gamma=1 -o c",
        "--help",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(&format!("ksvm {script}")).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]), "{script}");
    }
    sandbox.ok("ksvm inspect a; ksvm inspect b; ksvm inspect c");
}

#[test]
fn labels_and_names_stay_text() {
    let labels = ["=cmd|' /C calc'!A0", "<b>\"x\", y</b>", "a\u{1b}[2Jtwo\nli\u{9b}nes"];
    let mut table = String::from("@name\u{1b}[0m,+y\u{7}\n");
    for (i, label) in labels.iter().cycle().take(12).enumerate() {
        table += &format!("{}.{i},\"{}\"\n", i % 3 * 10, label.replace('"', "\"\""));
    }
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", table);

    let shown = sandbox.ok("ksvm train t.csv --probability --test t.csv -o m; ksvm inspect m; ksvm predict m t.csv 2>&1");
    let (_, _, error) = sandbox.run("ksvm train t.csv --label absent -o m");
    assert!(!(shown + &error).contains(|c: char| c.is_control() && c != '\n'));

    let fields =
        ["'=cmd|' /C calc'!A0", "\"<b>\"\"x\"\", y</b>\"", "a\\u{1b}[2Jtwo\\nli\\u{9b}nes"];
    assert_eq!(sandbox.ok("ksvm predict m t.csv"), (fields.join("\n") + "\n").repeat(4));
    let csv = sandbox.ok("ksvm predict m t.csv --scores --probabilities");
    assert_eq!(csv.lines().count(), 13);
    assert_holds(&csv, &[",score_=cmd", ",\"probability_<b>\"\"x\"\", y</b>\"", "\n'=cmd"]);

    let (_, json, metrics) = sandbox.run("ksvm predict m t.csv --json --scores");
    assert!(!json.contains('\u{9b}'));
    assert_eq!(
        serde_json::from_str::<Value>(&metrics).unwrap()["confusion"][2]["actual"],
        labels[2]
    );
    let rows: Vec<Value> = json.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        rows.iter().map(|row| row["prediction"].as_str().unwrap()).collect::<Vec<_>>(),
        labels.repeat(4)
    );
}

#[test]
#[ignore = "needs `script`, from util-linux, for a terminal"]
fn the_progress_bar_shows_only_on_a_terminal() {
    let sandbox = trained();
    let on_terminal = |options: &str| {
        sandbox.ok(&format!("TERM=xterm script -qec 'ksvm train data --cv 3 {options}' /dev/null"))
    };
    assert_holds(&on_terminal(""), &["training [", "cross-validating [", "accuracy"]);
    assert_eq!(on_terminal("-q"), "");
    assert_eq!(sandbox.run("ksvm train data --cv 3").2, "");
}
