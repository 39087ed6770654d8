//! The parser. Its input is whole lines, each ended by `\n`.

use memchr::{memchr, memchr_iter};
use rayon::prelude::*;

use super::rows::Rows;
use crate::Error;
use crate::error::quote;
use crate::text::count_lines;

/// The largest feature index of LIBSVM text.
pub const MAX_INDEX: u32 = i32::MAX as u32;
const PIECE_BYTES: usize = 48 << 10;

/// Parses pieces of `text` on all threads. The error is the first in the file.
pub(super) fn in_parallel(mut text: &[u8], mut line: u64) -> Result<Vec<Rows>, Error> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        let least = PIECE_BYTES.min(text.len() - 1);
        let length = memchr(b'\n', &text[least..]).map_or(text.len(), |end| least + end + 1);
        let (piece, rest) = text.split_at(length);
        pieces.push((piece, line));
        (text, line) = (rest, line + count_lines(piece));
    }
    let parsed: Vec<_> = pieces.into_par_iter().map(|(piece, line)| parse(piece, line)).collect();
    parsed.into_iter().collect()
}

fn parse(mut text: &[u8], mut line: u64) -> Result<Rows, Error> {
    let entries = memchr_iter(b':', text).count();
    let (indices, values) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
    let mut rows = Rows { indices, values, ..Rows::default() };
    while !text.is_empty() {
        text = skip_blanks(text);
        if !ends_row(text) {
            text = row(text, &mut rows).map_err(|cause| Error::at(line, cause))?;
            rows.lines.push(line);
        }
        text = memchr(b'\n', text).map_or(&[], |end| &text[end + 1..]);
        line += 1;
    }
    Ok(rows)
}

/// Appends the row at the start of `text`, and returns the text from its line end or comment.
fn row<'a>(mut text: &'a [u8], rows: &mut Rows) -> Result<&'a [u8], String> {
    let first = token(text);
    if first.contains(&b':') {
        rows.labels.push(None);
    } else {
        rows.labels.push(Some(label(first)?));
        text = skip_blanks(&text[first.len()..]);
    }
    if text.strip_prefix(b"qid:").is_some_and(|id| is_digits(token(id))) {
        text = skip_blanks(&text[token(text).len()..]);
    }
    let mut least = 0;
    while !ends_row(text) {
        match entry(text) {
            Some((index, value, rest)) if index >= least => {
                if value != 0.0 {
                    rows.indices.push(index);
                    rows.values.push(value);
                }
                (least, text) = (index + 1, skip_blanks(rest));
            }
            _ => return Err(explain(token(text), least)),
        }
    }
    rows.columns = rows.columns.max(least as usize);
    rows.ends.push(rows.values.len());
    Ok(text)
}

fn label(token: &[u8]) -> Result<f64, String> {
    match fast_float2::parse::<f64, _>(token) {
        Ok(label) if crate::number::is_rounded_integer(token, label) => Err(format!(
            "the label {} has too many digits to stay distinct from its neighbours",
            quote(token)
        )),
        Ok(label) if label.is_finite() => Ok(label),
        _ => Err(format!("the label {} is not one finite number", quote(token))),
    }
}

/// The well-formed `index:value` at the start of `text`, and what follows it.
#[inline(always)]
pub(super) fn entry(text: &[u8]) -> Option<(u32, f64, &[u8])> {
    let (mut index, mut rest) = (0_u64, text);
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        (index, rest) = (index * 10 + u64::from(digit - b'0'), after);
        if index > u64::from(MAX_INDEX) {
            return None;
        }
    }
    if rest.len() == text.len() {
        return None;
    }
    let (value, rest) = match rest.strip_prefix(b":")? {
        // Most values of binary features and word counts.
        [digit @ b'0'..=b'9', after @ ..] if ends_token(after) => (f64::from(digit - b'0'), after),
        number => {
            let (value, length) = fast_float2::parse_partial::<f64, _>(number).ok()?;
            (value, &number[length..])
        }
    };
    (value.is_finite() && ends_token(rest)).then_some((index as u32, value, rest))
}

/// Why `token` is not an entry with an index of `least` or more.
#[cold]
fn explain(token: &[u8], least: u32) -> String {
    let shown = quote(token);
    let Some(colon) = memchr(b':', token) else {
        return format!("expected index:value, found {shown}");
    };
    let (index, value) = (&token[..colon], &token[colon + 1..]);
    let parsed = str::from_utf8(index).ok().and_then(|index| index.parse::<u32>().ok());
    match parsed.filter(|&parsed| is_digits(index) && parsed <= MAX_INDEX) {
        None => format!("the index in {shown} is not a whole number from 0 to {MAX_INDEX}"),
        Some(index) if index + 1 == least => format!("the index {index} is repeated"),
        Some(index) if index < least => {
            format!("the index {index} comes after {}; indices must rise", least - 1)
        }
        Some(_) if value.contains(&b',') => {
            format!("the value in {shown} has a comma; LIBSVM text takes only a decimal point")
        }
        Some(_) => format!("the value in {shown} is not a finite number"),
    }
}

fn is_digits(token: &[u8]) -> bool {
    !token.is_empty() && token.iter().all(u8::is_ascii_digit)
}

#[inline]
pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

#[inline]
pub(super) fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

#[inline]
pub(super) fn ends_row(text: &[u8]) -> bool {
    matches!(text, [] | [b'\n' | b'#', ..])
}

#[inline]
fn ends_token(text: &[u8]) -> bool {
    ends_row(text) || is_blank(text[0])
}

pub(super) fn token(text: &[u8]) -> &[u8] {
    let length = (0..text.len()).find(|&end| ends_token(&text[end..]));
    &text[..length.unwrap_or(text.len())]
}
