//! Filling in what a formula leaves to the data: widths, and the numbers of named columns.

use std::collections::{BTreeSet, HashMap};

use crate::scale::Entries;
use crate::{Columns, Error, Kernel, Metric, Node, Points};

impl Kernel {
    /// The kernel made ready for this training data, or the reason why it cannot be.
    ///
    /// Each missing width follows scikit-learn's `scale` on the columns that its part sees:
    /// γ = 1 / (columns × variance of all entries), or 1 where they do not vary. For `laplacian_l1`
    /// the mean absolute deviation stands in for the variance. A row's weight counts as that many
    /// copies of it.
    ///
    /// The data are not read unless a width is missing. Names of columns must have been looked up
    /// by [`Kernel::with_named_columns`].
    pub fn resolve(&self, points: &Points, weights: Option<&[f64]>) -> Result<Kernel, Error> {
        self.resolve_within(points, weights, &Columns::range(..))
    }

    /// [`Kernel::resolve`] for data of which only some columns are features. Sparse data numbered
    /// from 1 have an empty column 0, for one, which should not count towards a width.
    pub fn resolve_within(
        &self,
        points: &Points,
        weights: Option<&[f64]>,
        features: &Columns,
    ) -> Result<Kernel, Error> {
        self.size().check()?;
        self.check_no_names()?;
        if let Some(weights) = weights.filter(|weights| weights.len() != points.len()) {
            let (weights, rows) = (weights.len(), points.len());
            return Err(Error::Shape(format!("there are {weights} weights for {rows} rows")));
        }
        for node in self.nodes() {
            if let Node::Columns(_, columns) = node {
                columns.check_within(points.columns())?;
            }
        }
        let mut known = HashMap::new();
        self.fill_widths(features, &mut |visible, metric| {
            let is_l1 = metric == Metric::L1;
            let find = || {
                let entries = Entries::new(points, weights, visible);
                if is_l1 { entries.l1_gamma() } else { entries.gamma() }
            };
            known.entry((visible.clone(), is_l1)).or_insert_with(find).clone()
        })
    }

    /// The kernel with its names of columns turned into numbers, `names[i]` being that of column i.
    ///
    /// A name selects every column that bears it, so that the indicator columns of one category can
    /// share a name.
    pub fn with_named_columns(&self, names: &[impl AsRef<str>]) -> Result<Kernel, Error> {
        self.size().check()?;
        if self.size().names == 0 {
            return Ok(self.clone());
        }
        let mut numbers = HashMap::<&str, Vec<u32>>::new();
        for (name, number) in names.iter().zip(0..) {
            numbers.entry(name.as_ref()).or_default().push(number);
        }
        self.edit(&mut |node| {
            let Node::Columns(_, columns) = node else { return Ok(()) };
            let mut ranges = columns.ranges().to_vec();
            for name in BTreeSet::from_iter(columns.names()) {
                let found = numbers.get(name.as_str()).ok_or_else(|| no_column(name, names))?;
                ranges.extend(found.iter().map(|&number| number..=number));
            }
            *columns = Columns::new(ranges, Vec::new());
            Ok(())
        })
    }

    fn fill_widths(
        &self,
        visible: &Columns,
        gamma: &mut dyn FnMut(&Columns, Metric) -> Result<f64, Error>,
    ) -> Result<Kernel, Error> {
        if !self.needs_gamma() {
            return Ok(self.clone());
        }
        let mut node = self.node().clone();
        let mut narrowed = None;
        match &mut node {
            Node::Base(base) => base.fill_gamma(gamma(visible, base.metric())?)?,
            Node::Columns(_, columns) => narrowed = Some(columns.intersection(visible)),
            _ => {}
        }
        node.rebuild(|child| child.fill_widths(narrowed.as_ref().unwrap_or(visible), gamma))
    }
}

fn no_column(name: &str, names: &[impl AsRef<str>]) -> Error {
    const SHOWN: usize = 20;
    let mut names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    names.dedup();
    let more = if names.len() > SHOWN { " and more" } else { "" };
    names.truncate(SHOWN);
    Error::Name(format!("the kernel uses the column {name:?}, but the data have {names:?}{more}"))
}
