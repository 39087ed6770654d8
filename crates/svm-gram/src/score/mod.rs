//! Evaluating support-vector expansions, f(z) = Σ βᵢ k(xᵢ, z) + b, many at once.

mod expansion;
mod one;

use std::sync::{Arc, OnceLock};

use svm_kernels::{Kernel, Points};

use self::expansion::Expansion;
pub use self::one::Scratch;
use crate::simd::Real;
use crate::tile::{BATCH, Engine, Sample, WIDTH, Workspace};
use crate::{Error, Level, linear, parallel};

/// A run of vectors and their coefficients in one output's expansion.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// The output that this term adds to.
    pub output: usize,
    /// The first vector of the run.
    pub start: usize,
    /// One coefficient per vector of the run.
    pub coefficients: Vec<f64>,
}

/// Scores points against support vectors. Each kernel value is computed once, for all outputs.
pub struct Scorer {
    kernel: Kernel,
    engine: Engine<'static>,
    terms: Vec<Term>,
    biases: Vec<f64>,
    single: OnceLock<Option<Expansion<f32>>>,
    double: OnceLock<Expansion<f64>>,
}

impl Scorer {
    /// A scorer with one output per bias.
    pub fn new(
        kernel: &Kernel,
        vectors: impl Into<Arc<Points<'static>>>,
        terms: Vec<Term>,
        biases: Vec<f64>,
    ) -> Result<Self, Error> {
        Self::with_level(kernel, vectors.into(), terms, biases, Level::new())
    }

    /// The same, on a chosen set of vector instructions.
    pub fn with_level(
        kernel: &Kernel,
        vectors: Arc<Points<'static>>,
        mut terms: Vec<Term>,
        biases: Vec<f64>,
        level: Level,
    ) -> Result<Self, Error> {
        for term in &terms {
            let end = term.start.saturating_add(term.coefficients.len());
            Error::check_count("vectors", end.max(vectors.len()), vectors.len())?;
            Error::check_count(
                "biases",
                term.output.saturating_add(1).max(biases.len()),
                biases.len(),
            )?;
        }
        let mut engine = Engine::new(kernel, vectors.clone(), level)?;
        if engine.is_linear() && biases.len() < vectors.len() {
            engine = Engine::new(kernel, normals(&vectors, &terms, biases.len())?.into(), level)?;
            terms = (0..biases.len())
                .map(|output| Term { output, start: output, coefficients: vec![1.0] })
                .collect();
        }
        Ok(Self {
            kernel: kernel.clone(),
            engine,
            terms,
            biases,
            single: OnceLock::new(),
            double: OnceLock::new(),
        })
    }

    /// The outputs of each point in turn, to f64 accuracy.
    pub fn scores(&self, points: &Points<'_>) -> Result<Vec<f64>, Error> {
        self.kernel.check_points(points)?;
        let sample = self.engine.sample(points.view());
        check_finite(
            self.evaluate(self.double(), &sample, &(0..points.len()).collect::<Vec<_>>())?,
            self.biases.len(),
        )
    }

    /// Values that are above 0 exactly where the [`scores`](Self::scores) are, in about half the time.
    ///
    /// `suffices` sees a point's outputs, with NaN for each whose sign is in doubt. If it says
    /// yes, they are returned as they are; otherwise the point is scored again, in f64.
    pub fn signs(
        &self,
        points: &Points<'_>,
        suffices: &dyn Fn(&[f64]) -> bool,
    ) -> Result<Vec<f64>, Error> {
        let Some(single) = self.single() else { return self.scores(points) };
        self.kernel.check_points(points)?;
        let (sample, outputs) = (self.engine.sample(points.view()), self.biases.len());
        let mut signs = self.evaluate(single, &sample, &(0..points.len()).collect::<Vec<_>>())?;

        let is_doubtful =
            |signs: &[f64]| signs.iter().any(|sign| sign.is_nan()) && !suffices(signs);
        let doubtful: Vec<usize> = (0..points.len())
            .filter(|row| is_doubtful(&signs[row * outputs..][..outputs]))
            .collect();
        if doubtful.is_empty() {
            return Ok(signs);
        }
        let scores = self.evaluate(self.double(), &sample, &doubtful)?;
        for (&row, scores) in doubtful.iter().zip(scores.chunks(outputs.max(1))) {
            if !scores.iter().all(|score| score.is_finite()) {
                return Err(overflow(row));
            }
            signs[row * outputs..][..outputs].copy_from_slice(scores);
        }
        Ok(signs)
    }

    /// The expansion in f32, unless that precision would leave most signs in doubt.
    fn single(&self) -> Option<&Expansion<f32>> {
        let expand = || {
            let rough = self.engine.accuracy::<f32>(&self.engine.extent);
            rough.is_useful().then(|| Expansion::new(&self.engine, &self.terms, self.biases.len()))
        };
        self.single.get_or_init(expand).as_ref()
    }

    fn double(&self) -> &Expansion<f64> {
        self.double.get_or_init(|| Expansion::new(&self.engine, &self.terms, self.biases.len()))
    }

    fn evaluate<T: Real>(
        &self,
        expansion: &Expansion<T>,
        sample: &Sample<'_>,
        rows: &[usize],
    ) -> Result<Vec<f64>, Error> {
        let (engine, outputs) = (&self.engine, self.biases.len());
        let mut scores = vec![0.0; rows.len() * outputs];
        if scores.is_empty() {
            return Ok(scores);
        }
        expansion.strips.pack_all(engine);
        let work = rows.len() * (engine.rows.points.len() * engine.cost() + outputs * 256)
            + engine.conversion_work(rows.len());
        let share = parallel::share(rows.len(), work, WIDTH, BATCH);
        parallel::for_chunks(&mut scores, share * outputs, work, |index, scores| {
            let rows = &rows[index * share..][..scores.len() / outputs];
            let batch = engine.batch(sample, rows.iter().copied());
            scores.chunks_mut(outputs).for_each(|scores| scores.copy_from_slice(&self.biases));
            expansion.add(
                engine,
                &batch,
                &|at| sample.points.row(rows[at]),
                &mut Workspace::default(),
                scores,
            );
            Ok(())
        })?;
        Ok(scores)
    }
}

/// The weight vector of each output of a linear kernel.
fn normals(vectors: &Points<'_>, terms: &[Term], outputs: usize) -> Result<Points<'static>, Error> {
    let mut by_output = vec![Vec::new(); outputs];
    terms.iter().for_each(|term| by_output[term.output].push(term));
    let lists = by_output.iter().map(|terms| {
        terms.iter().flat_map(|term| (term.start..).zip(term.coefficients.iter().copied()))
    });
    linear::collapse(vectors, lists)
}

fn check_finite(scores: Vec<f64>, outputs: usize) -> Result<Vec<f64>, Error> {
    match scores.iter().position(|score| !score.is_finite()) {
        Some(at) => Err(overflow(at / outputs)),
        None => Ok(scores),
    }
}

fn overflow(row: usize) -> Error {
    Error::NotFinite { place: format!("in the score of row {row}") }
}
