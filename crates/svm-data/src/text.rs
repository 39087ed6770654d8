//! Bytes into blocks of whole lines, in UTF-8, each line ended by `\n`.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memrchr2};

use crate::Error;
use crate::source::{Bytes, peek};

/// Small enough to stay in the processor's cache, large enough to share among threads.
const BLOCK_BYTES: usize = 1 << 20;
const MAX_LINE_BYTES: usize = 256 << 20;

/// Whole lines, and the number of the first.
#[derive(Default)]
pub(crate) struct Block {
    pub bytes: Vec<u8>,
    pub first_line: u64,
}

pub(crate) struct Text {
    bytes: Bytes,
    /// Unless given, unknown until a block holds more than ASCII.
    encoding: Option<&'static Encoding>,
    guessed: Option<&'static str>,
    /// The start of the line that the last read cut.
    partial: Vec<u8>,
    next_line: u64,
}

impl Text {
    pub fn new(bytes: Bytes, given: Option<&'static Encoding>) -> Result<Self, Error> {
        let (start, mut bytes) = peek(bytes, 3)?;
        let mut encoding = Encoding::for_bom(&start).map(|(encoding, _)| encoding).or(given);
        // Line ends can be found in any other encoding before it is decoded.
        if let Some(wide) = encoding.filter(|encoding| !encoding.is_ascii_compatible()) {
            bytes = Box::new(DecodeReaderBytesBuilder::new().encoding(Some(wide)).build(bytes));
            encoding = Some(UTF_8);
        }
        Ok(Self { bytes, encoding, guessed: None, partial: Vec::new(), next_line: 1 })
    }

    /// The encoding, if it had to be guessed and is not UTF-8.
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        self.guessed
    }

    /// Replaces `block` by the next, reusing its memory. It is empty at the end of the text.
    pub fn read(&mut self, block: &mut Block) -> Result<(), Error> {
        let bytes = &mut block.bytes;
        self.read_lines(bytes)?;
        unify_line_ends(bytes);
        if !bytes.is_ascii() {
            self.decode(bytes)?;
        }
        block.first_line = self.next_line;
        self.next_line += count_lines(bytes);
        Ok(())
    }

    fn read_lines(&mut self, block: &mut Vec<u8>) -> Result<(), Error> {
        block.clear();
        block.append(&mut self.partial);
        loop {
            let start = block.len();
            block.reserve(BLOCK_BYTES + 1);
            let mut next = self.bytes.by_ref().take(BLOCK_BYTES as u64);
            let count = next.read_to_end(block).map_err(Error::new)?;
            if self.next_line == 1 && start == 0 {
                refuse_binary(block)?;
            }
            if count < BLOCK_BYTES {
                block.extend(block.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
                return Ok(());
            }
            // A final `\r` may be half of `\r\n`, so it waits for the next block.
            let end = block.len() - usize::from(block.ends_with(b"\r"));
            if let Some(last) = memrchr2(b'\n', b'\r', &block[start..end]) {
                self.partial.extend(block.drain(start + last + 1..));
                return Ok(());
            }
            if block.len() > MAX_LINE_BYTES {
                let cause = format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20);
                return Err(Error::at(self.next_line, cause));
            }
        }
    }

    fn decode(&mut self, block: &mut Vec<u8>) -> Result<(), Error> {
        let encoding = *self.encoding.get_or_insert_with(|| {
            let name = csv_nose::detect_encoding(block).name;
            self.guessed = (name != UTF_8.name()).then_some(name);
            Encoding::for_label(name.as_bytes()).unwrap_or(UTF_8)
        });
        let (text, malformed) = encoding.decode_with_bom_removal(block);
        if malformed {
            let lines = count_lines(&text.as_bytes()[..text.find('\u{fffd}').unwrap_or(0)]);
            let cause = format!("the text is not {}; give its --encoding", encoding.name());
            return Err(Error::at(self.next_line + lines, cause));
        }
        *block = text.into_owned().into_bytes();
        Ok(())
    }
}

pub(crate) fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}

fn unify_line_ends(block: &mut Vec<u8>) {
    let (mut read, mut written) = (0, 0);
    while let Some(length) = memchr(b'\r', &block[read..]) {
        block.copy_within(read..read + length, written);
        read += length + 1 + usize::from(block.get(read + length + 1) == Some(&b'\n'));
        block[written + length] = b'\n';
        written += length + 1;
    }
    block.drain(written..read);
}

fn refuse_binary(start: &[u8]) -> Result<(), Error> {
    let start = &start[..start.len().min(1024)];
    if start.starts_with(b"PK\x03\x04") {
        return Err(Error::new(
            "this is a zip archive, such as an .xlsx workbook or an .npz file; \
             save the data as CSV or .npy",
        ));
    }
    let controls =
        start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    if controls.count() > 2 + start.len() / 20 {
        return Err(Error::new(
            "this is not LIBSVM text, a text table or an .npy array; \
             if it is UTF-16 text, give its --encoding",
        ));
    }
    Ok(())
}
