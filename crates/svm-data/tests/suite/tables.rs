//! What becomes of a training table's columns.

use svm_data::{Count, Options};
use svm_model::schema::MAX_CATEGORIES;

use crate::common::*;

fn count(column: &str, count: usize) -> Count {
    Count { column: column.into(), count }
}

fn labelled(label: &str) -> Options {
    Options { label: Some(label.into()), ..Options::default() }
}

#[test]
fn penguins_need_only_their_label() {
    let data = read_with(PENGUINS, &labelled("Species")).unwrap();
    let rows = dense(&data.points);
    assert_eq!(rows.len(), 344);
    assert_eq!(rows[0], [0.0, 0.0, 1.0, 39.1, 18.7, 181.0, 3750.0, 0.0, 1.0, 2007.0]);
    assert_eq!(rows[3], [0.0, 0.0, 1.0, 44.4, 17.3, 197.0, 4050.0, 0.0, 1.0, 2007.0]);
    assert_eq!(data.summary.text_columns, [count("island", 3), count("sex", 2)]);
    assert_eq!(data.summary.filled.iter().map(|filled| filled.count).sum::<usize>(), 19);
    assert_eq!(content(&read_with(PENGUINS, &labelled("1")).unwrap()), content(&data));
    assert_eq!(read(PENGUINS).summary.notes()[0], "the label is the last column, \"year\"");
}

#[test]
fn unlabelled_rows_teach_nothing() {
    let data = read("x,c,y\n1,p,a\n100,q,\n100,q,NA\n,,b\n");
    assert_eq!(dense(&data.points), [[1.0, 1.0], [1.0, 1.0]]);
    assert_eq!((data.summary.unlabelled_rows, data.lines), (2, vec![2, 5]));
    refused("x,z,y\n1,2,\n3,4,\n", None, "label column \"y\" is empty");
    let all = read_with("x,z\n1,2\n3,\n", &Options { unlabelled: true, ..Options::default() });
    assert_eq!(
        content(&all.unwrap()),
        (vec![vec![(0, 1.0), (1, 2.0)], vec![(0, 3.0), (1, 2.0)]], None)
    );
}

#[test]
fn a_stray_word_never_changes_a_type() {
    for stray in ["ten", "inf", "1e999", "#DIV/0!", "<5", "1.2.3"] {
        refused(format!("x,y\n1,a\n2,b\n{stray},a\n"), Some(4), stray);
        refused(format!("x,y\n{stray},a\n1,a\n2,b\n"), Some(2), stray);
    }
    refused("x,y\nlost,a\nlost,a\nlost,b\n1.5,a\n2.5,b\n", Some(2), "lost");
    refused("x,y\n1,0\n2,1\n3,yes\n", Some(4), "column \"y\"");
    let weights: String = (1..30).map(|kg| format!("{kg} kg,a\n")).collect();
    refused(format!("x,y\n{weights}"), Some(2), "with a unit");
    let prices: String = (1..30).map(|francs| format!("CHF {francs}.50,a\n")).collect();
    refused(format!("x,y\n{prices}"), Some(2), "with a unit");
}

#[test]
fn categorical_columns_are_taken_as_written() {
    let options =
        Options { categorical: vec!["doors".into(), "region".into()], ..Options::default() };
    let data = read_with("doors,region\n2,NA\n4,Asia\n5more,ASIA\n4,\n", &options).unwrap();
    assert_eq!(data.labels, names(&["NA", "Asia", "ASIA"]));
    assert_eq!(data.schema.unwrap().feature_names(), ["doors=2", "doors=4", "doors=5more"]);
}

#[test]
fn spellings_of_one_word_are_merged_and_counted() {
    let data = read("c,y\nA,yes\na,Yes\nA,yes.\na,yes\nA,no\n");
    assert_eq!(data.labels, names(&["yes", "yes", "yes", "yes", "no"]));
    assert_eq!((data.points.columns(), data.summary.merged), (2, vec![count("y", 2)]));
}

#[test]
fn labels_are_never_merged_by_rounding() {
    assert_eq!(read("x,y\n1,1.2\n2,1.7\n3,+1\n4,1.0\n").labels, numbers(&[1.2, 1.7, 1.0, 1.0]));
    let long = ["9007199254740993", "9007199254740992"];
    assert_eq!(read(format!("x,y\n1,{}\n2,{}\n", long[0], long[1])).labels, names(&long));
}

#[test]
fn weights_count_in_the_fill_values() {
    let options =
        Options { weight: Some("w".into()), ignore: vec!["2".into()], ..Options::default() };
    let data = read_with("x,junk,y,w\n1,?!,a,1\n9,5,b,3\n,6,c,0\n", &options).unwrap();
    assert_eq!(dense(&data.points), [[1.0], [9.0], [9.0]]);
    assert_eq!((data.labels, data.weights), (names(&["a", "b", "c"]), Some(vec![1.0, 3.0, 0.0])));
    for (weight, cause) in [("-1", "negative"), ("NaN", "no weight"), ("heavy", "heavy")] {
        assert_refused(
            read_with(format!("x,z,y,w\n1,1,a,1\n2,1,b,{weight}\n"), &options),
            Some(3),
            cause,
        );
    }
}

#[test]
fn wrong_options_list_the_columns() {
    assert_refused(read_with("x,y\n1,2\n", &labelled("z")), None, "one of \"x\", \"y\"");
    assert_refused(read_with("x,y\n1,2\n", &labelled("3")), None, "from 1 to 2");
    let twice = Options { ignore: vec!["y".into()], ..labelled("y") };
    assert_refused(read_with("x,y\n1,2\n", &twice), None, "more than one");
    assert_refused(read_with("", &labelled("y")), None, "no rows");
    refused("x:y\n1:a\n2:b\n", None, "--delimiter");
    refused("x,y\n,a\n,b\n", None, "no column is left");
}

#[test]
fn row_names_cannot_give_the_label_away() {
    let rows: String = (0..30).map(|i| format!("{i},n{i},{i},,{}\n", i / 15)).collect();
    let data = read(format!("PassengerId,name,time,blank,y\n{rows}"));
    assert_eq!(data.schema.unwrap().feature_names(), ["time"]);
    assert_eq!(data.summary.identifiers, ["PassengerId", "name"]);
    assert_eq!(data.summary.empty_columns, ["blank"]);
}

#[test]
fn repeated_and_absent_names_are_made_distinct() {
    let names = read("x,x,,z,y\n1,2,3,4,5\n").schema.unwrap().feature_names();
    assert_eq!(names, ["x", "x (2)", "column 3", "z"]);
}

#[test]
fn limits_are_stated() {
    let rows: String = (0..=MAX_CATEGORIES).map(|i| format!("c{i},a\n")).collect();
    refused(format!("x,y\nc0,b\n{rows}"), None, "the limit is 100000");
    refused("1,".repeat(1_000_001), Some(1), "the limit is 1000000");
}
