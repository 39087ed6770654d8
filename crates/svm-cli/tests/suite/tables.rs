//! Training on tables, and predicting from them.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::sandbox::{Sandbox, assert_close, assert_holds, numbers};

fn trained() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("ksvm train penguins.csv --label species --probability -o m");
    sandbox
}

#[test]
fn the_summary_counts_what_was_done_to_the_table() {
    let sandbox = Sandbox::new();
    let summary = sandbox.ok("ksvm train penguins.csv --label sex --ignore year,island -o m");
    assert_holds(&summary, &["333 rows", "rows with no label: 11", "from text: 3"]);
    assert_holds(
        &sandbox.ok("ksvm train penguins.csv --label 1 -o m"),
        &["Adelie", "missing values filled: 19"],
    );
    assert_holds(&sandbox.ok("ksvm train penguins.csv -o m"), &["year", "last column"]);
}

#[test]
fn prediction_matches_columns_by_name_and_needs_no_label() {
    let sandbox = trained();
    let (_, labels, metrics) = sandbox.run("ksvm predict m penguins.csv");
    assert_eq!(labels.lines().count(), 344);
    assert_holds(&metrics, &["accuracy", "Adelie", "Chinstrap", "Gentoo"]);
    sandbox.ok(
        "awk -F, -v OFS=, '{print $8, \"extra\", $7, $6, $5, $4, $3, $2}' penguins.csv > new.csv",
    );
    let (_, same, notes) = sandbox.run("ksvm predict m new.csv");
    assert_eq!(same, labels);
    assert!(!notes.contains("accuracy"), "{notes}");
    sandbox.ok("cut -d, -f1-5,7- penguins.csv > short.csv");
    sandbox.refuses("ksvm predict m short.csv", &["short.csv", "body_mass_g"]);
}

#[test]
fn unseen_categories_and_labels_and_missing_labels_each_get_a_row() {
    let sandbox = trained();
    sandbox.ok("head -5 penguins.csv | sed '2s/Torgersen/Atlantis/; 3s/Adelie/Emperor/; 4s/Adelie/NA/' > new.csv");
    assert_eq!(sandbox.ok("ksvm predict m new.csv").lines().count(), 4);
    let (_, _, notes) = sandbox.run("ksvm predict m new.csv");
    assert_holds(&notes, &["of 3)", "(other)", "unseen category"]);
}

#[test]
fn scores_and_probabilities_come_in_named_columns() {
    let sandbox = trained();
    let table = sandbox.ok("ksvm predict m penguins.csv --probabilities");
    let (header, rows) = table.split_once('\n').unwrap();
    assert_eq!(header, "prediction,probability_Adelie,probability_Chinstrap,probability_Gentoo");
    let sums: Vec<f64> = rows.lines().map(|row| numbers(row).iter().sum()).collect();
    assert_close(&sums, &[1.0; 344], 1e-9, "sums");
    assert!(
        sandbox
            .ok("ksvm predict m penguins.csv --scores")
            .starts_with("prediction,score_Adelie,score_Chinstrap,score_Gentoo\nAdelie,2.")
    );
    let row = sandbox.json("head -2 penguins.csv | ksvm predict m - --probabilities --json");
    assert!(row["probability_Adelie"].as_f64().unwrap() > 0.9, "{row}");

    sandbox.ok("ksvm train penguins.csv --label sex -o sex");
    assert!(
        sandbox.ok("ksvm predict sex penguins.csv --scores").starts_with("prediction,score_male\n")
    );
    sandbox.refuses("ksvm predict sex penguins.csv --probabilities", &["--probability"]);
}

#[test]
fn regression_reports_its_errors() {
    let sandbox = Sandbox::new();
    sandbox.ok("ksvm train penguins.csv --label body_mass_g --task regress --probability -o m");
    let (_, table, metrics) = sandbox.run("ksvm predict m penguins.csv --probabilities");
    assert!(table.starts_with("prediction,laplace_scale\n"));
    assert_holds(&metrics, &["R²", "RMSE", "MAE", "342 rows"]);
}

#[test]
fn a_kernel_on_named_columns_ignores_the_others() {
    let sandbox = Sandbox::new();
    let [restricted, ignoring] = [
        "--kernel 'columns(rbf(gamma=2), bill_length_mm, island)'",
        "--kernel 'rbf(gamma=2)' --ignore 4,5,6,7,8",
    ]
    .map(|options| {
        numbers(&sandbox.ok(&format!(
            "ksvm train penguins.csv --label species {options} --tol 1e-8 -q -o m
             ksvm predict m penguins.csv --scores"
        )))
    });
    assert_close(&restricted, &ignoring, 1e-6, "columns");
    sandbox.refuses(
        "ksvm train penguins.csv --label species --kernel 'columns(rbf, beak)' -o m2",
        &["beak"],
    );
}

#[test]
fn a_spreadsheets_export_gives_the_clean_files_model() {
    let sandbox = trained();
    let clean = sandbox.read("penguins.csv");
    let exported = clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    sandbox.write("export.csv", format!("\u{feff}{exported};;;;;;;\r\n"));
    sandbox.ok("ksvm train export.csv --label species --probability -o m2");
    assert_eq!(
        sandbox.ok("ksvm predict m2 penguins.csv --scores"),
        sandbox.ok("ksvm predict m penguins.csv --scores")
    );
}

#[test]
fn a_stray_word_among_numbers_is_an_error() {
    let sandbox = trained();
    sandbox.write("typo.csv", sandbox.read("penguins.csv").replacen("39.5", "39.5mm", 1));
    for script in ["ksvm train typo.csv --label species -o m2", "ksvm predict m typo.csv -o out"] {
        sandbox.refuses(script, &["typo.csv", "line 3", "39.5mm"]);
    }
}

#[test]
fn predictions_come_before_the_input_ends() {
    let sandbox = trained();
    let mut command = sandbox.command("ksvm predict m - -q");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let table = sandbox.read("penguins.csv");
    let (header, rows) = table.split_at(table.find('\n').unwrap() + 1);
    let reader =
        std::thread::spawn(move || BufReader::new(output).lines().next().unwrap().unwrap());
    input.write_all(header.as_bytes()).unwrap();
    // Once the reader has its line it closes the pipe, which ends the command and fails a write.
    let ended_early = (0..5000).any(|_| input.write_all(rows.as_bytes()).is_err());
    drop(input);
    assert!(ended_early && child.wait().unwrap().success());
    assert_eq!(reader.join().unwrap(), "Adelie");
}
