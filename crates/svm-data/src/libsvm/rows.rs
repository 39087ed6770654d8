use svm_kernels::Points;

use crate::Error;

/// Parsed rows, in compressed sparse form.
#[derive(Default)]
pub(super) struct Rows {
    /// Where each row's entries end.
    pub ends: Vec<usize>,
    pub indices: Vec<u32>,
    pub values: Vec<f64>,
    /// One more than the largest index written, even if its value was 0 and is not stored.
    pub columns: usize,
    pub labels: Vec<Option<f64>>,
    pub lines: Vec<u64>,
}

/// Points, labels and line numbers.
type Parts = (Points<'static>, Vec<Option<f64>>, Vec<u64>);

impl Rows {
    pub fn append(&mut self, later: Self) {
        let start = self.values.len();
        self.ends.extend(later.ends.iter().map(|end| start + end));
        self.indices.extend(later.indices);
        self.values.extend(later.values);
        self.columns = self.columns.max(later.columns);
        self.labels.extend(later.labels);
        self.lines.extend(later.lines);
    }

    pub fn finish(self) -> Result<Parts, Error> {
        let mut offsets = self.ends;
        offsets.insert(0, 0);
        let points = Points::sparse(offsets, self.indices, self.values, self.columns);
        Ok((points.map_err(Error::new)?, self.labels, self.lines))
    }
}
