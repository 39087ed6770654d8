//! A range of values, with its name and its ticks.

use gpoint::GPoint;

/// Beyond this, the width of a range could overflow.
const LARGEST: f64 = 1e300;
const MOST_BAND_TICKS: usize = 30;

#[derive(Clone)]
pub struct Axis {
    pub(super) name: String,
    pub(super) ticks: Vec<(f64, String)>,
    low: f64,
    high: f64,
}

impl Axis {
    /// Holds all of `values` with a little room, and has ticks at round numbers.
    pub fn numbers(name: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = padded_range(values);
        let step = round_step((high - low) / 8.0);
        let digits = (low.abs().max(high.abs()) / step).log10().ceil().max(5.0) as usize + 1;
        let ticks = multiples(step, low, high).map(|at| (at, format!("{:.digits$}", GPoint(at))));
        Self { name: name.into(), ticks: ticks.collect(), low, high }
    }

    /// An axis of [`numbers`](Self::numbers) whose ticks are whole, and are put in words by `label`.
    pub fn whole(
        name: &str,
        values: impl IntoIterator<Item = f64>,
        label: impl Fn(f64) -> String,
    ) -> Self {
        let (low, high) = padded_range(values);
        let ticks = multiples(round_step((high - low) / 8.0).max(1.0), low, high);
        Self { name: name.into(), ticks: ticks.map(|at| (at, label(at))).collect(), low, high }
    }

    /// A band for each of `labels`. Band i runs from i to i + 1.
    pub fn bands(name: &str, labels: &[String]) -> Self {
        let count = labels.len().max(1);
        let ticks = labels.iter().enumerate().step_by(count.div_ceil(MOST_BAND_TICKS));
        let ticks = ticks.map(|(at, label)| (at as f64 + 0.5, label.clone())).collect();
        Self { name: name.into(), ticks, low: 0.0, high: count as f64 }
    }

    /// How far along the axis `value` lies: 0 at its start and 1 at its end.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(-1e3, 1e3)
    }

    /// The inverse of [`share`](Self::share).
    pub(super) fn value(&self, share: f64) -> f64 {
        self.low + share * (self.high - self.low)
    }
}

/// A range that is never empty, and that the arithmetic can divide into pixels.
fn padded_range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let values = values.into_iter().map(|value| value.clamp(-LARGEST, LARGEST));
    let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = ends.unwrap_or_default();
    let magnitude = low.abs().max(high.abs());
    let room = match (low < high, magnitude > 0.0) {
        (true, _) => (0.05 * (high - low)).max(1e-13 * magnitude),
        (false, true) => 0.1 * magnitude,
        (false, false) => 1.0,
    };
    let room = room.max(1.0 / LARGEST);
    (low - room, high + room)
}

/// The first of …, 0.5, 1, 2, 5, 10, … that reaches `least`.
fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    decade * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * decade >= least).unwrap_or(10.0)
}

fn multiples(step: f64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |n| n as f64 * step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_has_a_few_ticks_that_say_where_they_are() {
        for values in [
            [0.0, 0.0],
            [-3.0, -3.0],
            [-1.0, 1.0],
            [2700.0, 6300.0],
            [1e9, 1e9 + 0.01],
            [1.0, 1.0 + f64::EPSILON],
            [1e-150, 2e-150],
            [0.0, 5e-324],
            [f64::MIN, f64::MAX],
        ] {
            let axis = Axis::numbers("", values);
            assert!((3..=9).contains(&axis.ticks.len()), "{values:?}: {:?}", axis.ticks);
            for (at, label) in &axis.ticks {
                let error = axis.share(label.parse().unwrap()) - axis.share(*at);
                assert!(error.abs() < 0.005, "{values:?}: {label} is not {at}");
            }
        }
    }
}
