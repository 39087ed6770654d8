//! Saving and loading, in the binary format and in LIBSVM's.

mod binary;
pub(crate) mod envelope;

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use svm_kernels::Functions;

use crate::{Error, Model, Result, libsvm, write_atomically};

impl Model {
    /// Writes the model to one self-contained file, [atomically](write_atomically). Loading it
    /// gives the same bits. A user's own function is saved by its name.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        store(path.as_ref(), &self.to_bytes()?)
    }

    /// Writes the model in LIBSVM's format, [atomically](write_atomically).
    /// See [`to_libsvm`](Self::to_libsvm).
    pub fn save_libsvm(&self, path: impl AsRef<Path>) -> Result<()> {
        store(path.as_ref(), self.to_libsvm()?.as_bytes())
    }

    /// Reads a model in either format.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &Functions::new())
    }

    /// Reads a model whose kernel may name the user's own `functions`.
    pub fn load_with(path: impl AsRef<Path>, functions: &Functions) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_if_model(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        Self::from_bytes_with(&bytes, functions)
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        binary::write(self)
    }

    /// The model in LIBSVM's format, with column numbers as its indices. The report and the notes
    /// are left out. Anything else that the format lacks is refused by name: other kernels,
    /// scaling, a schema, and labels that are not 32-bit integers.
    pub fn to_libsvm(&self) -> Result<String> {
        libsvm::write(self)
    }

    /// [`load`](Self::load), from memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_with(bytes, &Functions::new())
    }

    /// [`load_with`](Self::load_with), from memory.
    pub fn from_bytes_with(bytes: &[u8], functions: &Functions) -> Result<Self> {
        if bytes.starts_with(binary::MAGIC) {
            binary::read(bytes, functions)
        } else if libsvm::starts_model(bytes) {
            libsvm::read(bytes)
        } else {
            Err(Error::Damaged("it starts as neither a ksvm model nor a LIBSVM model".into()))
        }
    }
}

/// Stops early in a file that is no model, such as a large data file given by mistake.
fn read_if_model(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.by_ref().take(1024).read_to_end(&mut bytes)?;
    if bytes.starts_with(binary::MAGIC) || libsvm::starts_model(&bytes) {
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn store(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |out| out.write_all(bytes))
        .map_err(|cause| Error::Io { path: path.into(), cause })
}
