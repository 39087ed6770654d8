//! The numbers that options take. No parser lets NaN through.

use std::time::Duration;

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
