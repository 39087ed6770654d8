//! Whether a kernel is ready to be evaluated, on given points, and to be saved.

use crate::arguments::Arguments;
use crate::custom::insert_once;
use crate::factor::Form;
use crate::point::all;
use crate::{Error, Factor, Functions, Kernel, Node, Point, Points};

impl Kernel {
    /// Checks that the kernel is within the [`limits`](crate::limits), and that no width or name of
    /// a column is left to look up.
    pub fn check_resolved(&self) -> Result<(), Error> {
        self.size().check()?;
        self.check_no_names()?;
        if self.needs_gamma() {
            return Err(Error::Unresolved(
                "the kernel has no width yet: give sigma or gamma, or resolve it on data".into(),
            ));
        }
        Ok(())
    }

    /// Checks that no negative feature reaches a part that refuses them. It is free without one.
    pub fn check_points(&self, points: &Points) -> Result<(), Error> {
        if !self.refuses_negatives() {
            return Ok(());
        }
        points.iter().enumerate().try_for_each(|(row, point)| self.check_signs(point, row))
    }

    /// [`Kernel::check_points`] for one point, and that its values are finite and its indices rise.
    /// It does not allocate unless it fails.
    pub fn check_point(&self, point: Point) -> Result<(), Error> {
        point.validate(0)?;
        self.check_signs(point, 0)
    }

    /// The users' functions in the kernel: what [`Kernel::parse_with`] needs to read its formula.
    /// It is an error if two share a name, so call this before saving a formula.
    pub fn functions(&self) -> Result<Functions, Error> {
        let mut found = Functions::new();
        for node in self.nodes() {
            match node {
                Node::Custom(k) => insert_once(&mut found.kernels, k.name(), k)?,
                Node::Conformal(_, Factor(Form::Custom(g))) => {
                    insert_once(&mut found.factors, g.name(), g)?;
                }
                _ => {}
            }
        }
        Ok(found)
    }

    pub(crate) fn check_no_names(&self) -> Result<(), Error> {
        let name = self.nodes().find_map(|node| match node {
            Node::Columns(_, columns) => columns.names().first(),
            _ => None,
        });
        name.map_or(Ok(()), |name| {
            Err(Error::Unresolved(format!(
                "the kernel uses the column {name:?}, but the data's columns have no names"
            )))
        })
    }

    fn check_signs(&self, point: Point, row: usize) -> Result<(), Error> {
        if !self.refuses_negatives() || all(point.values(), |value| value >= 0.0) {
            return Ok(());
        }
        for (column, value) in point.entries().filter(|&(_, value)| value < 0.0) {
            if let Some(kernel) = self.part_refusing(column) {
                return Err(Error::Negative { kernel, row, column, value });
            }
        }
        Ok(())
    }

    /// The name of a base kernel that sees this column and refuses negative features.
    fn part_refusing(&self, column: u32) -> Option<&'static str> {
        match self.node() {
            Node::Base(base) => base.metric().refuses_negatives().then(|| base.name()),
            Node::Constant(_) | Node::Custom(_) => None,
            Node::Sum(terms) => terms.iter().find_map(|(_, k)| k.part_refusing(column)),
            Node::Product(factors) => factors.iter().find_map(|k| k.part_refusing(column)),
            Node::Columns(_, columns) if !columns.contains(column) => None,
            Node::Conformal(k, _) | Node::Normalize(k) | Node::Columns(k, _) => {
                k.part_refusing(column)
            }
        }
    }
}
