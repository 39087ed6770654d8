//! Telling LIBSVM text from a table, by its first lines.

use super::parse::{ends_row, entry, is_blank, skip_blanks, token};

/// Whether text that starts so is LIBSVM text, right or wrong; `None` if it has only lone numbers.
pub(crate) fn recognise(start: &[u8]) -> Option<bool> {
    let is_entry = |token: &&[u8]| entry(token).is_some() || token.starts_with(b"qid:");
    let lines = start.split(|&byte| byte == b'\n').map(skip_blanks).filter(|line| !ends_row(line));
    let rows = lines.filter_map(|line| {
        let tokens = line.split(|&byte| is_blank(byte)).filter(|token| !token.is_empty());
        let tokens: Vec<&[u8]> = tokens.take_while(|token| !ends_row(token)).take(8).collect();
        (tokens.len() > 1 || !is_number(token(line))).then_some(tokens)
    });
    let rows: Vec<Vec<&[u8]>> = rows.take(20).collect();
    let numeric_label = |row: &[&[u8]]| row[0].split(|&byte| byte == b',').all(is_number);
    // A table's times of day look like entries, but seldom fill whole rows.
    let only_entries = |row: &&Vec<&[u8]>| match row.len() {
        1 => is_entry(&row[0]),
        2 => is_entry(&row[1]) && (is_entry(&row[0]) || numeric_label(row)),
        _ => row[1..].iter().all(is_entry),
    };
    let first = rows.first()?;
    let starts_alike =
        numeric_label(first) && first.get(1).is_some_and(|t| t.contains(&b':') && !is_time(t));
    Some(starts_alike || 2 * rows.iter().filter(only_entries).count() > rows.len())
}

/// Whether it is LIBSVM text that a spreadsheet saved as CSV: a label, then an entry in each cell.
pub(crate) fn is_in_cells(start: &[u8]) -> bool {
    let mut has_entry = false;
    let is_row = |line: &[u8]| {
        let mut cells = line.split(|byte| b",;\"".contains(byte)).filter(|cell| !cell.is_empty());
        let is_labelled = cells.next().is_none_or(is_number);
        let is_entry = |cell: &[u8]| {
            has_entry |= !is_time(cell);
            entry(skip_blanks(cell)).is_some()
        };
        is_labelled && cells.all(is_entry)
    };
    start.split(|&byte| byte == b'\n').take(20).all(is_row) && has_entry
}

fn is_number(token: &[u8]) -> bool {
    fast_float2::parse::<f64, _>(token).is_ok()
}

fn is_time(token: &[u8]) -> bool {
    matches!(token, [_, _, b':', _, _] | [_, _, b':', _, _, b':', _, _])
}
