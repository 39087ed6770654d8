//! The values that options take. No parser lets NaN through.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};

/// A value, or what was expected instead.
pub type Parsed<T> = Result<T, &'static str>;

fn within(text: &str, holds: fn(f64) -> bool, expected: &'static str) -> Parsed<f64> {
    text.parse().ok().filter(|&value: &f64| value.is_finite() && holds(value)).ok_or(expected)
}

pub fn number(text: &str) -> Parsed<f64> {
    within(text, |_| true, "expected a number")
}

pub fn positive(text: &str) -> Parsed<f64> {
    within(text, |value| value > 0.0, "expected a number above 0")
}

pub fn not_negative(text: &str) -> Parsed<f64> {
    within(text, |value| value >= 0.0, "expected a number of at least 0")
}

pub fn share(text: &str) -> Parsed<f64> {
    within(text, |value| value > 0.0 && value <= 1.0, "expected a number above 0 and at most 1")
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    let limit = within(text, |value| value > 0.0 && value <= 1e9, "expected seconds, up to 1e9");
    limit.map(Duration::from_secs_f64)
}

pub fn folds(text: &str) -> Parsed<usize> {
    text.parse().ok().filter(|&folds| folds >= 2).ok_or("expected a whole number of at least 2")
}

/// The name of a picture, which must not promise another format than SVG.
pub fn picture() -> impl TypedValueParser<Value = PathBuf> {
    const OTHERS: [&str; 9] = ["png", "jpg", "jpeg", "gif", "webp", "tif", "tiff", "pdf", "eps"];
    PathBufValueParser::new().try_map(|path| {
        let ending = path.extension().unwrap_or_default();
        let is_other = OTHERS.iter().any(|other| ending.eq_ignore_ascii_case(other));
        if is_other { Err("pictures are SVG; expected a name that ends in .svg") } else { Ok(path) }
    })
}
