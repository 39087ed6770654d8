//! Users' text, made safe for where it is going, and numbers as people read them.

use std::borrow::Cow;
use std::fmt::Display;

use gpoint::GPoint;

/// A character that drives a terminal, or reorders what it shows.
fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes out hidden characters, so that the text keeps to one line and shows as it is.
pub fn plain(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    let show = |c: char| if is_hidden(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(show).collect()
}

/// Escapes the hidden characters that JSON allows in strings. The value stays the same.
pub fn safe_json(json: impl Display) -> String {
    let mut safe = String::new();
    for c in json.to_string().chars() {
        if is_hidden(c) && c != '\n' {
            safe += &format!("\\u{:04x}", u32::from(c))
        } else {
            safe.push(c)
        }
    }
    safe
}

/// One CSV field that a spreadsheet shows as it is, and never runs as a formula.
pub fn csv_field(text: &str) -> String {
    let text = plain(text);
    let start = text.trim();
    let is_number = start.parse().is_ok_and(f64::is_finite);
    let is_formula = start.len() > 1 && start.starts_with(['=', '+', '-', '@']) && !is_number;
    let field = if is_formula { format!("'{text}") } else { text.into_owned() };
    // Where the decimal mark is a comma, spreadsheets split at semicolons.
    if field.is_empty() || field.contains([',', ';', '"']) {
        return format!("\"{}\"", field.replace('"', "\"\""));
    }
    field
}

/// Six significant digits.
pub fn short(value: f64) -> String {
    GPoint(value).to_string()
}

/// A sum of weights: in full if it is whole, as it is when rows are only counted.
pub fn amount(rows: f64) -> String {
    format!("{:.*}", if rows.fract() == 0.0 { 15 } else { 6 }, GPoint(rows))
}

/// "1 row", "2 rows".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first few of `items`, and how many more there are.
pub fn some_of(items: impl ExactSizeIterator<Item = impl ToString>) -> String {
    const SHOWN: usize = 10;
    let more = items.len().saturating_sub(SHOWN);
    let shown = items.take(SHOWN).map(|item| item.to_string()).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_defused_and_ordinary_labels_left_alone() {
        for (label, field) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("-2+3", "'-2+3"),
            ("a;=1", "\"a;=1\""),
            ("=\"x\"", "\"'=\"\"x\"\"\""),
            ("\t=1", "\\t=1"),
            ("two\nlines", "two\\nlines"),
            ("\u{1b}[2J", "\\u{1b}[2J"),
        ] {
            assert_eq!(csv_field(label), field);
        }
        for label in ["-1", "+1", "-", "+", "<=50K", "Adélie", "a=b"] {
            assert_eq!(csv_field(label), label);
        }
    }
}
