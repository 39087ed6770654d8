use std::ops::{Bound, RangeBounds, RangeInclusive};

use crate::{Error, Point, Points};

/// A set of columns, by number from 0 or by name, for [`Kernel::restricted`](crate::Kernel::restricted).
///
/// Columns outside the set count as 0. Those inside keep their numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Columns {
    /// Rising, with gaps between them, so that equal sets compare equal.
    ranges: Vec<RangeInclusive<u32>>,
    names: Vec<String>,
}

impl Columns {
    /// The columns with these numbers.
    pub fn numbers(numbers: impl IntoIterator<Item = u32>) -> Columns {
        Columns::new(numbers.into_iter().map(|number| number..=number).collect(), Vec::new())
    }

    /// The columns in a range, such as `2..5` or `10..`.
    pub fn range(range: impl RangeBounds<u32>) -> Columns {
        let first = match range.start_bound() {
            Bound::Included(&first) => Some(first),
            Bound::Excluded(before) => before.checked_add(1),
            Bound::Unbounded => Some(0),
        };
        let last = match range.end_bound() {
            Bound::Included(&last) => Some(last),
            Bound::Excluded(after) => after.checked_sub(1),
            Bound::Unbounded => Some(u32::MAX),
        };
        Columns::new(Vec::from_iter(first.zip(last).map(|(a, b)| a..=b)), Vec::new())
    }

    /// The columns with these names, which
    /// [`Kernel::with_named_columns`](crate::Kernel::with_named_columns) turns into numbers.
    pub fn named(names: impl IntoIterator<Item: Into<String>>) -> Columns {
        Columns::new(Vec::new(), names.into_iter().map(Into::into).collect())
    }

    /// The columns in either set.
    pub fn union(mut self, other: Columns) -> Columns {
        self.ranges.extend(other.ranges);
        self.names.extend(other.names);
        Columns::new(self.ranges, self.names)
    }

    /// The columns whose numbers are in both sets.
    pub fn intersection(&self, other: &Columns) -> Columns {
        let overlaps = self.ranges.iter().flat_map(|own| {
            let first = other.ranges.partition_point(|range| range.end() < own.start());
            other.ranges[first..]
                .iter()
                .take_while(|range| range.start() <= own.end())
                .map(|range| *own.start().max(range.start())..=*own.end().min(range.end()))
        });
        Columns::new(overlaps.collect(), Vec::new())
    }

    /// Whether a column's number is in the set.
    #[inline]
    pub fn contains(&self, column: u32) -> bool {
        let next = self.ranges.partition_point(|range| *range.end() < column);
        self.ranges.get(next).is_some_and(|range| *range.start() <= column)
    }

    /// The numbered columns, as rising ranges that do not touch.
    pub fn ranges(&self) -> &[RangeInclusive<u32>] {
        &self.ranges
    }

    /// A copy of the points, in their layout and width, that is 0 outside the set.
    pub fn mask(&self, points: &Points) -> Points<'static> {
        points.keep_columns(|column| self.contains(column))
    }

    pub(crate) fn new(mut ranges: Vec<RangeInclusive<u32>>, names: Vec<String>) -> Columns {
        ranges.retain(|range| !range.is_empty());
        ranges.sort_unstable_by_key(|range| *range.start());
        ranges.dedup_by(|next, kept| {
            let touches = *next.start() <= kept.end().saturating_add(1);
            if touches {
                *kept = *kept.start()..=*kept.end().max(next.end());
            }
            touches
        });
        Columns { ranges, names }
    }

    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// How many of the first `width` columns are in the set.
    pub(crate) fn count_below(&self, width: usize) -> usize {
        let end =
            |range: &RangeInclusive<u32>| (*range.end() as usize).saturating_add(1).min(width);
        self.ranges.iter().map(|range| end(range).saturating_sub(*range.start() as usize)).sum()
    }

    /// Refuses a range that lies wholly past the data, which is likely a slip.
    pub(crate) fn check_within(&self, width: usize) -> Result<(), Error> {
        match self.ranges.last().map(|range| *range.start()) {
            Some(column) if column as usize >= width => Err(Error::Shape(format!(
                "the kernel uses column {column}, but the data have {width}, numbered from 0"
            ))),
            _ => Ok(()),
        }
    }

    pub(crate) fn masked_values(&self, point: Point) -> Vec<f64> {
        point.entries().map(|(at, value)| if self.contains(at) { value } else { 0.0 }).collect()
    }
}
