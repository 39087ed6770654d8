//! A view for a narrow kernel, which skips the tiles that [`Cells`] prove negligible.

use crate::cells::Cells;
use crate::direct_view::DirectView;
use crate::simd::Real;
use crate::tile::Engine;
use crate::{Block, Cancel, Error, Usage, View};

pub(crate) struct NearView<'a, T> {
    cells: &'a Cells,
    /// On the rows in the order of their cells, so that a strip's rows are near each other.
    sorted: DirectView<'a, T>,
    /// The position of each sorted row in this view, and the reverse.
    positions: Vec<usize>,
    places: Vec<usize>,
    /// Per strip, the cells within its reach.
    near: Vec<Vec<bool>>,
}

impl<'a, T: Real> NearView<'a, T> {
    pub fn new(engine: &'a Engine<'a>, cells: &'a Cells, rows: &[usize], usage: Usage) -> Self {
        let (positions, mut places) = (cells.order(rows), vec![0; rows.len()]);
        positions.iter().enumerate().for_each(|(place, &position)| places[position] = place);
        let rows = pick(rows, &positions);
        let near = cells.near::<T>(rows.chunks(engine.strip_len::<T>()));
        Self { cells, sorted: DirectView::new(engine, &rows, usage), positions, places, near }
    }
}

impl<T: Real> View for NearView<'_, T> {
    fn block(&mut self, members: &[usize]) -> Result<Block<'_>, Error> {
        self.sorted.block(&pick(&self.places, members))
    }

    fn accumulate(
        &mut self,
        columns: &[usize],
        coefficients: &[f64],
        sums: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let order = self.cells.order(columns);
        let (columns, coefficients) = (pick(columns, &order), pick(coefficients, &order));
        let is_needed = |strip: usize, columns: &[usize]| {
            columns.iter().any(|&column| self.near[strip][self.cells.of_row(column)])
        };
        let mut sorted_sums = pick(sums, &self.positions);
        let sample = &self.sorted.engine.rows;
        self.sorted.add(sample, (&columns, &coefficients), &is_needed, &mut sorted_sums, cancel)?;
        sums.copy_from_slice(&pick(&sorted_sums, &self.places));
        Ok(())
    }
}

fn pick<V: Copy>(values: &[V], places: &[usize]) -> Vec<V> {
    places.iter().map(|&place| values[place]).collect()
}
