//! A view for a narrow kernel, which skips the tiles that [`Cells`] prove negligible.

use std::borrow::Cow;
use std::sync::OnceLock;

use crate::cells::Cells;
use crate::direct_view::DirectView;
use crate::simd::Real;
use crate::tile::Engine;
use crate::{Block, Cancel, Error, Usage, View};

pub(crate) struct NearView<'a, T> {
    cells: &'a Cells,
    /// On the rows in the order of their cells, so that a strip's rows are near each other.
    sorted: DirectView<'a, T>,
    /// The place there of each row of this view, unless they came sorted.
    places: Option<Vec<usize>>,
    /// Per strip, the cells within its reach.
    near: Vec<OnceLock<Vec<bool>>>,
}

impl<'a, T: Real> NearView<'a, T> {
    pub fn new(engine: &'a Engine<'a>, cells: &'a Cells, rows: &[usize], usage: Usage) -> Self {
        let order = cells.order(rows);
        let sorted = DirectView::new(engine, &pick(rows, &order), usage);
        let places = order.map(|order| scatter(0..rows.len(), &order));
        Self { cells, near: vec![OnceLock::new(); sorted.strips.count()], sorted, places }
    }

    /// Adds to `sums`, which are those of the sorted rows.
    fn add(
        &self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let Self { cells, sorted, near, .. } = self;
        let is_needed = |strip: usize, columns: &[usize]| {
            let near = near[strip].get_or_init(|| cells.near::<T>(sorted.strips.rows_of(strip)));
            columns.iter().any(|&column| near[cells.of_row(column)])
        };
        let order = cells.order(columns);
        let (columns, coefficients) = (pick(columns, &order), pick(coefficients, &order));
        sorted.add(&sorted.engine.rows, (&columns, &coefficients), &is_needed, sums, cancel)
    }
}

impl<T: Real> View for NearView<'_, T> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        let place = |&member: &usize| self.places.as_ref().map_or(member, |places| places[member]);
        self.sorted.block(&Vec::from_iter(members.iter().map(place)))
    }

    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let Some(places) = &self.places else {
            return self.add(columns, coefficients, sums, cancel);
        };
        let mut sorted_sums = scatter(sums.iter().copied(), places);
        self.add(columns, coefficients, &mut sorted_sums, cancel)?;
        sums.copy_from_slice(&pick(&sorted_sums, &self.places));
        Ok(())
    }
}

fn pick<'v, V: Copy>(values: &'v [V], order: &Option<Vec<usize>>) -> Cow<'v, [V]> {
    order.as_ref().map_or(values.into(), |order| order.iter().map(|&place| values[place]).collect())
}

/// Puts each value at its place.
fn scatter<V: Copy + Default>(values: impl Iterator<Item = V>, places: &[usize]) -> Vec<V> {
    let mut placed = vec![V::default(); places.len()];
    values.zip(places).for_each(|(value, &place)| placed[place] = value);
    placed
}
