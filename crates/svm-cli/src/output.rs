//! Where results go: a file that is replaced whole or not at all, or a standard stream.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use serde_json::Value;

use crate::options::Global;
use crate::text::{plain, safe_json};

/// A destination that is known to be none of the inputs.
pub enum Output<'a> {
    Standard,
    File(&'a Path),
}

impl<'a> Output<'a> {
    /// Checks the destination, before any work that its failure would waste. No path, or `-`, is
    /// standard output.
    pub fn new(path: Option<&'a Path>, inputs: &[&Path]) -> Result<Self> {
        let path = path.unwrap_or(Path::new("-"));
        let file = regular_file(path, Handle::stdout);
        let is_input = |input: &&Path| file.is_some() && file == regular_file(input, Handle::stdin);
        if let Some(input) = inputs.iter().copied().find(is_input) {
            anyhow::bail!("the output is also an input, {}; choose another", input.display());
        }
        // Replacing the file behind `/dev/stdout` would lose what else is written there.
        let is_standard = file.is_some() && file == Handle::stdout().ok();
        if is_standard || path == "-" || path == "/dev/stdout" {
            return Ok(Self::Standard);
        }
        let name = path.display();
        ensure!(!path.is_dir(), "{name} is a folder, not a file");
        let has_folder = path::absolute(path)?.parent().is_some_and(Path::is_dir);
        ensure!(has_folder, "{name}: there is no such folder to write into");
        rehearse(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self::File(path))
    }

    /// Checks each destination that is given, and that no two are the same.
    pub fn distinct<const N: usize>(
        paths: [&'a Option<PathBuf>; N],
        inputs: &[&Path],
    ) -> Result<[Option<Self>; N]> {
        let (mut outputs, mut taken) = ([const { None }; N], Vec::new());
        for (output, path) in outputs.iter_mut().zip(paths) {
            let Some(path) = path else { continue };
            let place = match output.insert(Self::new(Some(path), inputs)?) {
                Self::File(path) => Some(real_place(path)?),
                Self::Standard => None,
            };
            ensure!(
                !taken.contains(&place),
                "two outputs go to {}; choose another",
                path.display()
            );
            taken.push(place);
        }
        Ok(outputs)
    }

    /// Lets `write` fill the output. A file is untouched unless all goes well.
    pub fn write<T>(&self, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let (result, name) = match self {
            Self::File(path) => (svm_model::write_atomically(path, write), *path),
            Self::Standard => {
                let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
                let flushed = write(&mut out).and_then(|value| Ok(out.flush().map(|()| value)?));
                (flushed, Path::new("standard output"))
            }
        };
        // Faults of the input have types of their own, and name their own file.
        match result {
            Err(error) if error.is::<io::Error>() => {
                Err(error).with_context(|| format!("cannot write {}", name.display()))
            }
            result => result,
        }
    }

    pub fn save(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write(|out| Ok(out.write_all(bytes.as_ref())?))
    }
}

/// Starts a save and abandons it. A pipe is spared, since its reader would see the end.
fn rehearse(path: &Path) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    let abandoned = svm_model::write_atomically(path, |_| Err::<(), _>(None::<io::Error>));
    abandoned.err().flatten().map_or(Ok(()), Err)
}

/// The path without links, of a file that need not exist yet.
fn real_place(path: &Path) -> io::Result<PathBuf> {
    let path = path::absolute(path)?;
    fs::canonicalize(&path).or_else(|_| {
        Ok(fs::canonicalize(path.parent().unwrap_or(&path))?
            .join(path.file_name().unwrap_or_default()))
    })
}

/// The identity of a regular file. Opening anything else, such as a pipe, could block or drain it.
fn regular_file(path: &Path, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    if path == "-" {
        return standard().ok().filter(|file| file.as_file().metadata().is_ok_and(|m| m.is_file()));
    }
    fs::metadata(path).ok().filter(fs::Metadata::is_file).and_then(|_| Handle::from_path(path).ok())
}

/// Tells what a command did, as `global` asks: on standard output, unless one of `outputs` has it.
pub fn summarise<T: Display>(
    global: &Global,
    outputs: &[Option<Output>],
    json: impl FnOnce() -> Value,
    text: impl FnOnce() -> T,
) -> Result<()> {
    let summary = match global {
        Global { json: true, .. } => safe_json(format_args!("{:#}", json())),
        Global { quiet: true, .. } => return Ok(()),
        _ => text().to_string(),
    };
    if outputs.iter().any(|output| matches!(output, Some(Output::Standard))) {
        note(summary);
        return Ok(());
    }
    print(summary)
}

/// Writes lines to standard output. A reader that has left does not change the exit code.
pub fn print(text: impl Display) -> Result<()> {
    let printed = Output::Standard.write(|out| Ok(writeln!(out, "{text}")?));
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes lines to standard error. If that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let text: String = text.to_string().lines().map(|line| format!("{}\n", plain(line))).collect();
    let _ = io::stderr().write_all(text.as_bytes());
}
