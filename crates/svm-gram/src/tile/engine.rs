//! A plan bound to the points that are its rows.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use svm_kernels::{Kernel, Map, Metric, Point, Points};

use super::accuracy::{Bounds, steepness};
use super::layout::{Form, Layout};
use super::metric::Operands;
use super::plan::{Channel, Plan, Step};
use super::steps::Tile;
use super::{BATCH, Batch, Extent, Masked, PANEL, Sample, Strip};
use crate::simd::{Buffer, Real};
use crate::{Accuracy, Error, parallel};

/// Expanding a squared distance loses this factor of precision at most.
const MOST_CANCELLATION: f64 = 300.0;
/// A strip's slots should fit this much of the L2 cache.
const STRIP_BYTES: usize = 128 << 10;

pub(crate) struct Engine<'a> {
    plan: Plan,
    pub(super) layouts: Vec<Layout>,
    pub rows: Sample<'a>,
    pub extent: Extent,
    pub level: Level,
    /// The rows in f32, run after run, if they are to be converted many times.
    converted: Vec<Batch<f32>>,
}

/// Room for the tiles of one thread.
#[derive(Default)]
pub(crate) struct Workspace<T: Real>(Buffer<T>);

impl<'a> Engine<'a> {
    pub fn new(kernel: &Kernel, points: Arc<Points<'a>>, level: Level) -> Result<Self, Error> {
        kernel.check_resolved()?;
        kernel.check_points(&points)?;
        let plan = Plan::new(kernel);
        let layouts =
            plan.channels.iter().map(|channel| Layout::survey(channel, &points)).collect();
        let mut engine = Self {
            rows: Sample::new(&plan, points),
            plan,
            layouts,
            extent: Extent::default(),
            level,
            converted: Vec::new(),
        };
        engine.extent = engine.measure();
        for ((layout, channel), size) in
            engine.layouts.iter_mut().zip(&engine.plan.channels).zip(&engine.extent.sizes)
        {
            // A square root magnifies whatever a distance near 0 has lost.
            let bears_it = |&map: &Map| {
                !matches!(map, Map::ExpRoot { .. })
                    && steepness(map) * size <= MOST_CANCELLATION
                    && *size < 1e300
            };
            if layout.form == Form::Expanded && !channel.maps.iter().all(bears_it) {
                layout.form = Form::Differences;
            }
        }
        Ok(engine)
    }

    /// Sums dense distances from differences, whose error does not grow with the kernel's steepness.
    pub fn avoid_cancellation(&mut self) {
        for layout in &mut self.layouts {
            if layout.form == Form::Expanded && !layout.skips_zeros() && !layout.has_many_rare() {
                layout.form = Form::Differences;
            }
        }
    }

    /// Keeps no converted point, since fresh memory is slower than converting.
    fn measure(&self) -> Extent {
        let zero = Extent::zero(self.layouts.len(), self.plan.scales.len());
        let extents = self.map_runs(|rows| {
            let mut batch = self.empty_batch::<f64>(1);
            for row in rows {
                batch.clear_points();
                batch.push(
                    self.level,
                    &self.layouts,
                    self.rows.points.row(row),
                    self.rows.scales_of(row),
                );
            }
            batch.extent
        });
        extents.into_iter().fold(zero, Extent::union)
    }

    /// Converts the rows to f32 once, for a caller who will use each many times.
    pub fn remember_rows(&mut self) {
        if self.rows.points.len() > 4 * BATCH {
            self.converted = self.map_runs(|rows| self.batch(&self.rows, rows));
        }
    }

    fn map_runs<R: Send>(&self, map: impl Fn(Range<usize>) -> R + Sync) -> Vec<R> {
        let (count, len) = (self.rows.points.len(), self.run_len());
        parallel::collect(count.div_ceil(len), self.conversion_work(count), |index| {
            map(index * len..count.min((index + 1) * len))
        })
    }

    /// Enough runs for all threads, and so few that their addresses stay in the L1 cache.
    fn run_len(&self) -> usize {
        (self.rows.points.len() / 32).max(16).next_power_of_two()
    }

    /// Prepares other points to be columns.
    pub fn sample<'b>(&self, points: Points<'b>) -> Sample<'b> {
        Sample::new(&self.plan, points.into())
    }

    pub fn empty_batch<T: Real>(&self, capacity: usize) -> Batch<T> {
        Batch::new(&self.layouts, self.plan.scales.len(), capacity)
    }

    pub fn batch<T: Real>(
        &self,
        sample: &Sample<'_>,
        indices: impl ExactSizeIterator<Item = usize> + Clone,
    ) -> Batch<T> {
        let mut batch = self.empty_batch(indices.len());
        let is_own = std::ptr::eq(sample, &self.rows);
        match (&self.converted as &dyn Any)
            .downcast_ref::<Vec<Batch<T>>>()
            .filter(|all| is_own && !all.is_empty())
        {
            Some(all) => {
                let shift = self.run_len().ilog2();
                batch.gather(
                    &self.layouts,
                    indices.map(|at| (&all[at >> shift], at % (1 << shift))),
                );
            }
            None => indices.for_each(|index| {
                batch.push(
                    self.level,
                    &self.layouts,
                    sample.points.row(index),
                    sample.scales_of(index),
                )
            }),
        }
        batch
    }

    /// Some of the engine's own points, as columns.
    pub fn columns<T: Real>(&self, indices: &[usize]) -> Batch<T> {
        self.batch(&self.rows, indices.iter().copied())
    }

    /// Makes `point` the only column of `batch`.
    pub fn refill<T: Real>(&self, batch: &mut Batch<T>, point: Point<'_>, masked: &mut Masked) {
        batch.clear_points();
        batch.extent.clear();
        batch.push(
            self.level,
            &self.layouts,
            point,
            self.plan.scales.iter().map(|scale| scale.on(point, masked)),
        );
    }

    /// The bounds for the engine's rows against columns of this extent.
    pub fn accuracy<T: Real>(&self, columns: &Extent) -> Accuracy {
        Bounds::new::<T>(&self.layouts, &self.extent, columns).of(&self.plan.root)
    }

    /// Whether an entry's error shrinks with the entry, as it does under an exponential.
    pub fn has_relative_errors(&self) -> bool {
        matches!(self.plan.root, Step::Base { map: Map::Exp { .. }, .. })
            && self.layouts[0].form == Form::Expanded
    }

    pub fn is_linear(&self) -> bool {
        self.plan.root.is_linear()
            && self.plan.channels.iter().all(|channel| channel.metric == Metric::Dot)
    }

    /// Whether the entries, and so their errors, grow with the points, as a polynomial's do.
    pub fn grows_with_points(&self) -> bool {
        self.plan.scales.is_empty() && self.layouts.iter().all(|layout| layout.form == Form::Dot)
    }

    /// Whether an entry is at most the kernel of two numbers as far apart as its points are.
    pub fn falls_with_distance(&self) -> bool {
        let is_distance = |channel: &Channel| {
            matches!(channel.metric, Metric::SquaredDistance | Metric::L1)
                && channel.mask.0.is_none()
        };
        self.plan.scales.is_empty() && self.plan.channels.iter().all(is_distance)
    }

    /// The cost of an entry, in multiply-adds.
    pub fn cost(&self) -> usize {
        self.layouts.iter().map(Layout::cost).sum::<usize>() + self.plan.root.cost()
    }

    /// The cost of converting this many points, which is scalar work.
    pub fn conversion_work(&self, points: usize) -> usize {
        points * 64 * self.cost()
    }

    pub fn strip_len<T: Real>(&self) -> usize {
        let slots: usize = self.layouts.iter().map(Layout::slots).sum();
        // Each rare entry of a column is looked up once a strip, so those want long strips.
        let lines = match self.layouts.iter().any(Layout::has_many_rare) {
            true => 16 * PANEL,
            false => (STRIP_BYTES / (64 * PANEL * slots.max(1))).clamp(1, 4) * PANEL,
        };
        lines * T::LANES
    }

    /// The entries of a strip with some columns of a batch, `strip.stride` for each.
    /// `original` gives the batch's points as they came.
    pub fn tile<'p, 'w, T: Real>(
        &self,
        strip: &Strip<T>,
        batch: &Batch<T>,
        columns: Range<usize>,
        original: &dyn Fn(usize) -> Point<'p>,
        workspace: &'w mut Workspace<T>,
    ) -> &'w [T] {
        let (len, channels) = (columns.len() * strip.stride, self.layouts.len());
        let room = workspace.0.room((channels + 1 + self.plan.root.spare_tiles()) * len);
        let (metrics, rest) = room.split_at_mut(channels * len);
        let (out, spare) = rest.split_at_mut(len);
        for (channel, metrics) in metrics.chunks_mut(len).enumerate() {
            let (rows, points) = (&strip.channels[channel], &batch.channels[channel]);
            Operands { layout: &self.layouts[channel], rows, points, columns: columns.clone() }
                .write(self.level, metrics, out);
        }
        let tile = Tile { engine: self, strip, batch, original, columns, metrics };
        tile.evaluate(&self.plan.root, out, spare);
        out
    }
}
