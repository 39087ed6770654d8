use std::fmt::{self, Display};

/// Why a file could not be read. It prints as `file, line 3: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Error {
    file: String,
    line: Option<u64>,
    cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl Display) -> Self {
        Self { file: String::new(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(line: u64, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Parsers know no file; each public function names it on the way out.
    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: file.into(), ..self }
    }

    pub(crate) fn no_rows() -> Self {
        Self::new("there are no rows of data")
    }

    /// The name of the source.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, or an array's row, counted from 1, if the fault has one.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}, line {line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// A piece of the file for a message: short, and with control characters escaped.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    const SHOWN: usize = 60;
    let text = String::from_utf8_lossy(text.as_ref());
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
