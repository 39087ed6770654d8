//! LIBSVM and SVMlight text: `label [qid:n] index:value ... [# comment]`.

mod parse;
mod recognise;
mod rows;

use memchr::memchr_iter;
use svm_model::Label;

use crate::text::{Block, Text};
use crate::{Batch, Dataset, Error, Format, Labels, Options, Summary};
pub use parse::MAX_INDEX;
pub(crate) use recognise::{is_in_cells, recognise};
use rows::Rows;

pub(crate) fn read(mut text: Text, first: Block, options: &Options) -> Result<Dataset, Error> {
    let Options { label, weight, group, ignore, categorical, unlabelled, syntax: _ } = options;
    if group.is_some() {
        return Err(Error::new("this is LIBSVM text, which has no column of groups or folds"));
    }
    if label.is_some() || weight.is_some() || !ignore.is_empty() || !categorical.is_empty() {
        return Err(Error::new(
            "this is LIBSVM text, which has no columns for --label, --weight, --ignore or \
             --categorical to name",
        ));
    }
    let (mut rows, mut parsed) = (Rows::default(), Vec::new());
    let (mut block, mut next) = (first, Block::default());
    while !block.bytes.is_empty() {
        // While one block is parsed, a thread stores the one before and reads the one after.
        let (read, pieces) = rayon::join(
            || {
                parsed.drain(..).for_each(|piece| rows.append(piece));
                text.read(&mut next)
            },
            || parse::in_parallel(&block.bytes, block.first_line),
        );
        parsed = pieces?;
        read?;
        std::mem::swap(&mut block, &mut next);
    }
    parsed.into_iter().for_each(|piece| rows.append(piece));
    if rows.lines.is_empty() {
        return Err(Error::no_rows());
    }

    let mut summary = Summary::new(Format::Libsvm);
    let (mut points, labels, mut lines) = rows.finish()?;
    if !unlabelled && labels.contains(&None) {
        let kept: Vec<usize> = (0..labels.len()).filter(|&row| labels[row].is_some()).collect();
        if kept.is_empty() {
            return Err(Error::at(lines[0], "no row starts with a label"));
        }
        summary.unlabelled_rows = labels.len() - kept.len();
        points = points.select(&kept);
        lines = kept.iter().map(|&row| lines[row]).collect();
    }
    let labels = (!unlabelled).then(|| Labels::Numbers(labels.into_iter().flatten().collect()));
    Ok(Dataset { points, labels, weights: None, groups: None, lines, schema: None, summary })
}

pub(crate) struct Stream {
    text: Text,
    block: Block,
    /// Where the block's unread lines start; its `first_line` follows.
    start: usize,
}

impl Stream {
    pub fn new(text: Text, first: Block) -> Self {
        Self { text, block: first, start: 0 }
    }

    pub fn next(&mut self, max_rows: usize) -> Result<Option<Batch>, Error> {
        let mut rows = Rows::default();
        while rows.lines.is_empty() {
            if self.start == self.block.bytes.len() {
                self.text.read(&mut self.block)?;
                self.start = 0;
            }
            let unread = &self.block.bytes[self.start..];
            let Some((end, lines)) = memchr_iter(b'\n', unread).zip(1..=max_rows as u64).last()
            else {
                return Ok(None);
            };
            let pieces = parse::in_parallel(&unread[..=end], self.block.first_line)?;
            pieces.into_iter().for_each(|piece| rows.append(piece));
            self.start += end + 1;
            self.block.first_line += lines;
        }
        let (points, labels, lines) = rows.finish()?;
        let labels = labels.into_iter().map(|label| label.map(Label::from)).collect();
        Ok(Some(Batch { points, labels, lines }))
    }
}
