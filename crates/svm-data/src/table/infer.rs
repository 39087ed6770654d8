//! What a training column holds: numbers, categories, or only the rows' names.

use std::collections::HashSet;

use super::frame::{Cells, Texts, Values};
use super::numbers::{Place, Survey};
use crate::Error;
use crate::error::quote;
use crate::number::{self, is_missing, is_missing_number, is_number};

/// Fewer values than this may all differ, or all share a unit, and still be categories.
const MANY: usize = 20;

/// Whether numbers outnumber words, in cells or in distinct values. The words are then strays.
pub(super) fn holds_numbers(cells: &Cells, survey: &Survey) -> bool {
    let Cells::Text(texts) = cells else { return true };
    if survey.numbers == 0 || survey.numbers >= survey.words {
        return survey.numbers > 0;
    }
    let distinct: HashSet<&str> = texts.iter().filter(|cell| !is_missing_number(cell)).collect();
    2 * distinct.iter().filter(|cell| is_number(cell)).count() > distinct.len()
}

/// Measurements such as `12 kg` would lose their order as categories.
pub(super) fn refuse_units(texts: &Texts, place: Place) -> Result<(), Error> {
    let mut present = texts.iter().enumerate().filter(|(_, cell)| !is_missing_number(cell));
    let Some((row, example)) = present.find(|(_, cell)| number::unit(cell).is_some()) else {
        return Ok(());
    };
    let distinct: HashSet<&str> = texts.iter().collect();
    let alike = distinct.iter().filter(|cell| number::unit(cell) == number::unit(example)).count();
    if alike < MANY / 2 || 2 * alike < distinct.len() {
        return Ok(());
    }
    Err(place.error(
        row,
        format_args!(
            "holds numbers with a unit, such as {}; remove the unit{}",
            quote(example),
            place.advice
        ),
    ))
}

/// Whether whole numbers are too long for an `f64` to keep apart.
pub(super) fn has_long_integers(texts: &Texts) -> bool {
    texts.iter().filter(|cell| cell.len() > 15).any(|cell| {
        cell.parse().is_ok_and(|value| number::is_rounded_integer(cell.as_bytes(), value))
    })
}

pub(super) fn is_empty(cells: &Cells) -> bool {
    matches!(cells, Cells::Text(texts) if texts.iter().all(str::is_empty))
}

/// Whether a header's first name is that of a data frame's index.
pub(super) fn is_index(name: &str) -> bool {
    name.is_empty() || name == "Unnamed: 0"
}

/// Whether a column only tells rows apart. It cannot help with new rows, and in a file sorted by
/// class it would give the label away.
pub(super) fn is_identifier(name: &str, values: &Values) -> bool {
    match values {
        Values::Text(texts) => {
            let mut seen = HashSet::new();
            texts.iter().flatten().all(|text| seen.insert(text)) && seen.len() >= MANY
        }
        Values::Numbers(numbers) => {
            let last_word = name.rsplit([' ', '_', '.', '-']).next().unwrap_or(name);
            let is_one_of =
                |text: &str, words: &[&str]| words.iter().any(|w| w.eq_ignore_ascii_case(text));
            let says_so = is_one_of(last_word, &["id"])
                || name.ends_with("Id")
                || is_one_of(name, &["#", "index", "row", "rowid", "rownames", "no", "no."]);
            let mut seen = HashSet::new();
            says_so
                && numbers.len() >= MANY
                && numbers.iter().all(|x| x.fract() == 0.0 && seen.insert(x.to_bits()))
        }
        Values::Unused => false,
    }
}

/// Whether the last row is a spreadsheet's total: it starts with that word, which its column has
/// nowhere else.
pub(super) fn ends_in_total(columns: &[Cells]) -> bool {
    let is_total = |cell: &str| {
        let word = cell.trim_end_matches(':');
        ["total", "totals", "grand total", "sum"]
            .iter()
            .any(|total| total.eq_ignore_ascii_case(word))
    };
    let mut texts = columns.iter().filter_map(|cells| match cells {
        Cells::Text(texts) => Some(texts),
        Cells::Numbers(_) => None,
    });
    let first =
        texts.find_map(|texts| Some((texts, texts.iter().last().filter(|c| !is_missing(c))?)));
    first.is_some_and(|(texts, last)| {
        is_total(last) && texts.iter().filter(|c| is_total(c)).count() == 1
    })
}
