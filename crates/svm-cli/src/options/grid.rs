//! One axis of a search, as `--grid` takes it.

use std::str::FromStr;

use svm_tune::MAX_CANDIDATES;

use super::values::{self, Parsed};

const EXPECTED: &str =
    "expected NAME=A,B,… or NAME=FROM:TO:COUNT, such as C=1,10 or C=2^-5:2^15:11";

#[derive(Clone)]
pub struct Axis {
    pub name: String,
    pub values: Vec<f64>,
}

impl FromStr for Axis {
    type Err = &'static str;

    fn from_str(text: &str) -> Parsed<Self> {
        let (name, list) = text.split_once('=').ok_or(EXPECTED)?;
        let values = match list.split(':').collect::<Vec<_>>()[..] {
            [list] => list.split(',').map(number).collect::<Parsed<_>>()?,
            [from, to, count] => geometric(number(from)?, number(to)?, count)?,
            _ => return Err(EXPECTED),
        };
        let name = if name.trim() == "c" { "C" } else { name.trim() };
        Ok(Self { name: name.into(), values })
    }
}

/// A number, or a power such as `2^-5`.
fn number(text: &str) -> Parsed<f64> {
    let (base, exponent) = text.split_once('^').unwrap_or((text, "1"));
    let [base, exponent] = [base, exponent].map(|part| values::number(part.trim()).ok());
    let power = base.zip(exponent).map(|(base, exponent)| base.powf(exponent));
    power.filter(|power| power.is_finite()).ok_or(EXPECTED)
}

fn geometric(from: f64, to: f64, count: &str) -> Parsed<Vec<f64>> {
    let count = count.trim().parse().ok().filter(|count| (2..=MAX_CANDIDATES).contains(count));
    let (Some(count), true) = (count, from > 0.0 && to > 0.0) else {
        return Err("FROM:TO:COUNT needs ends above 0, and a count from 2 to a million");
    };
    let step = (to.log2() - from.log2()) / (count - 1) as f64;
    // Rounded, so that a step of 10 gives 100 and not 99.99999999999997.
    let value = |at: usize| format!("{:.12e}", (from.log2() + step * at as f64).exp2());
    (0..count).map(|at| values::positive(&value(at))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_hit_round_numbers() {
        let values = |text: &str| text.parse::<Axis>().map(|axis| axis.values);
        assert_eq!(values("C=0.01:100:5"), Ok(vec![0.01, 0.1, 1.0, 10.0, 100.0]));
        assert_eq!(values("gamma=2^3:2^-15:3"), Ok(vec![8.0, 2f64.powi(-6), 2f64.powi(-15)]));
        assert_eq!(values("coef0=-1, 0,2^2"), Ok(vec![-1.0, 0.0, 4.0]));
        for text in ["C", "C=", "C=1:2", "C=0:1:3", "C=1:2:1", "C=nan", "C=10^400"] {
            assert!(values(text).is_err(), "{text}");
        }
    }
}
