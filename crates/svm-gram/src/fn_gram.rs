use crate::cache::{self, Cache, CachedView, Prepared, Source};
use crate::gram::proceed;
use crate::{Cancel, Costs, Error, Gram, Options, Precision, Usage, View, parallel};

type Failure = Box<dyn std::error::Error + Send + Sync>;
type BlockFunction<'a> =
    dyn Fn(&[usize], &[usize], &mut [f64]) -> Result<(), Failure> + Send + Sync + 'a;

/// The entries asked of a block function at once: enough to hide the cost of a call.
const BLOCK_ENTRIES: usize = 1 << 18;
/// The diagonal is read from square blocks of this size.
const DIAGONAL_BLOCK: usize = 32;

/// The matrix of a function over any objects, such as strings or graphs, which it knows by index.
///
/// The function must be symmetric. It is called as entries are needed, and they are cached.
///
/// ```
/// use svm_gram::{FnGram, Gram, Options};
///
/// let words = ["kernel", "colonel", "margin"];
/// let shared = |a: &str, b: &str| ('a'..='z').filter(|&c| a.contains(c) && b.contains(c)).count();
/// let gram = FnGram::new(3, |i, j| shared(words[i], words[j]) as f64, &Options::default())?;
/// assert_eq!(gram.diagonal(), [5.0, 5.0, 6.0]);
/// # Ok::<(), svm_gram::Error>(())
/// ```
pub struct FnGram<'a> {
    function: Function<'a>,
    cache: Cache,
    prepared: Prepared<Vec<usize>>,
    diagonal: Vec<f64>,
}

enum Function<'a> {
    Entry(Box<dyn Fn(usize, usize) -> f64 + Send + Sync + 'a>),
    Block(Box<BlockFunction<'a>>),
}

impl<'a> FnGram<'a> {
    /// The matrix whose entry (i, j) is `entry(i, j)`. Many threads call that at once.
    pub fn new(
        len: usize,
        entry: impl Fn(usize, usize) -> f64 + Send + Sync + 'a,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::of(len, Function::Entry(Box::new(entry)), 1, options)
    }

    /// The matrix of a function that writes the entries of some rows and columns, row after row.
    pub fn from_blocks(
        len: usize,
        block: impl Fn(&[usize], &[usize], &mut [f64]) -> Result<(), Failure> + Send + Sync + 'a,
        options: &Options,
    ) -> Result<Self, Error> {
        Self::of(len, Function::Block(Box::new(block)), DIAGONAL_BLOCK, options)
    }

    fn of(
        len: usize,
        function: Function<'a>,
        diagonal_block: usize,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut diagonal = Vec::with_capacity(len);
        for rows in (0..len).collect::<Vec<_>>().chunks(diagonal_block) {
            let mut block = vec![0.0; rows.len() * rows.len()];
            function.write(rows, rows, &mut block)?;
            diagonal.extend(block.iter().step_by(rows.len() + 1));
        }
        let cache = Cache::new(len, options)?;
        Ok(Self { function, prepared: cache.prepared(), cache, diagonal })
    }
}

impl Function<'_> {
    fn write(&self, rows: &[usize], columns: &[usize], out: &mut [f64]) -> Result<(), Error> {
        match self {
            Self::Entry(entry) => {
                for (&row, out) in rows.iter().zip(out.chunks_mut(columns.len())) {
                    out.iter_mut()
                        .zip(columns)
                        .for_each(|(out, &column)| *out = entry(row, column));
                }
            }
            Self::Block(block) => block(rows, columns, out).map_err(Error::Function)?,
        }
        Error::check_finite(out, columns.len(), |row, column| (rows[row], columns[column]))
    }
}

impl Source<f64> for Function<'_> {
    type Rows = Vec<usize>;

    fn prepare(&self, rows: &[usize]) -> Vec<usize> {
        rows.to_vec()
    }

    fn fill(
        &self,
        rows: &Vec<usize>,
        columns: &[usize],
        out: &mut [f64],
        cancel: Cancel<'_>,
    ) -> Result<(), Error> {
        let Some(stride) = out.len().checked_div(columns.len()) else { return Ok(()) };
        // A block function has its own ways with threads, or holds a lock.
        let (share, work) = match self {
            Self::Entry(_) => (1, out.len() * 2000),
            Self::Block(_) => (BLOCK_ENTRIES.div_ceil(stride), 0),
        };
        parallel::for_chunks(out, share * stride, work, |index, out| {
            proceed(cancel)?;
            let columns = &columns[index * share..][..out.len() / stride];
            let mut entries = vec![0.0; columns.len() * rows.len()];
            self.write(columns, rows, &mut entries)?;
            for (out, entries) in out.chunks_mut(stride).zip(entries.chunks(rows.len())) {
                out[..rows.len()].copy_from_slice(entries);
            }
            Ok(())
        })
    }
}

impl Gram for FnGram<'_> {
    fn len(&self) -> usize {
        self.diagonal.len()
    }

    fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    fn costs(&self, rows: usize) -> Costs {
        cache::costs(rows)
    }

    fn view(&self, rows: &[usize], _: Precision, usage: Usage) -> Box<dyn View + '_> {
        Box::new(CachedView::new(&self.cache, &self.function, &self.prepared, rows, usage))
    }
}
