//! Random problems, and a check of their solutions that shares no code with the solver.

use rand::{RngExt, SeedableRng};
use rand_xorshift::XorShiftRng;
use svm_gram::{KernelGram, Options};
use svm_kernels::{Kernel, Points};
use svm_solver::{Error, Problem, Settings, Solution, Status, solve};

const EPSILON: f64 = 0.1;
const NU: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Formulation {
    CSvc,
    NuSvc,
    EpsilonSvr,
    NuSvr,
    OneClass,
}

pub use Formulation::*;

pub const FORMULATIONS: [Formulation; 5] = [CSvc, NuSvc, EpsilonSvr, NuSvr, OneClass];

pub struct Case {
    pub formulation: Formulation,
    pub kernel: Kernel,
    pub points: Points<'static>,
    /// A class is a target's sign.
    pub targets: Vec<f64>,
    pub bounds: Vec<f64>,
}

impl Case {
    /// Noisy targets on points in the unit cube. Bounds are 0, `c` or twice that.
    pub fn new(
        formulation: Formulation,
        kernel: Kernel,
        shape: [usize; 2],
        c: f64,
        seed: u64,
    ) -> Self {
        let (mut random, [rows, columns]) = (XorShiftRng::seed_from_u64(seed), shape);
        let values: Vec<f64> = (0..rows * columns).map(|_| random.random()).collect();
        let target =
            |x: &[f64]| x[0] - x[1] + (9.0 * x[2]).sin() / 4.0 + random.random_range(-0.2..0.2);
        Self {
            formulation,
            kernel,
            targets: values.chunks(columns).map(target).collect(),
            bounds: (0..rows).map(|row| c * [1.0, 1.0, 2.0, 1.0, 1.0, 1.0, 0.0][row % 7]).collect(),
            points: Points::dense(values, rows, columns).unwrap(),
        }
    }

    pub fn rbf(formulation: Formulation, shape: [usize; 2], c: f64) -> Self {
        let kernel = format!("rbf(gamma={})", 12.0 / shape[1] as f64).parse().unwrap();
        Self::new(formulation, kernel, shape, c, 0)
    }

    pub fn problem(&self) -> Problem {
        let (rows, bounds) = (&Vec::from_iter(0..self.points.len()), &self.bounds);
        let positive: Vec<bool> = self.targets.iter().map(|&target| target > 0.0).collect();
        let problem = match self.formulation {
            CSvc => Problem::c_svc(rows, &positive, bounds),
            NuSvc => Problem::nu_svc(rows, &positive, bounds, NU),
            EpsilonSvr => Problem::epsilon_svr(rows, &self.targets, bounds, EPSILON),
            NuSvr => Problem::nu_svr(rows, &self.targets, bounds, NU),
            OneClass => Problem::one_class(rows, bounds, NU),
        };
        problem.unwrap()
    }

    pub fn gram(&self, options: &Options) -> KernelGram<'_> {
        KernelGram::new(&self.kernel, &self.points, options).unwrap()
    }

    pub fn solve(&self, settings: &Settings) -> Result<Solution, Error> {
        solve(&self.gram(&Options::default()), &self.problem(), settings, &())
    }

    /// Kβ.
    fn sums(&self, beta: &[f64]) -> Vec<f64> {
        let terms: Vec<_> = self.points.iter().zip(beta).filter(|term| *term.1 != 0.0).collect();
        let sum = |x| terms.iter().map(|&(z, beta)| beta * self.kernel.eval(x, z)).sum();
        self.points.iter().map(sum).collect()
    }

    /// The highest bias that some row needs, and the lowest that some row allows.
    pub fn bias_range(&self, solution: &Solution) -> (f64, f64) {
        let unit = solution.margin.unwrap_or(1.0);
        let epsilon = solution.epsilon.unwrap_or(EPSILON);
        let (mut needed, mut allowed) = (f64::NEG_INFINITY, f64::INFINITY);
        for (row, sum) in self.sums(&solution.coefficients).into_iter().enumerate() {
            let (beta, target) = (solution.coefficients[row], self.targets[row]);
            let bound = self.bounds[row] / unit;
            // The box of β, and the score that a rise or a fall of it aims at.
            let (low, high, rising_aim, falling_aim) = match self.formulation {
                CSvc | NuSvc if target > 0.0 => (0.0, bound, 1.0, 1.0),
                CSvc | NuSvc => (-bound, 0.0, -1.0, -1.0),
                OneClass => (0.0, bound, 0.0, 0.0),
                EpsilonSvr | NuSvr => {
                    let edge =
                        |is_below| if is_below { target - epsilon } else { target + epsilon };
                    (-bound, bound, edge(beta >= 0.0), edge(beta > 0.0))
                }
            };
            assert!(low <= beta && beta <= high, "row {row}: {beta} is outside {low}..{high}");
            needed = if beta < high { needed.max(rising_aim - sum) } else { needed };
            allowed = if beta > low { allowed.min(falling_aim - sum) } else { allowed };
        }
        (needed, allowed)
    }

    pub fn assert_optimal(&self, solution: &Solution, tolerance: f64) {
        let place = format!("{:?} with {} at {tolerance:e}", self.formulation, self.kernel);
        assert_eq!(solution.status, Status::Converged, "{place}");
        assert!(solution.violation <= tolerance, "{place}");

        let (beta, unit) = (&solution.coefficients, solution.margin.unwrap_or(1.0));
        let (sum, norm) = (beta.iter().sum::<f64>(), beta.iter().map(|b| b.abs()).sum::<f64>());
        let share = NU * self.bounds.iter().sum::<f64>() / unit;
        let total = if self.formulation == OneClass { share } else { 0.0 };
        assert!((sum - total).abs() <= 1e-11 * norm, "{place}: the sum is {sum}");
        if matches!(self.formulation, NuSvc | NuSvr) {
            // A tube of no width may leave part of the share unused.
            let is_slack = solution.epsilon.is_some_and(|epsilon| epsilon <= tolerance);
            assert!(norm <= share * (1.0 + 1e-11) && (is_slack || norm >= share * (1.0 - 1e-11)));
        }

        // With nu, each of two groups has the tolerance to itself.
        let groups = if matches!(self.formulation, NuSvc | NuSvr) { 2.0 } else { 1.0 };
        let ((needed, allowed), tolerance) = (self.bias_range(solution), tolerance / unit);
        assert!(needed - allowed <= groups * tolerance, "{place}: {}", needed - allowed);
        assert!((needed - tolerance..=allowed + tolerance).contains(&solution.bias), "{place}");
    }

    /// The primal and the dual objective of a C-SVC, both as the primal's minimum.
    pub fn objectives(&self, solution: &Solution) -> (f64, f64) {
        let (mut square, mut norm, mut loss) = (0.0, 0.0, 0.0);
        for (row, sum) in self.sums(&solution.coefficients).into_iter().enumerate() {
            let margin = self.targets[row].signum() * (sum + solution.bias);
            square += solution.coefficients[row] * sum;
            norm += solution.coefficients[row].abs();
            loss += self.bounds[row] * (1.0 - margin).max(0.0);
        }
        (square / 2.0 + loss, norm - square / 2.0)
    }
}

pub fn within(tolerance: f64) -> Settings {
    Settings { tolerance, ..Settings::default() }
}
