//! Scoring one point at a time, on the calling thread, without allocating.

use svm_kernels::Point;

use super::{Expansion, Scorer, overflow};
use crate::Error;
use crate::simd::Real;
use crate::tile::{Batch, Engine, Masked, Workspace};

/// The memory that scoring one point needs. Once a method has served one point with it, that
/// method serves the next of that size without allocating.
pub struct Scratch {
    single: Room<f32>,
    double: Room<f64>,
}

struct Room<T: Real> {
    batch: Batch<T>,
    workspace: Workspace<T>,
    masked: Masked,
}

impl<T: Real> Room<T> {
    fn new(engine: &Engine<'_>) -> Self {
        let mut batch = engine.empty_batch(1);
        batch.reserve_rare(engine.rows.points.columns().min(1 << 12));
        Self { batch, workspace: Workspace::default(), masked: Masked::default() }
    }
}

impl Scorer {
    /// Memory for [`score_into`](Self::score_into) and [`signs_into`](Self::signs_into).
    pub fn scratch(&self) -> Scratch {
        Scratch { single: Room::new(&self.engine), double: Room::new(&self.engine) }
    }

    /// Writes the outputs of one point, with the bits that [`scores`](Self::scores) gives.
    pub fn score_into(
        &self,
        point: Point<'_>,
        scratch: &mut Scratch,
        out: &mut [f64],
    ) -> Result<(), Error> {
        self.write(self.double(), point, &mut scratch.double, out)?;
        if out.iter().all(|score| score.is_finite()) { Ok(()) } else { Err(overflow(0)) }
    }

    /// Writes the [`signs`](Self::signs) of one point.
    pub fn signs_into(
        &self,
        point: Point<'_>,
        scratch: &mut Scratch,
        suffices: &dyn Fn(&[f64]) -> bool,
        out: &mut [f64],
    ) -> Result<(), Error> {
        if let Some(single) = self.single() {
            self.write(single, point, &mut scratch.single, out)?;
            if !out.iter().any(|sign| sign.is_nan()) || suffices(out) {
                return Ok(());
            }
        }
        self.score_into(point, scratch, out)
    }

    fn write<T: Real>(
        &self,
        expansion: &Expansion<T>,
        point: Point<'_>,
        room: &mut Room<T>,
        out: &mut [f64],
    ) -> Result<(), Error> {
        Error::check_count("outputs", self.biases.len(), out.len())?;
        self.kernel.check_point(point)?;
        self.engine.refill(&mut room.batch, point, &mut room.masked);
        out.copy_from_slice(&self.biases);
        expansion.add(&self.engine, &room.batch, &|_| point, &mut room.workspace, out);
        Ok(())
    }
}
