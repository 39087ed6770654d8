//! Where bytes come from, and their compression.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use liblzma::read::XzDecoder;
use niffler::send::compression::Format;

use crate::Error;

pub(crate) type Bytes = Box<dyn Read + Send>;

/// Named bytes, read once from start to end. They may be compressed by gzip, bzip2, xz or zstd.
pub struct Source {
    pub(crate) name: String,
    pub(crate) bytes: Bytes,
}

impl Source {
    /// A file or a pipe. The path `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new("standard input", io::stdin()));
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::new(error).in_file(&name))?;
        Ok(Self::new(name, file))
    }

    /// Any reader, with a name for messages.
    pub fn new(name: impl Into<String>, bytes: impl Read + Send + 'static) -> Self {
        Self { name: name.into(), bytes: Box::new(bytes) }
    }
}

/// Up to `count` first bytes, and a reader that still begins with them.
pub(crate) fn peek(mut bytes: Bytes, count: u64) -> Result<(Vec<u8>, Bytes), Error> {
    let mut start = Vec::new();
    bytes.by_ref().take(count).read_to_end(&mut start).map_err(Error::new)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(bytes))))
}

pub(crate) fn decompress(bytes: Bytes) -> Result<Bytes, Error> {
    let (start, bytes) = peek(bytes, 5)?;
    let decoder: Bytes = match niffler::send::sniff(Box::new(start.as_slice())).map(|seen| seen.1) {
        Ok(Format::No) | Err(_) => return Ok(bytes),
        // niffler looks at two letters only, which a column's name may also start with.
        Ok(Format::Bzip) if !start.starts_with(b"BZh") => return Ok(bytes),
        // niffler would stop, with no error, after the first of several joined xz streams.
        Ok(Format::Lzma) => Box::new(XzDecoder::new_multi_decoder(bytes)),
        Ok(_) => niffler::send::get_reader(bytes).map_err(Error::new)?.0,
    };
    Ok(Box::new(Compressed(decoder)))
}

/// Says what the decoders' terse errors mean.
struct Compressed(Bytes);

impl Read for Compressed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let cause = format!("the compressed data is cut short or damaged ({error})");
            io::Error::new(error.kind(), cause)
        })
    }
}
