//! One score of a model: stating its problem, and reading the solution.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use svm_gram::{Gram, Minor};
use svm_solver::{Problem, Product, Solution};

use super::{
    Targets,
    job::{Job, Pair},
    observer::ForSolver,
    start::Guess,
};
use crate::{Calibration, Error, Formulation, Outcome, Result, Status};

/// The solver takes fewer rows than this as one block in f64. Storing that block costs nothing, and
/// it then serves the folds too.
pub(super) const TINY_ROWS: usize = 64;

/// f(x) = Σ coefficient × k(row, x) + bias, over rows of the kernel matrix.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Machine {
    pub output: usize,
    /// Those of the pair's first class come first.
    pub rows: Vec<usize>,
    pub first_class_rows: usize,
    pub coefficients: Vec<f64>,
    pub bias: f64,
    pub outcome: Outcome,
    pub calibration: Option<Box<Calibration>>,
    /// Kept for the next fit of a path.
    #[serde(skip)]
    pub product: Option<Arc<Product>>,
}

impl Machine {
    pub fn scores(&self, gram: &dyn Gram, rows: &[usize]) -> Result<Vec<f64>> {
        let mut scores = svm_gram::multiply(gram, rows, &self.rows, &self.coefficients)?;
        scores.iter_mut().for_each(|score| *score += self.bias);
        Ok(scores)
    }

    pub fn is_valid(&self, rows: usize) -> bool {
        self.rows.len() == self.coefficients.len()
            && self.first_class_rows <= self.rows.len()
            && self.rows.iter().all(|&row| row < rows)
    }
}

/// The training rows of one machine.
pub(super) struct Part<'a> {
    pub job: &'a Job<'a>,
    /// The job's matrix, or as much of it as these rows need.
    pub gram: &'a dyn Gram,
    pub output: usize,
    pub pair: Pair,
    /// Those of the pair's first class come first.
    pub rows: Vec<usize>,
    pub first_class_rows: usize,
    pub formulation: Formulation,
}

impl<'a> Part<'a> {
    pub fn new(job: &'a Job<'a>, output: usize, pair: Pair) -> Self {
        let (first, second) = match pair {
            Some((first, second)) => (&job.groups[first][..], &job.groups[second][..]),
            None => (&job.groups[0][..], &[][..]),
        };
        let (rows, formulation) = ([first, second].concat(), job.formulation);
        Self { job, gram: job.gram, output, pair, rows, first_class_rows: first.len(), formulation }
    }

    /// The same problem on fewer rows.
    pub fn filter(&self, keep: impl Fn(usize) -> bool) -> Self {
        let first = &self.rows[..self.first_class_rows];
        let first_class_rows = first.iter().filter(|&&row| keep(row)).count();
        let mut rows = self.rows.clone();
        rows.retain(|&row| keep(row));
        Self { rows, first_class_rows, ..*self }
    }

    /// Does `work` on this part, whose matrix is first stored if `stores` says so.
    pub fn with_matrix<T>(&self, stores: bool, work: impl FnOnce(&Part) -> Result<T>) -> Result<T> {
        if !stores {
            return work(self);
        }
        work(&Part { gram: &Minor::new(self.gram, &self.rows)?, rows: self.rows.clone(), ..*self })
    }

    /// The number of rows in each class of the pair.
    pub fn class_sizes(&self) -> [usize; 2] {
        [self.first_class_rows, self.rows.len() - self.first_class_rows]
    }

    /// Solves, starting from another machine's coefficients if one is given.
    pub fn solve(&self, guess: Option<Guess>) -> Result<Machine> {
        let job = self.job;
        if job.svm.observer.cancelled() {
            return Err(Error::Cancelled);
        }
        if self.pair.is_some() && self.class_sizes().contains(&0) {
            // A class without rows loses to every class that has some.
            let [first, second] = self.class_sizes().map(|size| size.min(1) as f64);
            return Ok(Machine { output: self.output, bias: first - second, ..Machine::default() });
        }
        let weights: Vec<f64> = self.rows.iter().map(|&row| job.weights.of_row[row]).collect();
        let solution = self.problem(&weights).and_then(|problem| {
            let problem = match guess {
                Some(guess) => problem.warm_start(&guess.coefficients(self, &weights)),
                None => problem,
            };
            let known =
                guess.filter(|_| job.is_on_path).and_then(|guess| guess.machine.product.clone());
            let problem = known.into_iter().fold(problem, Problem::knowing);
            svm_solver::solve(self.gram, &problem, &job.settings, &ForSolver(job.svm.observer))
        });
        Ok(self.machine(solution.map_err(|error| self.explain(error))?, &weights))
    }

    fn problem(&self, weights: &[f64]) -> Result<Problem, svm_solver::Error> {
        let (job, rows) = (self.job, &self.rows[..]);
        let bounds = |c: f64| Vec::from_iter(weights.iter().map(|weight| c * weight));
        let positive =
            || Vec::from_iter((0..rows.len()).map(|place| place < self.first_class_rows));
        let values = || match job.targets {
            Targets::Values(y) => {
                rows.iter().map(|&row| (y[row] - job.centre) / job.unit).collect()
            }
            _ => Vec::new(),
        };
        match self.formulation {
            Formulation::CSvc { c } => Problem::c_svc(rows, &positive(), &bounds(c)),
            Formulation::NuSvc { nu } => match Problem::nu_svc(rows, &positive(), weights, nu) {
                // Nu was checked for the whole fit. A fold may be a little less balanced.
                Err(svm_solver::Error::InfeasibleNu { largest, .. }) => {
                    Problem::nu_svc(rows, &positive(), weights, largest)
                }
                problem => problem,
            },
            Formulation::OneClass { nu } => Problem::one_class(rows, weights, nu),
            Formulation::EpsilonSvr { c, epsilon } => {
                Problem::epsilon_svr(rows, &values(), &bounds(c), epsilon / job.unit)
            }
            Formulation::NuSvr { c, nu } => Problem::nu_svr(rows, &values(), &bounds(c), nu),
        }
    }

    /// Keeps the rows that have a coefficient, and returns to the targets' own unit.
    fn machine(&self, solution: Solution, weights: &[f64]) -> Machine {
        let unit = self.job.unit;
        let bound = self.formulation.c().or(solution.margin.map(f64::recip)).unwrap_or(1.0);
        let count = solution.coefficients.iter().filter(|&&value| value != 0.0).count();
        let (rows, coefficients) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut machine = Machine { output: self.output, rows, coefficients, ..Machine::default() };
        let mut bounded = 0;
        for (place, &coefficient) in solution.coefficients.iter().enumerate() {
            if coefficient != 0.0 {
                machine.rows.push(self.rows[place]);
                machine.coefficients.push(coefficient * unit);
                machine.first_class_rows += usize::from(place < self.first_class_rows);
                bounded += usize::from(is_bounded(coefficient, bound * weights[place]));
            }
        }
        machine.product = self.job.is_on_path.then_some(solution.product);
        machine.bias = solution.bias * unit + self.job.centre;
        machine.outcome = Outcome {
            status: match solution.status {
                svm_solver::Status::Converged => Status::Converged,
                svm_solver::Status::IterationLimit => Status::IterationLimit,
                svm_solver::Status::TimeLimit => Status::TimeLimit,
                svm_solver::Status::Stalled => Status::Stalled,
            },
            iterations: solution.iterations,
            objective: solution.objective * unit * unit,
            duality_gap: solution.duality_gap * unit * unit,
            violation: solution.violation,
            support_vectors: count,
            bounded,
            margin: solution.margin,
            epsilon: solution.epsilon.map(|epsilon| epsilon * unit),
        };
        machine
    }

    fn explain(&self, error: svm_solver::Error) -> Error {
        let name = |class: usize| self.job.targets.classes()[class].clone();
        match error {
            svm_solver::Error::Cancelled => Error::Cancelled,
            svm_solver::Error::Gram(error) => error.into(),
            cause => {
                let pair = self.pair.map(|(first, second)| Box::new((name(first), name(second))));
                Error::Solver { pair, cause }
            }
        }
    }
}

pub(super) fn is_bounded(coefficient: f64, bound: f64) -> bool {
    coefficient.abs() >= bound * (1.0 - 1e-12)
}
