//! `svm-scale`'s range file: an optional `y` block, then `x`, the bounds, and a line per feature.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use gpoint::GPoint;

/// The numbers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub fn include(self, value: f64) -> Self {
        Self { low: self.low.min(value), high: self.high.max(value) }
    }

    /// Maps `value` linearly from this interval onto `bounds`, the ends exactly.
    pub fn map(self, value: f64, bounds: Self) -> f64 {
        if value == self.low {
            bounds.low
        } else if value == self.high {
            bounds.high
        } else {
            bounds.low + (bounds.high - bounds.low) * (value - self.low) / (self.high - self.low)
        }
    }

    fn parse(low: &str, high: &str) -> Result<Self> {
        let number = |text: &str| {
            let finite = text.parse().ok().filter(|value: &f64| value.is_finite());
            finite.with_context(|| format!("`{text:.40}` is not a finite number"))
        };
        let (low, high) = (number(low)?, number(high)?);
        ensure!(low <= high, "the lower end {low:?} is above the upper end {high:?}");
        Ok(Self { low, high })
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.17} {:.17}", GPoint(self.low), GPoint(self.high))
    }
}

/// What `svm-scale -s` saves and `svm-scale -r` restores. It parses from, and displays as, the
/// text of that file.
///
/// ```
/// let text = "x\n-1 1\n1 0.5 10\n";
/// assert_eq!(text.parse::<svm_cli::Ranges>()?.to_string(), text);
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Ranges {
    /// The bounds that targets are mapped onto, then their range in the data.
    pub(super) target: Option<(Interval, Interval)>,
    pub(super) bounds: Interval,
    /// The range of each feature that varies.
    pub(super) features: BTreeMap<u32, Interval>,
}

impl FromStr for Ranges {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut line = 1;
        let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
        let fields = lines.filter(|(text, _)| !text.trim().is_empty()).map(|(text, number)| {
            line = number;
            text.split_whitespace().collect()
        });
        parse(fields).with_context(|| format!("line {line}"))
    }
}

fn parse<'a>(mut lines: impl Iterator<Item = Vec<&'a str>>) -> Result<Ranges> {
    let mut heading = lines.next();
    let mut target = None;
    if heading.as_deref() == Some(&["y"]) {
        target = Some((interval(lines.next())?, interval(lines.next())?));
        heading = lines.next();
    }
    ensure!(heading.as_deref() == Some(&["x"]), "expected `x`, as in a file from svm-scale -s");
    let bounds = interval(lines.next())?;
    let mut features = BTreeMap::new();
    for fields in lines {
        let [index, low, high] = fields[..] else { bail!("expected `index min max`") };
        let index: u32 =
            index.parse().ok().with_context(|| format!("`{index:.40}` is no index"))?;
        let earlier = features.insert(index, Interval::parse(low, high)?);
        ensure!(earlier.is_none(), "feature {index} is repeated");
    }
    features.retain(|_, range| range.low < range.high);
    Ok(Ranges { target, bounds, features })
}

fn interval(fields: Option<Vec<&str>>) -> Result<Interval> {
    match fields.as_deref() {
        Some([low, high]) => Interval::parse(low, high),
        Some(_) => bail!("expected a lower and an upper end"),
        None => bail!("the file ends where a lower and an upper end should follow"),
    }
}

impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((bounds, range)) = self.target {
            writeln!(f, "y\n{bounds}\n{range}")?;
        }
        writeln!(f, "x\n{}", self.bounds)?;
        self.features.iter().try_for_each(|(index, range)| writeln!(f, "{index} {range}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_survives_printing_and_windows() {
        let text = "y\n0 1\n1.5 1700000001\nx\n-1 1\n0 0 0.10000000000000001\n2147483647 -3 5\n";
        let ranges: Ranges = text.parse().unwrap();
        assert_eq!(ranges.to_string(), text);
        let saved_again = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
        assert_eq!(saved_again.parse::<Ranges>().unwrap(), ranges);
    }

    #[test]
    fn damage_is_named_with_its_line() {
        for (text, message) in [
            ("", "line 1: expected `x`"),
            ("y\n0 1\n", "line 2: the file ends"),
            ("x\n1 -1\n", "line 2: the lower end 1.0 is above"),
            ("x\n-1 1\n1 0\n", "line 3: expected `index min max`"),
            ("x\n-1 1\n\n1 0 nan\n", "line 4: `nan` is not a finite number"),
            ("x\n-1 1\n4294967297 0 1\n", "line 3: `4294967297` is no index"),
            ("x\n-1 1\n1 0 1\n1 0 2\n", "line 4: feature 1 is repeated"),
        ] {
            let error = format!("{:#}", text.parse::<Ranges>().unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }
}
