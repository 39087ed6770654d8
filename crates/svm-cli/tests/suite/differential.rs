//! Seeded comparisons with the real `svm-train`, `svm-predict` and `svm-scale`.

use crate::reference::Reference;
use crate::samples::{Sample, gaussian};
use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers, numbers_after};

const ROWS: usize = 90;
const C: f64 = 2.0;
const NU: f64 = 0.45;
const EPSILON: f64 = 0.15;
/// LIBSVM keeps its kernel matrix in f32, which limits how well its scores are known.
const TOLERANCE: f64 = 1e-3;

/// Training and test files for one `-s` and `-t`.
struct Case {
    sandbox: Sandbox,
    training: Sample,
    test: Sample,
    flags: String,
}

impl Case {
    fn new(formulation: u64, kernel: u64, labels: &[f64]) -> Self {
        let sample = |seed, rows| match formulation {
            0..=2 => Sample::classes(seed, rows, 5, labels),
            _ => Sample::regression(seed, rows, 5),
        };
        // Rows that surround the origin leave a linear one-class machine nothing to separate.
        let shift = if formulation == 2 { 0.6 } else { 0.0 };
        let seed = 100 * labels.len() as u64 + 10 * formulation + kernel;
        let [training, test] = [(seed, ROWS), (seed + 1000, 40)]
            .map(|(seed, rows)| sample(seed, rows).map(|_, value| value + shift));
        let sandbox = Sandbox::new();
        for (name, sample) in [("train", &training), ("test", &test)] {
            let text =
                if kernel == 4 { sample.precomputed(&training, gaussian) } else { sample.libsvm() };
            sandbox.write(name, text);
        }
        let parameters = ["", "-d 2 -g 0.7 -r 1", "", "-g 0.2 -r -0.3", ""][kernel as usize];
        let flags = format!(
            "-s {formulation} -t {kernel} {parameters} -c {C} -n {NU} -p {EPSILON} -e 1e-7"
        );
        Self { sandbox, training, test, flags }
    }

    /// What `tool` prints, and the model that it writes.
    fn train(&self, tool: &str, rest: &str) -> (String, Reference) {
        let log = self.sandbox.ok(&format!("{tool} {} {rest} model", self.flags));
        (log, Reference::new(&self.sandbox.read("model"), &self.training))
    }

    fn scores(&self, model: &Reference) -> Vec<f64> {
        self.test.rows.iter().flat_map(|row| model.scores(row)).collect()
    }

    fn assert_same_fit(&self, ours: &str, theirs: &str) {
        let (their_log, theirs) = self.train("svm-train", theirs);
        let (our_log, ours) = self.train("ksvm svm-train", ours);
        assert_eq!(ours.keys(), theirs.keys(), "{}", self.flags);
        for key in ["svm_type", "kernel_type", "nr_class", "label"] {
            assert_eq!(ours.line(key), theirs.line(key), "{}", self.flags);
        }
        let objectives = [&our_log, &their_log].map(|log| numbers_after("obj = ", log));
        assert_close(&objectives[0], &objectives[1], TOLERANCE, &self.flags);
        assert_close(&self.scores(&ours), &self.scores(&theirs), TOLERANCE, &self.flags);
    }
}

fn assert_same_predictions(sandbox: &Sandbox, arguments: &str, case: &str) {
    let theirs = sandbox.ok(&format!("svm-predict {arguments} theirs"));
    let ours = sandbox.ok(&format!("ksvm svm-predict {arguments} ours"));
    assert_eq!(ours, theirs, "{case}");
    let [ours, theirs] = ["ours", "theirs"].map(|name| sandbox.read(name));
    assert_eq!(ours.lines().count(), theirs.lines().count(), "{case}");
    // Probabilities are printed to six digits, and LIBSVM stops coupling them at 0.005 / classes.
    let tolerance = if theirs.starts_with("labels") { 5e-3 } else { 1e-10 };
    assert_close(&numbers(&ours), &numbers(&theirs), tolerance, case);
}

fn formulations_and_kernels(kernels: &[u64]) -> impl Iterator<Item = (u64, u64)> {
    (0..5).flat_map(move |formulation| kernels.iter().map(move |&kernel| (formulation, kernel)))
}

#[test]
#[ignore = "needs libsvm-tools"]
fn objectives_and_scores_agree_for_definite_kernels() {
    for (formulation, kernel) in formulations_and_kernels(&[0, 1, 2, 4]) {
        for labels in [&[-1.0, 1.0][..], &[7.0, -2.0, 3.0]] {
            let case = Case::new(formulation, kernel, labels);
            // Neighbouring classes overlap so far that a linear nu-SVC needs a large nu.
            let rest = if formulation == 1 { "-n 0.85 train" } else { "train" };
            case.assert_same_fit(rest, rest);
        }
    }
}

/// Each formulation's optimum has βᵢ in a box, and the residual tᵢ − f(xᵢ) at ±ε where βᵢ is free.
#[test]
fn the_indefinite_sigmoid_kernel_reaches_a_stationary_point() {
    for formulation in 0..5 {
        let case = Case::new(formulation, 3, &[-1.0, 1.0]);
        let (log, model) = case.train("ksvm svm-train", "train");
        let (bound, epsilon) = match formulation {
            0 => (C, 0.0),
            1 => (numbers_after("C = ", &log)[0], 0.0),
            2 => (1.0, 0.0),
            3 => (C, EPSILON),
            _ => (C, numbers_after("epsilon = ", &log)[0]),
        };
        let (mut sum, mut magnitude) = (0.0, 0.0);
        for (row, &label) in case.training.rows.iter().zip(&case.training.targets) {
            let (target, low, high) = match formulation {
                0 | 1 => (label, (label * bound).min(0.0), (label * bound).max(0.0)),
                2 => (0.0, 0.0, bound),
                _ => (label, -bound, bound),
            };
            let (beta, residual) = (model.coefficient(row), target - model.scores(row)[0]);
            let (slack, tube) = (1e-5, |above: bool| if above { epsilon } else { -epsilon });
            assert!(low - slack <= beta && beta <= high + slack, "{}", case.flags);
            assert!(beta > high - slack || residual <= tube(beta >= 0.0) + slack, "{}", case.flags);
            assert!(beta < low + slack || residual >= tube(beta > 0.0) - slack, "{}", case.flags);
            sum += beta;
            magnitude += beta.abs() / bound;
        }
        let share = NU * ROWS as f64;
        assert_close(&[sum], &[if formulation == 2 { share } else { 0.0 }], 1e-9, &case.flags);
        if matches!(formulation, 1 | 2 | 4) {
            assert_close(&[magnitude], &[share], 1e-5, &case.flags);
        }
    }
}

#[test]
#[ignore = "needs libsvm-tools"]
fn either_tool_predicts_alike_from_either_tools_model() {
    for (formulation, kernel) in formulations_and_kernels(&[0, 1, 2, 3, 4]) {
        for (tool, labels) in
            [("svm-train", &[1.0, 0.0][..]), ("ksvm svm-train", &[7.0, -2.0, 3.0])]
        {
            let case = Case::new(formulation, kernel, labels);
            let probability = u8::from(formulation != 2);
            case.train(tool, &format!("-n 0.85 -b {probability} train"));
            for flag in 0..=probability {
                let name = format!("{tool} {}, then -b {flag}", case.flags);
                assert_same_predictions(&case.sandbox, &format!("-b {flag} test model"), &name);
            }
        }
    }
}

#[test]
#[ignore = "needs libsvm-tools"]
fn class_weights_agree_in_c_svc() {
    for kernel in [0, 1, 2, 4] {
        let rest = "-w-2 5 -w3 0.25 -w3 2 train";
        Case::new(0, kernel, &[7.0, -2.0, 3.0]).assert_same_fit(rest, rest);
    }
}

#[test]
#[ignore = "needs libsvm-tools"]
fn class_weights_in_nu_svc_equal_repeated_rows() {
    let case = Case::new(1, 2, &[7.0, -2.0, 3.0]);
    let repeated = case.training.repeated(|i| if case.training.targets[i] == 3.0 { 2 } else { 1 });
    case.sandbox.write("repeated", repeated.libsvm());
    case.assert_same_fit("-w3 2 train", "repeated");
}

#[test]
#[ignore = "needs libsvm-tools"]
fn sample_weights_equal_repeated_rows() {
    let options = [
        format!("-c {C}"),
        format!("--nu {NU}"),
        format!("--task outliers --nu {NU}"),
        format!("--task regress -c {C} --epsilon {EPSILON}"),
        format!("--task regress -c {C} --nu {NU}"),
    ];
    for (formulation, options) in (0..).zip(options) {
        let case = Case::new(formulation, 2, &[-1.0, 1.0]);
        let (sandbox, weight) = (&case.sandbox, |i| i % 4);
        sandbox
            .write("train.csv", case.training.csv(weight))
            .write("test.csv", case.test.csv(|_| 1));
        sandbox.write("repeated", case.training.repeated(weight).libsvm());
        let theirs = case.scores(&case.train("svm-train", "-g 0.5 repeated").1);
        let columns = if formulation < 3 { "--scores | cut -d, -f2" } else { "" };
        let ours = sandbox.ok(&format!(
            "ksvm train train.csv --label y --weight w --scale none --kernel 'rbf(gamma=0.5)' \
             {options} --tol 1e-7 -q -o m; ksvm predict m test.csv {columns}"
        ));
        assert_close(&numbers(&ours), &theirs, TOLERANCE, &options);
    }
}

#[test]
#[ignore = "needs libsvm-tools"]
fn leave_one_out_prints_the_same_lines() {
    for (formulation, kernel) in [(0, 2), (0, 4), (2, 2), (3, 2), (4, 4)] {
        let case = Case::new(formulation, kernel, &[7.0, -2.0, 3.0]);
        let [ours, theirs] = ["ksvm svm-train", "svm-train"]
            .map(|tool| case.sandbox.ok(&format!("{tool} {} -q -v 1000 train", case.flags)));
        let words = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == '.', "");
        assert_eq!(words(&ours), words(&theirs));
        assert_close(&numbers(&ours), &numbers(&theirs), TOLERANCE, &case.flags);
    }
}

#[test]
#[ignore = "needs libsvm-tools"]
fn scaling_writes_the_same_bytes() {
    let sandbox = Sandbox::new();
    let spread = |j: usize, value: f64| match j {
        1 => 3.0,
        2 => value.abs() * 1e-7,
        _ => value * 10f64.powi(2 * j as i32),
    };
    sandbox.write("train", Sample::regression(1, 60, 6).map(spread).libsvm() + "4 2:3\n");
    sandbox.write("test", Sample::regression(2, 60, 8).map(spread).libsvm());
    // Debian's build rounds the bounds to f32, so these are exact in it.
    for flags in ["", "-l 0", "-l -0.125 -u 1e7 -y 0 1"] {
        let [ours, theirs] = ["ksvm svm-scale", "svm-scale"].map(|tool| {
            sandbox.ok(&format!("{tool} {flags} -s range train; cat range; {tool} -r range test"))
        });
        ours.lines().zip(theirs.lines()).for_each(|(a, b)| assert_eq!(a, b, "{flags}"));
        assert_eq!(ours.len(), theirs.len(), "{flags}");
    }
}

#[test]
#[ignore = "needs a Python with libsvm-official in KSVM_PYTHON"]
fn one_class_probabilities_agree_with_libsvm_official() {
    let case = Case::new(2, 2, &[-1.0, 1.0]);
    let python = |code: &str| {
        let start = "from libsvm.svmutil import *";
        case.sandbox.ok(&format!("\"$KSVM_PYTHON\" -c \"{start}; {code}\""))
    };
    let check = || {
        let theirs = python(
            "model = svm_load_model('model'); \
             labels, _, p = svm_predict(*svm_read_problem('test'), model, '-q -b 1'); \
             print(*(f'{y} {a} {b}' for y, (a, b) in zip(labels, p)))",
        );
        case.sandbox.ok("ksvm svm-predict -b 1 test model out");
        let ours = case.sandbox.read("out");
        let ours = ours.strip_prefix("label normal outlier\n").unwrap();
        let probabilities =
            |text| numbers(text).chunks(3).flat_map(|row| [row[1], row[2]]).collect::<Vec<_>>();
        assert_close(&probabilities(ours), &probabilities(&theirs), 1e-6, "one class");
        assert_holds(&case.sandbox.read("model"), &["prob_density_marks"]);
    };
    case.train("ksvm svm-train", "-b 1 train");
    check();
    let flags = &case.flags;
    python(&format!(
        "svm_save_model('model', svm_train(*svm_read_problem('train'), '{flags} -q -b 1'))"
    ));
    check();
}

#[test]
#[ignore = "needs libsvm-tools"]
fn libsvms_grid_search_picks_the_same_point_through_a_link() {
    let case = Case::new(0, 2, &[-1.0, 1.0]);
    case.sandbox.ok("ln -s \"$(command -v ksvm)\" svm-train");
    let [ours, theirs] = ["./svm-train", "$(command -v svm-train)"].map(|tool| {
        let grid = format!("-log2c -3,3,3 -log2g -4,2,3 -v {ROWS} -gnuplot null -out null");
        case.sandbox.ok(&format!("svm-grid {grid} -svmtrain {tool} train | tail -1"))
    });
    assert_close(&numbers(&ours), &numbers(&theirs), 0.0, "C, gamma and accuracy");
}
