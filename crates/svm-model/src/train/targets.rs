//! What a fit is to learn: labels, values or nothing.

use std::collections::BTreeMap;

use crate::{Error, Label, MAX_CLASSES, Result, Task, error::require, label};

/// The classes, and the class of each row.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    classes: Vec<Label>,
    indices: Vec<u32>,
}

impl Labels {
    /// One label for each row. The classes are sorted.
    pub fn new(labels: impl IntoIterator<Item = impl Into<Label>>) -> Result<Self> {
        let mut seen = BTreeMap::new();
        let mut indices = Vec::new();
        for (row, label) in labels.into_iter().map(Into::into).enumerate() {
            if label.number().is_some_and(|number| !number.is_finite()) {
                return Err(Error::Row { row, cause: format!("the label is {label}") });
            }
            let next = seen.len() as u32;
            indices.push(*seen.entry(label).or_insert(next));
            check_count(seen.len())?;
        }
        let mut rank = vec![0; seen.len()];
        seen.values().zip(0..).for_each(|(&arrival, sorted)| rank[arrival as usize] = sorted);
        indices.iter_mut().for_each(|index| *index = rank[*index as usize]);
        Ok(Self { classes: seen.into_keys().collect(), indices })
    }

    /// The classes in an order of your own, and each row's position among them. A class may have
    /// no row; it is then never predicted.
    pub fn from_indices(classes: Vec<Label>, indices: Vec<u32>) -> Result<Self> {
        let count = classes.len();
        check_count(count)?;
        label::fault(&classes).map_or(Ok(()), |fault| Err(Error::Data(fault)))?;
        if let Some(row) = indices.iter().position(|&index| index as usize >= count) {
            let cause = format!("class index {} is not below {count}", indices[row]);
            return Err(Error::Row { row, cause });
        }
        Ok(Self { classes, indices })
    }

    /// Puts the classes in LIBSVM's order: as they first appear, but +1 before -1 if those are all.
    pub fn in_libsvm_order(mut self) -> Self {
        let mut first_row = vec![usize::MAX; self.classes.len()];
        self.indices.iter().enumerate().rev().for_each(|(row, &c)| first_row[c as usize] = row);
        let mut order = Vec::from_iter(0..self.classes.len());
        order.sort_by_key(|&class| first_row[class]);
        if order.iter().map(|&class| &self.classes[class]).eq(&[Label::from(-1), 1.into()]) {
            order.reverse();
        }
        let mut rank = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&class, place)| rank[class] = place);
        self.indices.iter_mut().for_each(|index| *index = rank[*index as usize]);
        self.classes = order.into_iter().map(|class| self.classes[class].clone()).collect();
        self
    }

    /// The classes.
    pub fn classes(&self) -> &[Label] {
        &self.classes
    }

    /// Each row's position in [`classes`](Self::classes).
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}

fn check_count(classes: usize) -> Result<()> {
    require!(
        classes <= MAX_CLASSES,
        "there are more than {MAX_CLASSES} classes; a continuous target needs a regression"
    );
    Ok(())
}

/// What each row should give.
#[derive(Clone, Debug, PartialEq)]
pub enum Targets {
    /// A class, to classify.
    Labels(Labels),
    /// A value, to regress.
    Values(Vec<f64>),
    /// Nothing, to find outliers.
    None,
}

impl Targets {
    pub(super) fn labels(&self) -> Option<&Labels> {
        match self {
            Self::Labels(labels) => Some(labels),
            _ => None,
        }
    }

    pub(super) fn classes(&self) -> &[Label] {
        self.labels().map_or(&[], Labels::classes)
    }

    pub(super) fn check(&self, task: Task, rows: usize) -> Result<()> {
        let given = match (self, task) {
            (Self::Labels(labels), Task::Classify) => labels.indices.len(),
            (Self::Values(values), Task::Regress) => {
                if let Some(row) = values.iter().position(|value| !value.is_finite()) {
                    let cause = format!("the target is {}", values[row]);
                    return Err(Error::Row { row, cause });
                }
                values.len()
            }
            (Self::None, Task::Outliers) => rows,
            (_, Task::Classify) => return Err(Error::Data("a classifier needs labels".into())),
            (_, Task::Regress) => return Err(Error::Data("a regression needs values".into())),
            (_, Task::Outliers) => return Err(Error::Data("one-class takes no targets".into())),
        };
        require!(given == rows, "there are {rows} rows but {given} targets");
        Ok(())
    }
}

/// [`Targets`], [`Labels`], `()` for a one-class fit, or a slice, array or vector of numbers or
/// texts, which are labels or values as the task needs.
pub trait IntoTargets {
    /// The targets of a fit with this task.
    fn into_targets(self, task: Task) -> Result<Targets>;
}

impl IntoTargets for Targets {
    fn into_targets(self, _: Task) -> Result<Targets> {
        Ok(self)
    }
}

impl IntoTargets for &Targets {
    fn into_targets(self, _: Task) -> Result<Targets> {
        Ok(self.clone())
    }
}

impl IntoTargets for Labels {
    fn into_targets(self, _: Task) -> Result<Targets> {
        Ok(Targets::Labels(self))
    }
}

impl IntoTargets for () {
    fn into_targets(self, _: Task) -> Result<Targets> {
        Ok(Targets::None)
    }
}

impl<T: Clone + Into<Label>> IntoTargets for &[T] {
    fn into_targets(self, task: Task) -> Result<Targets> {
        let labels = self.iter().cloned().map(Into::<Label>::into);
        let number = |(row, label): (usize, Label)| {
            let cause = || format!("the target \"{label}\" is not a number");
            label.number().ok_or_else(|| Error::Row { row, cause: cause() })
        };
        Ok(match task {
            Task::Classify => Targets::Labels(Labels::new(labels)?),
            Task::Regress => {
                Targets::Values(labels.enumerate().map(number).collect::<Result<_>>()?)
            }
            Task::Outliers => Targets::None,
        })
    }
}

impl<T: Clone + Into<Label>> IntoTargets for &Vec<T> {
    fn into_targets(self, task: Task) -> Result<Targets> {
        self.as_slice().into_targets(task)
    }
}

impl<T: Clone + Into<Label>, const N: usize> IntoTargets for &[T; N] {
    fn into_targets(self, task: Task) -> Result<Targets> {
        self.as_slice().into_targets(task)
    }
}
