//! Interruption, memory and size. The signal and the limits are set by Linux's tools.
#![cfg(target_os = "linux")]

use std::fs;
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use super::{SIGNS, holding};
use crate::samples::Sample;
use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers, numbers_after};

#[test]
fn ctrl_c_stops_a_fit_and_leaves_the_old_model() {
    let sandbox = Sandbox::new();
    sandbox.write("m", "old");
    // A test run that was started in the background would pass on its deafness to the signal.
    let script = "exec env --default-signal=INT \
                  ksvm train - --kernel 'rbf(gamma=3)' -c 1e6 --tol 1e-9 --threads 1 -o m";
    let mut child = sandbox.command(script).stdin(Stdio::piped()).spawn().unwrap();
    let data = Sample::classes(6, 50_000, 4, SIGNS).libsvm();
    child.stdin.take().unwrap().write_all(data.as_bytes()).unwrap();
    sandbox.ok(&format!("sleep 0.5; kill -INT {}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(sandbox.read("m"), "old");
    assert_eq!(sandbox.names(), ["m", "penguins.csv"]);
}

#[test]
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
fn peak_memory_grows_by_no_more_than_the_cache() {
    let sandbox = holding(&Sample::classes(28, 3000, 150, SIGNS));
    let [least, bounded, free] = [1, 9, 4000].map(|megabytes| {
        let script = format!("exec ksvm train data -c 10 --cache {megabytes} --threads 2 -q -o -");
        let mut child = sandbox.command(&script).stdout(Stdio::piped()).spawn().unwrap();
        // The model is larger than the pipe, so the process waits here with its fit behind it.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        assert!(child.wait_with_output().unwrap().status.success());
        numbers_after("VmHWM:", &status.replace('\t', " "))[0] / 1024.0
    });
    // The allocator keeps a few megabytes more or less, by the threads' timing.
    let allowed = least + 8.0 + 5.0;
    assert!(bounded <= allowed && free > allowed, "{least}, {bounded} and {free} MB");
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

#[test]
fn many_rows_fit_in_little_memory_under_any_cache() {
    let apart = |j, x: f64| if j == 0 { x.signum() + 0.1 * x } else { x };
    let mut sample = Sample::regression(26, 200_000, 2).map(apart);
    sample.targets = sample.rows.iter().map(|row| row[0].signum()).collect();
    let sandbox = holding(&sample);
    for megabytes in [1, 4000] {
        let script = format!(
            "ulimit -v 800000; ksvm train data --cache {megabytes} --threads 2 -o m --json"
        );
        assert_eq!(sandbox.json(&script)["model"]["fit"]["status"], "converged");
    }
}

#[test]
#[ignore = "slow without optimisation: half a million pairs"]
fn a_thousand_classes_train_and_predict() {
    let sandbox = Sandbox::new();
    let row = |class: usize| format!("{class} 1:{} 2:{}\n", class % 32, class / 32);
    sandbox.write("train", (0..1000).map(row).collect::<String>());
    sandbox.write("test", [0, 517, 999].map(row).concat());
    let labels = sandbox.ok("ksvm train train -q -o m; ksvm predict m test");
    assert_eq!(labels, "0\n517\n999\n");
}
