use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use super::Real;

const HUGE_PAGE: usize = 2 << 20;

/// Numbers that start on a cache line, so that no vector load straddles two.
pub struct Buffer<T> {
    memory: Memory<T>,
    len: usize,
}

enum Memory<T> {
    Heap { values: Vec<T>, start: usize },
    Pages(MmapMut),
}

impl<T: Real> Buffer<T> {
    /// `len` zeros.
    pub fn zeros(len: usize) -> Self {
        let memory = huge_pages(len * size_of::<T>()).map(Memory::Pages).unwrap_or_else(|| {
            let values = vec![T::default(); if len == 0 { 0 } else { len + T::LANES }];
            let start = values.as_ptr().align_offset(64).min(values.len() - len);
            Memory::Heap { values, start }
        });
        Self { memory, len }
    }

    /// Room for `len` numbers, holding whatever was there before.
    pub fn room(&mut self, len: usize) -> &mut [T] {
        if len > self.len {
            *self = Self::zeros(len);
        }
        &mut self[..len]
    }
}

/// The memory that a buffer of this many bytes takes.
pub(crate) fn footprint(bytes: usize) -> usize {
    bytes.max(in_huge_pages(bytes))
}

/// Rounds up a little, since a huge page is the quicker one even when some of it stays empty.
fn in_huge_pages(bytes: usize) -> usize {
    (bytes + (bytes / 4).min(HUGE_PAGE * 3 / 4)) / HUGE_PAGE * HUGE_PAGE
}

/// Touching fresh memory 4 KB at a time takes about as long as computing the entries that fill it.
fn huge_pages(bytes: usize) -> Option<MmapMut> {
    let huge_bytes = in_huge_pages(bytes);
    if huge_bytes == 0 {
        return None;
    }
    let pages = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE)).ok()?;
    // Where the advice is refused, small pages serve.
    #[cfg(target_os = "linux")]
    let _ = pages.advise_range(memmap2::Advice::HugePage, 0, huge_bytes);
    Some(pages)
}

impl<T: Real> Default for Buffer<T> {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl<T: Real> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match &self.memory {
            Memory::Heap { values, start } => &values[*start..][..self.len],
            Memory::Pages(pages) => &bytemuck::cast_slice(pages)[..self.len],
        }
    }
}

impl<T: Real> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.memory {
            Memory::Heap { values, start } => &mut values[*start..][..self.len],
            Memory::Pages(pages) => &mut bytemuck::cast_slice_mut(pages)[..self.len],
        }
    }
}
