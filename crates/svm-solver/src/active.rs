//! The rows still in play, in compact arrays that are quick to scan.

use crate::program::{Program, Variable};
use crate::ranking;

pub(crate) struct Active {
    /// Rows of the program, rising.
    pub rows: Vec<usize>,
    /// Kβ on those rows.
    pub sums: Vec<f64>,
    /// Per group.
    pub targets: Vec<Targets>,
    /// For each row of the program, its place in `rows`.
    places: Vec<Option<u32>>,
}

/// For each row, the highest target of its variables that may rise, or −∞, and the lowest of
/// those that may fall, or ∞.
#[derive(Clone)]
pub(crate) struct Targets {
    pub rising: Vec<f64>,
    pub falling: Vec<f64>,
}

impl Targets {
    pub fn towards(&self, direction: f64) -> &[f64] {
        if direction > 0.0 { &self.rising } else { &self.falling }
    }
}

/// In one group, the greatest slope that may rise and the least that may fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extremes {
    pub highest: f64,
    pub lowest: f64,
}

impl Extremes {
    pub fn violation(groups: &[Self]) -> f64 {
        groups.iter().map(|group| group.highest - group.lowest).fold(0.0, f64::max)
    }

    pub fn widened(self, slack: f64) -> Self {
        Self { highest: self.highest + slack, lowest: self.lowest - slack }
    }

    /// The slope of free variables, as far as these two tell.
    pub fn middle(self) -> f64 {
        match (self.highest.is_finite(), self.lowest.is_finite()) {
            (true, true) => self.highest / 2.0 + self.lowest / 2.0,
            (true, false) => self.highest,
            (false, true) => self.lowest,
            (false, false) => 0.0,
        }
    }
}

impl Active {
    pub fn new(program: &Program, beta: &[f64], rows: Vec<usize>, sums: Vec<f64>) -> Self {
        let closed = Targets {
            rising: vec![f64::NEG_INFINITY; rows.len()],
            falling: vec![f64::INFINITY; rows.len()],
        };
        let mut active = Self {
            targets: vec![closed; program.totals.len()],
            places: vec![None; program.rows.len()],
            rows,
            sums,
        };
        for place in 0..active.rows.len() {
            active.places[active.rows[place]] = Some(place as u32);
            active.update(program, beta, place);
        }
        active
    }

    pub fn place_of(&self, row: usize) -> Option<usize> {
        self.places[row].map(|place| place as usize)
    }

    /// Notes which way the variables of one row may now move.
    #[inline]
    pub fn update(&mut self, program: &Program, beta: &[f64], place: usize) {
        for (group, targets) in self.targets.iter_mut().enumerate() {
            let (mut rising, mut falling) = (f64::NEG_INFINITY, f64::INFINITY);
            for index in program.variables_of(self.rows[place]) {
                let Variable { target, low, high, group: own } = program.variables[index];
                rising = if (own == group) & (beta[index] < high) & (target > rising) {
                    target
                } else {
                    rising
                };
                falling = if (own == group) & (beta[index] > low) & (target < falling) {
                    target
                } else {
                    falling
                };
            }
            (targets.rising[place], targets.falling[place]) = (rising, falling);
        }
    }

    pub fn extremes(&self) -> Vec<Extremes> {
        let of = |targets: &Targets| Extremes {
            highest: greatest(&targets.rising, &self.sums, |target, sum| target - sum),
            lowest: -greatest(&targets.falling, &self.sums, |target, sum| sum - target),
        };
        self.targets.iter().map(of).collect()
    }

    /// The places of up to `count` rows that violate most by rising, if `direction` is 1, or by
    /// falling, if it is −1; the worst first.
    pub fn steepest(
        &self,
        group: usize,
        direction: f64,
        extremes: Extremes,
        count: usize,
    ) -> Vec<usize> {
        let floor = if direction > 0.0 { extremes.lowest } else { -extremes.highest };
        let targets = self.targets[group].towards(direction);
        ranking::greatest(
            targets,
            &self.sums,
            |target, sum| direction * (target - sum) - floor,
            count,
        )
    }

    /// Whether a row is within `slack` of being one half of a violating pair.
    pub fn may_violate(&self, place: usize, extremes: &[Extremes], slack: f64) -> bool {
        let sum = self.sums[place];
        self.targets.iter().zip(extremes).fold(false, |any, (targets, group)| {
            any | (targets.rising[place] - sum + slack > group.lowest)
                | (targets.falling[place] - sum - slack < group.highest)
        })
    }
}

/// Keeps eight maxima apart, which the compiler turns into vectors.
fn greatest(targets: &[f64], sums: &[f64], value: impl Fn(f64, f64) -> f64) -> f64 {
    let mut most = [f64::NEG_INFINITY; 8];
    let mut include = |targets: &[f64], sums: &[f64]| {
        for ((most, &target), &sum) in most.iter_mut().zip(targets).zip(sums) {
            *most = if value(target, sum) > *most { value(target, sum) } else { *most };
        }
    };
    let ((targets, last_targets), (sums, last_sums)) =
        (targets.as_chunks::<8>(), sums.as_chunks::<8>());
    targets.iter().zip(sums).for_each(|(targets, sums)| include(targets, sums));
    include(last_targets, last_sums);
    most.into_iter().fold(f64::NEG_INFINITY, f64::max)
}
