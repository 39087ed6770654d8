/// Rows of (index, value) entries, of any lengths, in one allocation.
#[derive(Clone, Default)]
pub(super) struct Ragged<T> {
    pub entries: Vec<(u32, T)>,
    ends: Vec<usize>,
}

impl<T: Copy> Ragged<T> {
    pub fn with_rows(capacity: usize) -> Self {
        Self { entries: Vec::new(), ends: Vec::with_capacity(capacity) }
    }

    /// Appends one row of each source.
    pub fn gather<'r>(&mut self, sources: impl Iterator<Item = (&'r Self, usize)>)
    where
        T: 'r,
    {
        let rows = sources
            .map(|(from, index)| if from.entries.is_empty() { &[] } else { from.row(index) });
        let rows: Vec<&[(u32, T)]> = rows.collect();
        self.entries.reserve(rows.iter().map(|row| row.len()).sum());
        for row in rows {
            if !row.is_empty() {
                self.entries.extend_from_slice(row);
            }
            self.end_row();
        }
    }

    /// Makes a row of the entries pushed since the last one.
    pub fn end_row(&mut self) {
        self.ends.push(self.entries.len());
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> &[(u32, T)] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start..self.ends[index]]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[(u32, T)]> {
        (0..self.ends.len()).map(|index| self.row(index))
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.ends.clear();
    }
}
