//! Numbers, and the words for no value, as people and spreadsheets write them.

use crate::Decimal;

const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// Whether a cell has no value, in a column of any type.
pub(crate) fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 9] = ["", "?", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "\\N"];
    cell.len() <= 4 && WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether a cell has no value in a column of numbers. Among words, some of these are categories.
pub(crate) fn is_missing_number(cell: &str) -> bool {
    const WORDS: [&str; 8] = ["-", "–", "—", "--", ".", "None", "n.a.", "missing"];
    is_missing(cell) || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Whether `text` is a whole number that `value` holds only roughly, so that two could merge.
pub(crate) fn is_rounded_integer(text: &[u8], value: f64) -> bool {
    let digits = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    value.abs() >= (1_u64 << f64::MANTISSA_DIGITS) as f64
        && digits.iter().all(u8::is_ascii_digit)
        && format!("{:.0}", value.abs()).as_bytes() != digits
}

/// Whether a cell is a number with either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    parse_either(cell).is_some()
}

/// A number with a decimal point, or else with a decimal comma.
pub(crate) fn parse_either(cell: &str) -> Option<f64> {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma))
}

/// A finite number, perhaps with grouped thousands, a currency, `%`, or brackets for its minus.
pub(crate) fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    let value = match decimal {
        Decimal::Point => fast_float2::parse(cell).ok().or_else(|| formatted(cell, '.', ',')),
        Decimal::Comma if cell.contains(['.', ',']) => formatted(cell, ',', '.'),
        Decimal::Comma => parse(cell, Decimal::Point),
    };
    value.filter(|value| value.is_finite())
}

fn formatted(cell: &str, decimal: char, thousands: char) -> Option<f64> {
    let bare = |text| str::trim(str::trim_matches(text, CURRENCIES));
    let text = bare(cell);
    let (sign, text) = match text.strip_circumfix('(', ')').or(text.strip_prefix(['-', '−'])) {
        Some(text) => ("-", bare(text)),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (text, scale) = text.strip_suffix('%').map_or((text, ""), |text| (text.trim_end(), "e-2"));
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let mut groups = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().filter(|first| is_digits(first))?;
    let can_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
    if !groups.all(|group| can_lead && group.len() == 3 && is_digits(group)) {
        return None;
    }
    let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
    fast_float2::parse(format!("{sign}{whole}.{fraction}{scale}")).ok()
}

/// The unit of a cell such as `12 kg` or `CHF 12.50`. `Room 12` has none.
pub(crate) fn unit(cell: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (number, after) = cell.split_at(cell.rfind(is_digit)? + 1);
    if !after.is_empty() {
        return is_number(number).then_some(after);
    }
    let (before, number) = cell.split_at(cell.find(is_digit)?);
    (!is_number(cell) && number.contains(['.', ',']) && is_number(number)).then_some(before)
}
