use svm_data::Expected;
use svm_model::Label;
use svm_model::schema::Schema;

use crate::common::*;

fn schema() -> Schema {
    read("body_mass,sex,kind\n3,male,Adelie\n4,male,Gentoo\n9,female,Gentoo\n").schema.unwrap()
}

#[track_caller]
fn rows(text: &str, expected: Expected) -> Vec<Vec<f64>> {
    predict(text, expected).unwrap().0.iter().flat_map(|batch| dense(&batch.points)).collect()
}

#[test]
fn columns_are_matched_by_name_or_else_by_position() {
    for text in [
        "body_mass,sex,kind\n5.5,female,Adelie\n",
        "Sex;note;Body Mass\nFEMALE;any, thing;5,5\n",
        "Title\n\n,sex,body_mass\n0,female,5.5\n",
        "5.5,female,Adelie\n",
        "5.5 female",
    ] {
        assert_eq!(rows(text, Expected::Schema(&schema())), [[5.5, 1.0, 0.0]], "{text}");
    }
}

#[test]
fn every_row_gives_a_point() {
    let text = "sex,body_mass,kind\nNA,NA,\nother,1,gentoo\n,2,Emperor\n";
    let (batches, summary) = predict(text, Expected::Schema(&schema())).unwrap();
    assert_eq!(dense(&batches[0].points), [[4.0, 0.0, 1.0], [1.0, 0.0, 0.0], [2.0, 0.0, 1.0]]);
    let text = |name: &str| Some(Label::Text(name.into()));
    assert_eq!(batches[0].labels, [None, text("Gentoo"), text("Emperor")]);
    assert_eq!(
        summary.notes(),
        [
            "rows with no label: 1",
            "missing values filled: 3 (\"body_mass\" 1, \"sex\" 2)",
            "cells with an unseen category: 1 (\"sex\" 1)",
        ]
    );
}

#[test]
fn one_column_is_enough() {
    let numbers = read("my x,y\n1,a\n").schema.unwrap();
    for text in ["my x\n2.5\n\"\"\n3\n", "2.5\nNA\n3\n"] {
        assert_eq!(rows(text, Expected::Schema(&numbers)), [[2.5], [1.0], [3.0]], "{text}");
    }
    let words = read("city,y\nNew York,a\nLos Angeles,b\n").schema.unwrap();
    assert_eq!(
        rows("city\nNew York\nLos Angeles\n", Expected::Schema(&words)),
        [[0.0, 1.0], [1.0, 0.0]]
    );
}

#[test]
fn a_lone_row_of_words_is_not_taken_for_a_header() {
    let schema = read("red,big,yes\nred,small,no\nblue,big,no\n").schema.unwrap();
    assert_eq!(rows("blue,small\n", Expected::Schema(&schema)), [[1.0, 0.0, 0.0, 1.0]]);
}

#[test]
fn a_long_table_streams_to_the_training_points() {
    let (header, body) = PENGUINS.split_once('\n').unwrap();
    let text = format!("{header}\n{}", body.repeat(80));
    let data = read(&text);
    let (batches, summary) =
        predict(&text, Expected::Schema(data.schema.as_ref().unwrap())).unwrap();
    assert!(batches.len() > 3);
    assert!(batches.iter().flat_map(|batch| entries(&batch.points)).eq(entries(&data.points)));
    assert!(batches.into_iter().flat_map(|batch| batch.lines).eq(data.lines));
    assert_eq!(summary.filled, data.summary.filled);
}

#[test]
fn a_file_that_does_not_fit_is_refused() {
    let schema = schema();
    let refused =
        |text, line, cause| assert_refused(predict(text, Expected::Schema(&schema)), line, cause);
    refused("mass,sex\n1,male\n", None, "needs the column \"body_mass\"");
    refused("1,male,a,b\n", None, "4 columns");
    refused("body_mass,sex\nheavy,male\n", Some(2), "heavy");
    refused("body_mass,sex\n", None, "no rows");
    refused("", None, "no rows");
    refused("1 1:5\n", None, "LIBSVM text");
    assert_refused(predict("1,2\n", Expected::Indices), None, "needs LIBSVM text");
}

#[test]
fn a_model_without_names_takes_columns_in_order() {
    let (batches, _) = predict("a,b,y\n1,2,7\n3,4,cat\n", Expected::Columns(2)).unwrap();
    assert_eq!(dense(&batches[0].points), [[1.0, 2.0], [3.0, 4.0]]);
    assert_eq!(batches[0].labels, [Some(Label::from(7.0)), Some(Label::Text("cat".into()))]);
    assert_eq!(rows("1,2\n", Expected::Columns(2)), [[1.0, 2.0]]);
    assert_eq!(rows("1.5\n2\n", Expected::Columns(1)), [[1.5], [2.0]]);
    assert_refused(predict("1,2\n3,NA\n", Expected::Columns(2)), Some(2), "no value");
    assert_refused(predict("1,2\n", Expected::Columns(5)), None, "needs 5");
}
