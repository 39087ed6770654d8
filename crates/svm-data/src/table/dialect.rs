//! Asking `csv-nose` for a table's delimiter.

use csv_nose::Sniffer;
use svm_model::schema::Schema;

use crate::Decimal;
use crate::number::{is_number, parse};

/// The sniffer also offers marks such as `/` and `#`, which in a table of data belong to the cells.
const DELIMITERS: [char; 5] = [',', ';', '\t', '|', ' '];
/// The ASCII unit separator, which leaves every line whole.
const NONE: u8 = 0x1f;
const SAMPLE_LINES: usize = 100;
const SAMPLE_BYTES: usize = 32 << 10;

/// The delimiter of the table that starts so. `schema` is that of the model that will predict it.
pub(super) fn delimiter(start: &[u8], schema: Option<&Schema>) -> u8 {
    let start = String::from_utf8_lossy(start);
    let first = start.lines().next().unwrap_or_default();
    if schema.is_some_and(|schema| schema.is_named() && schema.bind(&[first]).is_ok()) {
        return NONE;
    }
    let mut sample = String::new();
    let lines = start.lines().filter(|line| !line.trim_matches(DELIMITERS).is_empty());
    for (count, line) in lines.take(SAMPLE_LINES).enumerate() {
        if count > 3 && sample.len() > SAMPLE_BYTES {
            break;
        }
        sample += &plain(&without_quoted(line));
    }
    let found = Sniffer::new().sniff_bytes(sample.as_bytes()).ok();
    let found = found.filter(|found| found.num_fields > 1).map(|found| found.dialect.delimiter);
    found.filter(|&found| DELIMITERS.contains(&found.into())).unwrap_or(b' ')
}

/// A line with a stand-in for the text of each quoted cell, whose marks separate nothing.
fn without_quoted(line: &str) -> String {
    let mut parts: Vec<&str> = line.split('"').collect();
    for inside in (1..parts.len() - 1).step_by(2) {
        if parts[inside - 1].is_empty() || parts[inside - 1].ends_with(DELIMITERS) {
            parts[inside] = "text";
        }
    }
    parts.join("\"")
}

/// A line without what the sniffer would misjudge: padding, tabs among spaces, decimal commas.
fn plain(line: &str) -> String {
    let is_several = |cell: &str| {
        cell.trim().contains(' ')
            && !is_number(cell.trim())
            && cell.split_whitespace().all(is_number)
    };
    let blanks: &[char] = if line.split('\t').any(is_several) { &[' ', '\t'] } else { &[' '] };
    let line = line.split(blanks).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");

    let others = &DELIMITERS[1..];
    let is_decimal = |cell: &str| !cell.ends_with(',') && parse(cell, Decimal::Comma).is_some();
    let mut with_comma = line.split(others).filter(|cell| cell.contains(','));
    let has_decimal_commas = line.contains(others) && with_comma.all(is_decimal);
    (if has_decimal_commas { line.replace(',', ".") } else { line }) + "\n"
}
