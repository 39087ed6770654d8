//! Splitting rows for cross-validation.

use std::collections::{BTreeMap, BTreeSet};

use rand::{SeedableRng, seq::SliceRandom};
use rand_xorshift::XorShiftRng;

use super::{Targets, weights::check_rows};
use crate::{Result, error::require};

/// A list of splits of some rows, each into training rows and held-out rows.
///
/// Asking for more folds than there are rows, or groups, leaves one out at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folds {
    rows: usize,
    splits: Splits,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Splits {
    /// Each row is held out by one fold and trains all others.
    Partition {
        fold_of: Vec<usize>,
        count: usize,
    },
    Listed(Vec<(Vec<usize>, Vec<usize>)>),
}

impl Folds {
    /// Random folds of equal size.
    pub fn shuffled(rows: usize, folds: usize, seed: u64) -> Result<Self> {
        Self::stratified(&vec![0; rows], folds, seed)
    }

    /// Random folds of equal size, each with its share of every class.
    pub fn stratified(classes: &[u32], folds: usize, seed: u64) -> Result<Self> {
        let count = fold_count(folds, classes.len(), "rows")?;
        let fold_of = deal(classes, count, seed);
        Ok(Self { rows: classes.len(), splits: Splits::Partition { fold_of, count } })
    }

    /// Stratified folds for labels, and otherwise shuffled ones.
    pub fn for_targets(rows: usize, targets: &Targets, folds: usize, seed: u64) -> Result<Self> {
        match targets.labels() {
            Some(labels) => Self::stratified(labels.indices(), folds, seed),
            None => Self::shuffled(rows, folds, seed),
        }
    }

    /// Folds of nearly equal size that never split a group, such as one patient's rows.
    pub fn grouped(groups: &[impl Ord], folds: usize, seed: u64) -> Result<Self> {
        let mut members = members(groups);
        let count = fold_count(folds, members.len(), "groups")?;
        members.shuffle(&mut XorShiftRng::seed_from_u64(seed));
        members.sort_by_key(|rows| std::cmp::Reverse(rows.len()));
        let mut by_size: BTreeSet<_> = (0..count).map(|fold| (0, fold)).collect();
        let mut fold_of = vec![0; groups.len()];
        for rows in members {
            let (size, fold) = by_size.pop_first().expect("there are at least two folds");
            by_size.insert((size + rows.len(), fold));
            rows.into_iter().for_each(|row| fold_of[row] = fold);
        }
        Ok(Self { rows: groups.len(), splits: Splits::Partition { fold_of, count } })
    }

    /// One fold for each distinct name, in sorted order, holding out the rows of that name.
    pub fn assigned(names: &[impl Ord]) -> Result<Self> {
        let members = members(names);
        let count = fold_count(usize::MAX, members.len(), "folds")?;
        let mut fold_of = vec![0; names.len()];
        for (fold, rows) in members.into_iter().enumerate() {
            rows.into_iter().for_each(|row| fold_of[row] = fold);
        }
        Ok(Self { rows: names.len(), splits: Splits::Partition { fold_of, count } })
    }

    /// Any (training rows, held-out rows) among `rows` rows, as for a time series.
    pub fn listed(rows: usize, splits: Vec<(Vec<usize>, Vec<usize>)>) -> Result<Self> {
        require!(!splits.is_empty(), "there are no folds");
        for (fold, (training, held_out)) in splits.iter().enumerate() {
            require!(!training.is_empty(), "fold {fold} has no training rows");
            require!(!held_out.is_empty(), "fold {fold} holds out no rows");
            check_rows(training, rows)?;
            check_rows(held_out, rows)?;
        }
        Ok(Self { rows, splits: Splits::Listed(splits) })
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        match &self.splits {
            Splits::Partition { count, .. } => *count,
            Splits::Listed(splits) => splits.len(),
        }
    }

    /// The number of rows that are split.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The training rows and the held-out rows of one fold.
    ///
    /// # Panics
    /// If `fold` is not below [`count`](Self::count).
    pub fn split(&self, fold: usize) -> (Vec<usize>, Vec<usize>) {
        assert!(fold < self.count(), "there is no fold {fold}");
        match &self.splits {
            Splits::Partition { fold_of, .. } => {
                (0..self.rows).partition(|&row| fold_of[row] != fold)
            }
            Splits::Listed(splits) => splits[fold].clone(),
        }
    }
}

/// The fold of each row: the rows are shuffled, and dealt out class by class.
pub(super) fn deal(classes: &[u32], folds: usize, seed: u64) -> Vec<usize> {
    let mut order = Vec::from_iter(0..classes.len());
    order.shuffle(&mut XorShiftRng::seed_from_u64(seed));
    order.sort_by_key(|&row| classes[row]);
    let mut fold_of = vec![0; classes.len()];
    order.into_iter().enumerate().for_each(|(turn, row)| fold_of[row] = turn % folds);
    fold_of
}

fn fold_count(folds: usize, available: usize, things: &str) -> Result<usize> {
    require!(folds >= 2, "cross-validation needs at least 2 folds, not {folds}");
    require!(available >= 2, "cross-validation needs at least 2 {things}, not {available}");
    Ok(folds.min(available))
}

/// The rows of each distinct name, by rising name.
fn members(names: &[impl Ord]) -> Vec<Vec<usize>> {
    let mut members = BTreeMap::<_, Vec<usize>>::new();
    names.iter().enumerate().for_each(|(row, name)| members.entry(name).or_default().push(row));
    members.into_values().collect()
}
