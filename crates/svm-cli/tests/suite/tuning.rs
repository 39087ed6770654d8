//! `ksvm tune`.

use serde_json::Value;

use crate::samples::Sample;
use crate::sandbox::{Sandbox, assert_close, assert_holds};

const TUNE: &str = "ksvm tune penguins.csv --label sex";

fn best(json: &Value) -> &Value {
    &json["search"]["points"][json["search"]["best"].as_u64().unwrap() as usize]
}

fn numbers(json: &Value, field: &str) -> Vec<f64> {
    let points = json["search"]["points"].as_array().unwrap();
    points.iter().map(|point| point[field].as_f64().unwrap()).collect()
}

#[test]
fn no_option_is_needed_and_the_model_is_that_of_the_best_point() {
    let sandbox = Sandbox::new();
    sandbox.write("classes", Sample::classes(1, 90, 2, &[1.0, 2.0, 3.0]).libsvm());
    sandbox.write("values", Sample::regression(1, 90, 2).map(|_, x| 50.0 * x).libsvm());
    for (file, task, metric, points) in
        [("classes", "classify", "accuracy", 42), ("values", "regress", "r2", 30)]
    {
        let json = sandbox.json(&format!("ksvm tune {file} -o tuned --json"));
        let (means, best) = (numbers(&json, "mean"), best(&json));
        assert_eq!((means.len(), &json["search"]["metric"]), (points, &metric.into()));
        assert_eq!(best["mean"], means.into_iter().fold(0.0, f64::max));
        let (c, kernel) = (&best["c"], &best["kernel"]);
        sandbox.ok(&format!(
            "ksvm train {file} --task {task} -c {c} -k {kernel} -o plain; cmp plain tuned"
        ));
    }
}

#[test]
fn a_point_scores_as_in_trains_cross_validation() {
    let sandbox = Sandbox::new();
    let options = "--cv 3 --seed 4 --class-weight balanced --tol 1e-6 --json";
    let json =
        sandbox.json(&format!("{TUNE} --grid c=0.1:10:3 -k linear -k 'rbf(sigma=1)' {options}"));
    assert_eq!(numbers(&json, "c"), [0.1, 1.0, 10.0].repeat(2));
    for point in json["search"]["points"].as_array().unwrap() {
        let (c, kernel) = (&point["c"], &point["kernel"]);
        let plain = sandbox
            .json(&format!("ksvm train penguins.csv --label sex -c {c} -k {kernel} {options}"));
        let expected = plain["cross_validation"]["accuracy"].as_f64().unwrap();
        assert_close(&[point["mean"].as_f64().unwrap()], &[expected], 1e-12, &point.to_string());
    }
}

#[test]
fn an_axis_chooses_the_formulation_and_epsilon_is_in_the_targets_unit() {
    let sandbox = Sandbox::new();
    let json = sandbox.json(&format!("{TUNE} --grid nu=0.3,0.6 -k linear --json"));
    assert_eq!(json["model"]["formulation"], "nu-SVC");
    let mass = "ksvm tune penguins.csv --label body_mass_g --task regress -c 1 -k linear";
    let json =
        sandbox.json(&format!("{mass} --grid epsilon=9000,100 --metric squared-error --json"));
    assert_eq!(json["model"]["fit"]["epsilon"], 100.0);
    assert!((5e4..2e5).contains(&best(&json)["mean"].as_f64().unwrap()));
}

#[test]
fn groups_stay_together_and_are_no_feature() {
    let sandbox = Sandbox::new();
    // Each patient has a label of their own, which nothing else predicts.
    let row = |i: usize| format!("p{0},{0},{1}\n", i / 4, i / 4 % 2);
    sandbox.write("visits.csv", format!("patient,x,y\n{}", (0..80).map(row).collect::<String>()));
    let tune = |options| {
        sandbox.json(&format!("ksvm tune visits.csv -k 'rbf(sigma=0.01)' -c 9 {options} --json"))
    };
    assert!(numbers(&tune("--ignore patient"), "mean")[0] > 0.9);
    let grouped = tune("--group patient");
    assert!(numbers(&grouped, "mean")[0] < 0.6);
    assert_eq!(grouped["model"]["features"].to_string(), "[\"x\"]");
    assert_eq!(tune("--fold patient")["search"]["folds"], 20);
    sandbox.refuses("ksvm tune penguins.csv --label species --group sex", &["line 5", "no group"]);
}

#[test]
fn tiny_targets_absent_rows_and_lone_classes_are_handled() {
    let sandbox = Sandbox::new();
    let mut sample = Sample::regression(2, 60, 2);
    sandbox.write("sparse", sample.csv(|row| usize::from(row < 10)));
    sandbox.ok("ksvm tune sparse --label y --weight w -c 1");

    sample.targets.iter_mut().for_each(|target| *target *= 1e-200);
    sandbox.write("tiny", sample.map(|_, x| x * 1e-200).libsvm());
    sandbox.ok("ksvm train tiny --task regress --scale standard -o model");
    let values = crate::sandbox::numbers(&sandbox.ok("ksvm predict -q model tiny"));
    assert!(values.iter().any(|&y| y > 5e-201) && values.iter().any(|&y| y < -5e-201));

    let (_, _, stderr) = sandbox.run("ksvm tune penguins.csv --label species --fold island -c 1");
    assert_holds(&stderr, &["holds out all of class"]);
}

#[test]
fn faults_of_points_are_recorded() {
    let sandbox = Sandbox::new();
    let (code, stdout, stderr) = sandbox.run(&format!("{TUNE} --grid nu=1,0.5 -k linear --json"));
    assert_eq!(code, Some(0));
    assert_holds(&stderr, &["1 of 2 points failed", "nu = 1 is infeasible"]);
    assert_holds(&stdout, &["\"status\": \"failed\"", "\"best\": 1"]);
    let (_, stdout, stderr) = sandbox.run(&format!("{TUNE} --time-limit 1e-9 -k linear --json"));
    assert_holds(&stderr, &["7 of 7 points fell short"]);
    assert_holds(&stdout, &["time_limit"]);
    sandbox.refuses(&format!("{TUNE} --nu 1 -o model"), &["every point failed", "infeasible"]);
}

#[test]
fn a_record_resumes_only_its_own_search() {
    let sandbox = Sandbox::new();
    let tune = format!("{TUNE} -k linear --resume record --json");
    let first = sandbox.json(&tune);
    let whole = sandbox.read("record");
    assert_eq!(numbers(&sandbox.json(&tune), "seconds"), numbers(&first, "seconds"));
    sandbox.write("record", &whole[..whole.len() / 2]);
    assert_close(&numbers(&sandbox.json(&tune), "mean"), &numbers(&first, "mean"), 0.004, "cut");
    sandbox.refuses(&format!("{tune} --seed 1"), &["record", "other folds"]);
    sandbox.refuses(&format!("{tune} --ignore year"), &["other data"]);
}

#[test]
fn learned_kernels_are_printed_and_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("table", Sample::regression(3, 400, 3).csv(|_| 1));
    let tune = "ksvm tune table --label y -k 'columns(rbf, x1, x3) + columns(rbf, x2)'";
    let json = sandbox.json(&format!("{tune} --learn weights -c 0.1 -o model --json"));
    let learned = json["model"]["kernel"].as_str().unwrap();
    let weight = |term: &str| term.split('*').next().unwrap().parse::<f64>().unwrap();
    let weights: Vec<f64> = learned.split(" + ").map(weight).collect();
    assert!(weights[1] < 0.05 * weights[0], "{learned}");
    assert_holds(&sandbox.ok("ksvm inspect model"), &[learned]);

    let summary = sandbox.ok(&format!("{TUNE} --learn conformal -c 4 --grid gamma=1 -o model"));
    assert_holds(&summary, &["conformal(rbf(gamma=1), bumps("]);
    assert!(summary.len() < 3000, "{summary}");
    assert_eq!(sandbox.ok("ksvm predict -q model penguins.csv").lines().count(), 344);
}

#[test]
fn the_heat_map_has_the_grids_axes() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TUNE} --grid C=1,77 --grid gamma=0.33,2 --plot map.svg"));
    assert_holds(&sandbox.read("map.svg"), &["accuracy", "gamma", "77", "0.33"]);
    assert_holds(
        &sandbox.ok(&format!("{TUNE} -c 1 -k linear -k intersection --plot -")),
        &["intersection"],
    );
}

#[test]
fn mistakes_are_refused_before_the_search() {
    let sandbox = Sandbox::new();
    for (options, phrase) in [
        ("--grid C", "NAME=A,B"),
        ("--grid C=-1", "C must be above 0"),
        ("--grid degree=2", "no parameter `degree`"),
        ("--grid C=1,2 -c 1", "--grid C"),
        ("--grid epsilon=1", "--task regress"),
        ("--metric r2", "regression"),
        ("--task outliers", "no labels"),
        ("--norm 2", "--learn weights"),
        ("--learn weights -k rbf", "only a sum"),
        ("-o same --resume ./same", "two outputs"),
        ("--resume penguins.csv", "also an input"),
        ("--resume -", "needs a file"),
    ] {
        sandbox.refuses(&format!("{TUNE} {options}"), &[phrase]);
    }
    sandbox.refuses("ksvm train penguins.csv -k rbf -k linear --cv 2", &["more than once"]);
}
