//! The coefficients β and the product Kβ, kept in step; and shrinking, which lets rows fall behind.

use svm_gram::{Block, Cancel, Costs, Gram, Precision, Usage, View};

use crate::Error;
use crate::active::{Active, Extremes};
use crate::product::Exact;
use crate::program::Program;

pub(crate) struct Gradient<'a> {
    pub gram: &'a dyn Gram,
    pub program: &'a Program,
    pub beta: Vec<f64>,
    pub active: Active,
    /// How many variables are strictly between their bounds.
    pub free: usize,
    pub precision: Precision,
    pub exact: Exact,
    /// On the active rows, made when first needed.
    view: Option<Box<dyn View + 'a>>,
    shelves: Vec<Shelf>,
}

/// Rows set aside together, with the coefficients that their sums reflect.
struct Shelf {
    rows: Vec<usize>,
    sums: Vec<f64>,
    coefficients: Vec<f64>,
}

impl<'a> Gradient<'a> {
    /// All sums are 0 at first, whatever `beta` is.
    pub fn new(
        gram: &'a dyn Gram,
        program: &'a Program,
        beta: Vec<f64>,
        precision: Precision,
    ) -> Self {
        let count = program.rows.len();
        let active = Active::new(program, &beta, (0..count).collect(), vec![0.0; count]);
        let free = program
            .variables
            .iter()
            .zip(&beta)
            .filter(|(variable, beta)| variable.is_free_at(**beta))
            .count();
        Self {
            gram,
            program,
            beta,
            active,
            free,
            precision,
            exact: Exact::default(),
            view: None,
            shelves: Vec::new(),
        }
    }

    /// The coefficient of a row: the sum of its variables.
    pub fn coefficient(&self, row: usize) -> f64 {
        self.beta[self.program.variables_of(row)].iter().sum()
    }

    pub fn coefficients(&self) -> Vec<f64> {
        (0..self.program.rows.len()).map(|row| self.coefficient(row)).collect()
    }

    /// The share of the matrix's error that a row's column can have.
    pub fn error_share(&self, row: usize) -> f64 {
        self.gram.error_share(self.program.rows[row])
    }

    pub fn set_precision(&mut self, precision: Precision) {
        (self.precision, self.view) = (precision, None);
    }

    /// The square block of the active rows at these places.
    pub fn block(&mut self, places: &[usize]) -> Result<Block<'_>, Error> {
        Ok(self.view_and_sums().0.block(places)?)
    }

    pub fn costs(&self) -> Costs {
        self.gram.costs(self.active.rows.len())
    }

    /// Brings the active sums up to date with these (row, change of its coefficient).
    pub fn add(
        &mut self,
        changes: impl Iterator<Item = (usize, f64)>,
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let (columns, changes) = self.columns(changes);
        if !columns.is_empty() {
            let (view, sums) = self.view_and_sums();
            view.accumulate(&columns, &changes, sums, cancel)?;
        }
        Ok(())
    }

    pub fn is_whole(&self) -> bool {
        self.shelves.is_empty()
    }

    /// Sets aside the rows that cannot be half of a violating pair, if they are many.
    pub fn shrink(&mut self, extremes: &[Extremes]) {
        let count = self.active.rows.len();
        let stays = |place: &usize| self.active.may_violate(*place, extremes, 0.0);
        // An odd step keeps alternating classes from fooling the estimate.
        let probes = (0..count).step_by((count / 256) | 1);
        let leaving = probes.clone().filter(|place| !stays(place)).count();
        if (leaving as f64) < self.costs().shrinking * probes.len() as f64 {
            return;
        }
        let (kept, shelved): (Vec<usize>, Vec<usize>) = (0..count).partition(stays);
        let rows_and_sums = |places: Vec<usize>| {
            places.into_iter().map(|at| (self.active.rows[at], self.active.sums[at])).unzip()
        };
        let ((rows, sums), (kept_rows, kept_sums)) = (rows_and_sums(shelved), rows_and_sums(kept));
        self.shelves.push(Shelf { rows, sums, coefficients: self.coefficients() });
        (self.active, self.view) =
            (Active::new(self.program, &self.beta, kept_rows, kept_sums), None);
    }

    /// Makes all rows active again, so that a row's place is its number.
    pub fn restore(&mut self, cancel: Cancel<'_>) -> Result<(), Error> {
        if self.is_whole() {
            return Ok(());
        }
        self.view = None;
        let now = self.coefficients();
        let mut sums = vec![0.0; now.len()];
        self.active.rows.iter().zip(&self.active.sums).for_each(|(&row, &sum)| sums[row] = sum);
        for mut shelf in std::mem::take(&mut self.shelves) {
            let changes =
                now.iter().zip(&shelf.coefficients).map(|(now, then)| now - then).enumerate();
            self.add_once(&shelf.rows, changes, self.precision, &mut shelf.sums, cancel)?;
            shelf.rows.iter().zip(&shelf.sums).for_each(|(&row, &sum)| sums[row] = sum);
        }
        self.active = Active::new(self.program, &self.beta, (0..sums.len()).collect(), sums);
        Ok(())
    }

    /// Adds to the `sums` of any `rows`, through a view that is not kept.
    pub fn add_once(
        &self,
        rows: &[usize],
        changes: impl Iterator<Item = (usize, f64)>,
        precision: Precision,
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let (columns, changes) = self.columns(changes);
        if !columns.is_empty() {
            let rows: Vec<usize> = rows.iter().map(|&row| self.program.rows[row]).collect();
            self.gram
                .view(&rows, precision, Usage::Once)
                .accumulate(&columns, &changes, sums, cancel)?;
        }
        Ok(())
    }

    fn columns(&self, changes: impl Iterator<Item = (usize, f64)>) -> (Vec<usize>, Vec<f64>) {
        let room = changes.size_hint().0;
        let mut columns = (Vec::with_capacity(room), Vec::with_capacity(room));
        let moved = changes.filter(|change| change.1 != 0.0);
        columns.extend(moved.map(|(row, change)| (self.program.rows[row], change)));
        columns
    }

    fn view_and_sums(&mut self) -> (&mut (dyn View + 'a), &mut [f64]) {
        let view = self.view.get_or_insert_with(|| {
            let rows: Vec<usize> =
                self.active.rows.iter().map(|&row| self.program.rows[row]).collect();
            self.gram.view(&rows, self.precision, Usage::Repeated)
        });
        (view.as_mut(), &mut self.active.sums)
    }
}
