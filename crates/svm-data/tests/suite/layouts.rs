//! One table, saved in many ways.

use svm_data::{Decimal, Syntax};

use crate::common::*;

const CLEAN: &str = "length,sex,mass,kind\n39.1,male,3750,a\n-40.25,female,1200,b\n\
                     NA,male,950,a\n42,female,4100,b\n38.5,male,3000,a\n";

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(row, line)| change(row, line) + "\n").collect()
}

fn resaved(clean: &str) -> Vec<String> {
    let (header, body) = clean.split_once('\n').unwrap();
    let gaps = ",".repeat(header.matches(',').count());
    let european = clean.replace(',', ";").replace('.', ",");
    let indexed = |first: &str| {
        each_line(
            clean,
            |row, line| if row == 0 { format!("{first}{line}") } else { format!("{row},{line}") },
        )
    };
    let aligned = |_, line: &str| line.split(',').map(|cell| format!("{cell:>19}")).collect();
    let mut forms = vec![
        clean.trim_end().into(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', ",\n"),
        clean.replace('\n', ",,,\n"),
        clean.replace('\n', "\n  \n"),
        clean.replace("NA", ""),
        clean.replace("NA", "n/a"),
        clean.replace("NA", "NULL"),
        clean.replace('-', "−"),
        format!("{header}\n{}", body.replace('\n', ",\n")),
        format!("{header},\n{body}"),
        format!("{header}\n{gaps}\n{body}{gaps}\n{gaps}\n"),
        format!("Penguins of 2007\n\n{clean}"),
        format!("Penguins, 2007\n\n{clean}"),
        format!("Penguins{gaps}\n{gaps}\n{clean}"),
        format!("Exported,2024-01-02\nBy,me\n\n{clean}"),
        format!("# made by hand, twice\n# and checked\n{clean}# the end\n"),
        format!("# {clean}"),
        format!("# {}", clean.replace(',', " ")),
        format!("sep=;\n{european}"),
        format!("Penguins\n{european}"),
        format!("{clean}Total{gaps}\n"),
        each_line(clean, |_, line| format!("\"{}\"", line.replace(',', "\",\""))),
        each_line(clean, |_, line| format!("'{}'", line.replace(',', "','"))),
        each_line(clean, |_, line| format!("\"{}\"", line.replace(',', "\", \""))),
        each_line(&european, |_, line| format!("\"{}\"", line.replace(';', "\",\""))),
        each_line(clean, |_, line| format!(",{line}")),
        each_line(clean, aligned),
        indexed(","),
        indexed("Unnamed: 0,"),
        indexed(""),
        indexed("").replace(',', " "),
        european.replace(';', "\t"),
        european.split_once('\n').unwrap().1.into(),
        body.into(),
        body.replace(',', " "),
        body.replace('\n', ",\n"),
        format!("Penguins\n{body}"),
        european,
    ];
    forms.extend([";", "\t", " ", "|", ", ", " ; ", "   "].map(|mark| clean.replace(',', mark)));
    forms
}

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let mut failures = Vec::new();
    for clean in [CLEAN, PENGUINS] {
        let expected = Ok(content(&read(clean)));
        for text in resaved(clean) {
            let found = read_with(&text, &Default::default()).map(|data| content(&data));
            if found != expected {
                failures.push(format!("{text:.150}\n{:?}", found.err()));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn a_header_is_told_from_data() {
    for (text, has_header) in [
        ("1,2,3\n4,5,6\n", false),
        ("0,1,2\n4,5,6\n7,8,9\n", false),
        ("1,2,rare\n3,4,a\n5,6,a\n7,8,a\n", false),
        ("red,big,yes\nred,small,no\nblue,big,no\n", false),
        ("colour,size,ripe\nred,big,yes\nred,small,no\n", true),
        ("0,1,2\n0.5,1.5,6\n7.5,8.5,9\n", true),
        ("0,1,target\n5,6,0\n7,8,1\n", true),
        ("400,410,420,class\n5,6,7,0\n7,8,9,1\n", true),
        ("2019,2020,trend\n5,6,up\n7,8,down\n", true),
        ("#1 fan,5\nfriend,6\n", false),
        ("Survey, 2024\n\nx,y\n1,5\n2,6\n", true),
        ("#,x,y\n1,5,a\n2,6,b\n", true),
    ] {
        assert_eq!(read(text).summary.header, has_header, "{text}");
    }
    let unclear = "5,oops,2,7\n1,2,3,4\n5,6,7,8\n";
    refused(unclear, Some(1), "--header or --no-header");
    let told = |header| written(Syntax { header: Some(header), ..Syntax::default() });
    assert_eq!(read_with(unclear, &told(true)).unwrap().points.len(), 2);
    assert_refused(read_with(unclear, &told(false)), Some(1), "\"oops\"");
}

#[test]
fn delimiters_inside_cells_do_not_mislead() {
    for (text, first) in [
        ("1,5;2,5;0\n3,5;4,5;1\n5,5;6,5;1\n", vec![1.5, 2.5]),
        ("1,5;2,5\n3,5;4,5\n5,5;6,5\n", vec![1.5]),
        ("1,5\t2,5\t0,5\n3,5\t4,5\t1,5\n", vec![1.5, 2.5]),
        ("1,5 2,5 0,5\n3,5 4,5 1,5\n", vec![1.5, 2.5]),
        ("1.5 2.5\t0\n3.5  4.5\t1\n 5.5 6.5\t1\n", vec![1.5, 2.5]),
        ("my x,my y\n1,big red car\n2,old red bus\n", vec![1.0]),
        ("when,y\n1/2/2020,5\n3/4/2020,6\n", vec![1.0, 0.0]),
        ("x,when,y\n1,2020-01-02 12:30,5\n2,2020-01-02 12:31,6\n", vec![1.0, 1.0, 0.0]),
        ("x\twhen\ty\n1\t12:30\t5\n2\t12:31\t6\n", vec![1.0, 1.0, 0.0]),
        ("1 \"a, b\"\n2 \"c, d\"\n3 e\n", vec![1.0]),
        ("1\t12:30\t5\n2\t12:31\t6\n", vec![1.0, 1.0, 0.0]),
        ("x,tags,y\n1,a;b;c,5\n2,d;e;f,6\n", vec![1.0, 1.0, 0.0]),
        ("x,note,y\n1,\"a, \"\"b\"\"\nc\",5\n2,d,6\n", vec![1.0, 1.0, 0.0]),
    ] {
        assert_eq!(dense(&read(text).points)[0], first, "{text}");
    }
}

#[test]
fn broken_rows_are_refused_with_their_line() {
    refused(
        "a,b,y\n1,2,3\n\n4,5\n6,7,8\n",
        Some(4),
        "3 columns, separated by ',', but this row has 2",
    );
    refused("a,b,y\r\n1,2,3\r\n\r\n4,5,6,7\r\n6,7,8\r\n", Some(4), "this row has 4");
    refused("a,b,y\n1,\"x\ny\",3\n2,x,4\n?!,x,5\n", Some(5), "\"?!\"");
    refused("a,y\n1,x\n2,\"x\n3,x\n", Some(3), "never closed");
    refused("a,b,y\n", None, "no rows");
    refused("a,b,y\nmm,kg,\n1,2,3\n4,5,6\n", Some(2), "\"mm\"");
}

#[test]
fn joined_files_may_repeat_their_header() {
    let data = read("colour,y\nred,a\ncolour,y\nred,b\n");
    assert_eq!((data.labels, data.summary.skipped_rows), (names(&["a", "b"]), 1));
}

#[test]
fn the_decimal_mark_is_settled_by_evidence_or_asked_for() {
    let first = |text: &str| dense(&read(text).points)[0][0];
    assert_eq!(first("x;y\n1.234;a\n2,5;b\n"), 1234.0);
    assert_eq!(first("x;y\n1.234;a\n2.5;b\n"), 1.234);
    assert_eq!(first("x;z;y\n1,234;0,5;a\n2;1;b\n"), 1.234);
    assert_eq!(first("x;z;y\n1,234;0.5;a\n2;1;b\n"), 1234.0);
    assert_eq!(first("x,y\n\"1,234\",a\n2,b\n"), 1234.0);
    assert_eq!(first("x,y\n1.234,a\n2,b\n"), 1.234);
    let unclear = "x;y\n2;b\n1,234;a\n";
    refused(unclear, Some(3), "--decimal");
    let comma = written(Syntax { decimal: Some(Decimal::Comma), ..Syntax::default() });
    assert_eq!(dense(&read_with(unclear, &comma).unwrap().points), [[2.0], [1.234]]);
    refused("x;y\n1,5;a\n2.5;b\n3,5;b\n", Some(3), "decimal comma");
}

#[test]
fn formatted_numbers_keep_their_value() {
    for (cell, value) in [
        ("$1,234.50", 1234.5),
        ("-$5", -5.0),
        ("(1,234.5)", -1234.5),
        ("1.234,5 €", 1234.5),
        ("1\u{a0}234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12.3%", 0.123),
        ("1,5E-03", 0.0015),
    ] {
        assert_eq!(dense(&read(format!("x;y\n{cell};a\n7;b\n")).points)[0], [value], "{cell}");
    }
}
