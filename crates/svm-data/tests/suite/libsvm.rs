use svm_data::{Expected, Format, MAX_INDEX, Options, Syntax};
use svm_model::Label;

use crate::common::*;

#[test]
fn reads_what_other_writers_add() {
    let data = read("# top\n+1 qid:7 0:.5\t3:-2e1 # why\r\n\n1.0\r  -1 2:0 9:7 \n2 12:0#");
    let rows = [vec![(0, 0.5), (3, -20.0)], vec![], vec![(9, 7.0)], vec![]];
    assert_eq!(entries(&data.points), rows);
    assert_eq!(data.labels, numbers(&[1.0, 1.0, -1.0, 2.0]));
    assert_eq!((data.lines, data.points.columns()), (vec![2, 4, 5, 6], 13));
    assert!(data.summary.notes().is_empty());
}

#[test]
fn the_largest_index_costs_one_entry() {
    let data = read("1 2147483647:3\n");
    assert_eq!(entries(&data.points), [[(MAX_INDEX, 3.0)]]);
}

#[test]
fn garbage_is_refused_with_its_line() {
    for (row, cause) in [
        ("1 1:nan", "not a finite number"),
        ("1 1:inf", "not a finite number"),
        ("1 1:1e999", "not a finite number"),
        ("1 1:", "not a finite number"),
        ("1 1: 2", "not a finite number"),
        ("1 1:2x", "not a finite number"),
        ("1 1:2:3", "not a finite number"),
        ("1 1:0,5", "decimal point"),
        ("1 1:2 3", "expected index:value"),
        ("1 4294967297:1", "from 0 to 2147483647"),
        ("1 2147483648:1", "from 0 to 2147483647"),
        ("1 -1:1", "from 0 to 2147483647"),
        ("1 :1", "from 0 to 2147483647"),
        ("1 2:1 2:1", "index 2 is repeated"),
        ("1 2:0 1:1", "must rise"),
        ("nan 1:1", "label"),
        ("1,2 1:1", "label"),
        ("cat 1:1 2:1", "label"),
        ("9007199254740993 1:1", "too many digits"),
    ] {
        refused(format!("{row}\n"), Some(1), cause);
        refused(format!("1 1:1\n# note\n{row}"), Some(3), cause);
    }
    refused("", None, "no rows");
    refused("# only this\n\n", None, "no rows");
}

#[test]
fn near_and_large_labels_stay_distinct() {
    let data = read("1.2 1:1\n1.7 1:1\n4294967297 1:1\n9007199254740992 1:1\n");
    assert_eq!(data.labels, numbers(&[1.2, 1.7, 4294967297.0, 9007199254740992.0]));
}

#[test]
fn rows_without_labels_are_predicted_but_not_trained_on() {
    let text = "1:5\n2 1:6\n";
    let data = read(text);
    assert_eq!((entries(&data.points), data.lines), (vec![vec![(1, 6.0)]], vec![2]));
    assert_eq!(data.summary.unlabelled_rows, 1);
    let (batches, _) = predict(text, Expected::Indices).unwrap();
    assert_eq!(batches[0].labels, [None, Some(Label::from(2.0))]);
    let all = read_with(text, &Options { unlabelled: true, ..Options::default() }).unwrap();
    assert_eq!((all.points.len(), all.labels), (2, None));
}

#[test]
fn a_long_file_keeps_its_order_and_its_line_numbers() {
    let rows = 120_000;
    let text: String = (0..rows).map(|i| format!("{i} 1:1 {}:0.25\r\n", i + 2)).collect();
    let expected: Vec<_> = (0..rows).map(|i| vec![(1, 1.0), (i + 2, 0.25)]).collect();
    assert_eq!(entries(&read(&text).points), expected);

    let (batches, summary) = predict(&text, Expected::Indices).unwrap();
    assert!(batches.len() > 10 && summary.rows == rows as usize);
    assert!(batches.iter().flat_map(|batch| entries(&batch.points)).eq(expected));
    assert!(batches.into_iter().flat_map(|batch| batch.lines).eq(1..=u64::from(rows)));

    let broken = format!("{text}oops\n{text}oops\n");
    refused(&broken, Some(120_001), "oops");
    assert_refused(predict(&broken, Expected::Indices), Some(120_001), "oops");
}

#[test]
fn a_line_may_span_blocks() {
    let row: String = (0..300_000).map(|i| format!(" {i}:1")).collect();
    let data = read(format!("1{row}\n2 1:1\n"));
    assert_eq!(entries(&data.points).iter().map(Vec::len).collect::<Vec<_>>(), [300_000, 1]);
}

#[test]
fn the_format_can_be_forced_and_columns_cannot_be_named() {
    let forced = written(Syntax { format: Some(Format::Libsvm), ..Syntax::default() });
    assert_refused(read_with("1 2 3\n", &forced), Some(1), "expected index:value");
    let named = Options { label: Some("1".into()), ..Options::default() };
    assert_refused(read_with("1 1:1\n", &named), None, "LIBSVM text");
}

#[test]
fn precomputed_rows_follow_their_ids() {
    let matrix = read("1 0:3 1:2 2:9 3:5\n-1 0:1 1:4 3:2\n").kernel_matrix().unwrap();
    assert_eq!((matrix.ids, matrix.values), (vec![3, 1], vec![5.0, 2.0, 2.0, 4.0]));
    assert_refused(read("1 0:1 1:1\n1 1:1\n").kernel_matrix(), Some(2), "0:id");
    assert_refused(read("1 0:2 1:1\n").kernel_matrix(), Some(1), "from 1 to 1");
    assert_refused(read("1 0:1 1:1\n1 0:1 1:1\n").kernel_matrix(), Some(2), "also has the id");
    assert_eq!(read("4,1,7\n1,3,8\n").kernel_matrix().unwrap().values, [4.0, 1.0, 1.0, 3.0]);
    assert_refused(read("4,1,7\n").kernel_matrix(), None, "square");
}

#[test]
fn text_that_a_spreadsheet_saved_as_csv_is_not_taken_for_categories() {
    for text in
        ["1,1:0.5,3:2\n-1,2:1,\n", "1;1:0.5;3:2\r\n-1;;\r\n", "\"1\",\"1:5\"\n\"2\",\"1:6\"\n"]
    {
        refused(text, None, "put spaces there");
    }
    let table =
        written(Syntax { format: Some(Format::Table), header: Some(false), ..Syntax::default() });
    assert_eq!(read_with("1,1:5\n2,1:6\n", &table).unwrap().points.len(), 2);
    assert_eq!(read("1,12:30\n2,12:45\n3,12:30\n").summary.format, Format::Table);
}
