//! Mercer's condition on data: a kernel's matrix K has vᵀKv ≥ 0 for every v.
//!
//! One v with vᵀKv < 0 proves that a function is no kernel. Finding none proves nothing about other
//! data.

use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};
use rand::SeedableRng;
use rand_xorshift::XorShiftRng;

use crate::{Error, Kernel, Points};

/// The eigenvalue check of a kernel on data.
///
/// ```
/// use svm_kernels::{Kernel, MercerCheck, Points};
///
/// let points = Points::from_rows([[1.0], [2.0]])?;
/// let report = MercerCheck::default().run(&Kernel::sigmoid(1.0, 0.0)?, &points)?;
/// assert!(report.witness.is_some_and(|witness| witness.value < 0.0));
/// # Ok::<(), svm_kernels::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MercerCheck {
    /// Larger data are sampled down to this many rows: 500 by default, and at most 5,000.
    /// Time grows with its cube.
    pub max_rows: usize,
    /// Chooses the sample.
    pub seed: u64,
}

/// What a [`MercerCheck`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct MercerReport {
    /// The rows that were checked, rising.
    pub rows: Vec<usize>,
    /// The eigenvalues of their matrix, rising.
    pub spectrum: Vec<f64>,
    /// How far below 0 rounding alone could take an eigenvalue.
    pub tolerance: f64,
    /// The proof that the function is no kernel, if there is one.
    pub witness: Option<Witness>,
}

/// Rows of the data, as few as were easily found, and a unit vector v with vᵀKv < 0 on them.
#[derive(Clone, Debug, PartialEq)]
pub struct Witness {
    /// The rows, rising.
    pub rows: Vec<usize>,
    /// v, one entry for each of those rows.
    pub vector: Vec<f64>,
    /// vᵀKv
    pub value: f64,
}

impl Default for MercerCheck {
    fn default() -> Self {
        MercerCheck { max_rows: 500, seed: 0 }
    }
}

impl MercerReport {
    /// The first of the spectrum.
    pub fn smallest_eigenvalue(&self) -> f64 {
        self.spectrum[0]
    }

    fn new(matrix: DMatrix<f64>, rows: Vec<usize>) -> Result<MercerReport, Error> {
        let n = rows.len();
        if let Some(at) = matrix.iter().position(|value| !value.is_finite()) {
            return Err(Error::Overflow(rows[at / n], rows[at % n]));
        }

        // Working in units of the largest entry keeps the factorisation from overflowing.
        let unit = matrix.amax().max(f64::MIN_POSITIVE);
        let matrix = matrix / unit;
        let (i, j) = (&matrix - matrix.transpose()).iamax_full();
        if (matrix[(i, j)] - matrix[(j, i)]).abs() > f64::EPSILON.sqrt() {
            return Err(Error::NotSymmetric(rows[i.min(j)], rows[i.max(j)]));
        }
        let matrix = matrix.symmetric_part();
        let eigen = decompose(matrix.clone())?;
        let tolerance = 64.0 * n as f64 * f64::EPSILON * eigen.eigenvalues.amax().max(1.0);

        let witness = find_witness(&matrix, &eigen, tolerance)?.map(|witness| Witness {
            rows: witness.rows.iter().map(|&place| rows[place]).collect(),
            value: witness.value * unit,
            ..witness
        });
        let mut spectrum: Vec<f64> = eigen.eigenvalues.iter().map(|value| value * unit).collect();
        spectrum.sort_by(f64::total_cmp);
        Ok(MercerReport { rows, spectrum, tolerance: tolerance * unit, witness })
    }
}

impl MercerCheck {
    /// Checks a kernel on the points. Missing widths are taken from all of them.
    pub fn run(&self, kernel: &Kernel, points: &Points) -> Result<MercerReport, Error> {
        self.run_resolved(&kernel.resolve(points, None)?, points)
    }

    /// Checks any `len` × `len` matrix, given its entries. Only those of the sample are asked for.
    pub fn run_entries(
        &self,
        len: usize,
        entry: impl Fn(usize, usize) -> f64,
    ) -> Result<MercerReport, Error> {
        let rows = self.sample(len)?;
        let matrix = DMatrix::from_fn(rows.len(), rows.len(), |i, j| entry(rows[i], rows[j]));
        MercerReport::new(matrix, rows)
    }

    pub(crate) fn run_resolved(
        &self,
        kernel: &Kernel,
        points: &Points,
    ) -> Result<MercerReport, Error> {
        let rows = self.sample(points.len())?;
        kernel.check_resolved()?;
        kernel.check_points(points)?;
        MercerReport::new(kernel.matrix(&points.select(&rows)), rows)
    }

    fn sample(&self, available: usize) -> Result<Vec<usize>, Error> {
        let count = self.max_rows.min(available);
        if !(1..=5000).contains(&count) {
            return Err(Error::Shape(format!("the check takes 1 to 5000 rows, not {count}")));
        }
        let mut random = XorShiftRng::seed_from_u64(self.seed);
        let mut rows = rand::seq::index::sample(&mut random, available, count).into_vec();
        rows.sort_unstable();
        Ok(rows)
    }
}

fn decompose(matrix: DMatrix<f64>) -> Result<SymmetricEigen<f64, Dyn>, Error> {
    let iterations = 100 * matrix.nrows();
    matrix.try_symmetric_eigen(f64::EPSILON, iterations).ok_or(Error::Eigenvalues)
}

fn lowest_vector(eigen: &SymmetricEigen<f64, Dyn>) -> DVector<f64> {
    eigen.eigenvectors.column(eigen.eigenvalues.imin()).into_owned()
}

/// Tries ever more of the rows that weigh most in the lowest eigenvector, since a person can verify
/// a witness of two or three rows.
fn find_witness(
    matrix: &DMatrix<f64>,
    eigen: &SymmetricEigen<f64, Dyn>,
    tolerance: f64,
) -> Result<Option<Witness>, Error> {
    if eigen.eigenvalues.min() >= -tolerance {
        return Ok(None);
    }
    let (n, lowest) = (matrix.nrows(), lowest_vector(eigen));
    let mut heaviest: Vec<usize> = (0..n).collect();
    heaviest.sort_by(|&i, &j| lowest[j].abs().total_cmp(&lowest[i].abs()));
    let counts = std::iter::successors(Some(1), |&count: &usize| {
        (count < n).then(|| n.min(count + count.div_ceil(2)))
    });
    for count in counts {
        let mut rows = heaviest[..count].to_vec();
        rows.sort_unstable();
        let block = matrix.select_rows(&rows).select_columns(&rows);
        let vector = lowest_vector(&decompose(block.clone())?);
        let value = vector.dot(&(block * &vector));
        if value < -tolerance {
            return Ok(Some(Witness { rows, vector: vector.data.into(), value }));
        }
    }
    Ok(None)
}
