//! The plane of two features, through a fixed value of each of the others.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use svm_model::{Model, Point, Points};

use super::feature::{Entries, Feature, unscale};
use super::verdict::verdict;
use crate::picture::{Axis, Verdict};
use crate::progress;
use crate::text::some_of;

/// The most scores, or entries of rows, that are held at a time.
const CHUNK_VALUES: usize = 1 << 22;

pub struct Plane<'a> {
    model: &'a Model,
    vectors: &'a Points<'static>,
    /// `None` where the model has too few features. Rows then spread out along that axis.
    axes: [Option<Feature<'a>>; 2],
    held: Vec<Feature<'a>>,
}

impl<'a> Plane<'a> {
    /// An axis that is not `wanted` by name takes the first number that varies, if there is one.
    pub fn new(model: &'a Model, wanted: [Option<&str>; 2]) -> Result<Self> {
        let vectors = model.support_vectors();
        let vectors =
            vectors.context("a precomputed kernel has no features to draw regions over")?;
        let unscaled: Vec<_> = vectors.iter().map(|vector| unscale(model, vector)).collect();
        let features = Feature::all(model, &unscaled);
        let find = |name: Option<&str>| name.map(|name| Feature::find(&features, model, name));
        let given = [find(wanted[0]).transpose()?, find(wanted[1]).transpose()?];
        ensure!(given[0].is_none() || given[0] != given[1], "-x and -y name the same feature");

        let is_varying_number = |&at: &usize| {
            let mut values = unscaled.iter().map(|vector| features[at].read(vector));
            let first = values.next();
            features[at].categories.is_none() && values.any(|value| Some(value) != first)
        };
        let free = (0..features.len()).filter(|&at| !given.contains(&Some(at)));
        let others = free.clone().filter(|at| !is_varying_number(at));
        let mut defaults = free.filter(is_varying_number).chain(others);
        let chosen = given.map(|at| at.or_else(|| defaults.next()));

        let axes = chosen.map(|at| Some(features[at?].clone()));
        let held = features.into_iter().enumerate().filter(|(at, _)| !chosen.contains(&Some(*at)));
        Ok(Self { model, vectors, axes, held: held.map(|(_, feature)| feature).collect() })
    }

    /// Axes that reach all of `places`.
    pub fn axes(&self, places: impl Iterator<Item = [f64; 2]> + Clone) -> [Axis; 2] {
        [0, 1].map(|axis| match &self.axes[axis] {
            Some(feature) => feature.axis(places.clone().map(|place| place[axis])),
            None => Axis::bands("", &[]),
        })
    }

    pub fn describe_held(&self) -> Option<String> {
        let values = some_of(self.held.iter().map(Feature::describe_held));
        let warning = "Rows have other values, so one may lie outside its predicted region.";
        (!self.held.is_empty()).then(|| format!("Regions are drawn at {values}. {warning}"))
    }

    /// Where each row lies; nowhere, if an axis has no band for its category.
    pub fn places(&self, rows: &Points) -> svm_model::Result<Vec<Option<[f64; 2]>>> {
        let scaled = self.model.scaling().map(|scaling| scaling.apply(rows)).transpose()?;
        let place =
            |(row, scaled): (Point, Point)| self.place(&Vec::from_iter(row.entries()), scaled);
        Ok(rows.iter().zip(scaled.as_ref().unwrap_or(rows).iter()).map(place).collect())
    }

    pub fn support_vectors(&self) -> Vec<[f64; 2]> {
        let place = |vector| self.place(&unscale(self.model, vector), vector);
        self.vectors.iter().filter_map(place).collect()
    }

    fn place(&self, row: &[(u32, f64)], scaled: Point) -> Option<[f64; 2]> {
        let along = |axis: usize| match &self.axes[axis] {
            Some(feature) if feature.categories.is_none() => feature.read(row),
            Some(feature) => Some(feature.read(row)? + scatter(scaled, axis)),
            None => Some(scatter(scaled, axis)),
        };
        Some([along(0)?, along(1)?])
    }

    /// What the model says at each of `places`.
    pub fn verdicts(&self, places: &[[f64; 2]], quiet: bool) -> Result<Vec<Verdict>> {
        let held = self.held.iter().map(|feature| feature.write(feature.held));
        let held: Entries = held.filter(|entry| entry.1 != 0.0).collect();
        let floors = self.axes.each_ref().map(|axis| axis.as_ref().map_or(0.0, |f| self.floor(f)));
        let row = |place: &[f64; 2]| {
            let write = |at: usize| Some(self.axes[at].as_ref()?.write(place[at].max(floors[at])));
            let mut row: Entries = held.iter().copied().chain((0..2).filter_map(write)).collect();
            row.sort_by_key(|entry| entry.0);
            row
        };
        let (model, outputs) = (self.model, self.model.outputs());
        let bar = progress::bar("drawing", places.len() as u64, quiet);
        let mut verdicts = Vec::new();
        for chunk in places.chunks(1 + CHUNK_VALUES / (outputs + held.len() + 2)) {
            let scores = model.scores(Points::from_sparse_rows(chunk.iter().map(row))?)?;
            let of_row = |at| verdict(model.classes().len(), &scores[at * outputs..][..outputs]);
            verdicts.par_extend((0..chunk.len()).into_par_iter().map(of_row));
            bar.iter().for_each(|bar| bar.inc(chunk.len() as u64));
        }
        Ok(verdicts)
    }

    /// An axis reaches a little beyond the rows, and so may pass 0 where the kernel cannot.
    fn floor(&self, feature: &Feature) -> f64 {
        let probe = Points::from_sparse_rows([[(feature.column, -1.0)]]).ok();
        let refused = probe.zip(self.model.kernel()).is_some_and(|(probe, kernel)| {
            matches!(kernel.check_points(&probe), Err(svm_kernels::Error::Negative { .. }))
        });
        if refused { 0.0 } else { f64::MIN }
    }
}

/// A place within a band, which is the same for a row and for the support vector that it became.
fn scatter(scaled: Point, axis: usize) -> f64 {
    let mut hasher = DefaultHasher::new();
    for (column, value) in scaled.entries().filter(|entry| entry.1 != 0.0) {
        (axis, column, value.to_bits()).hash(&mut hasher);
    }
    0.15 + 0.7 * hasher.finish() as f64 / u64::MAX as f64
}
