//! LIBSVM's flags, which clap cannot express: `-w-1 5` holds a label, and `-h` is not help.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::options::values::Parsed;

/// The arguments still to be read: flags first, then files.
pub struct Flags<'a> {
    rest: &'a [OsString],
    current: String,
}

impl<'a> Flags<'a> {
    pub fn new(arguments: &'a [OsString]) -> Self {
        Self { rest: arguments, current: String::new() }
    }

    /// The next flag, or `None` where the files begin.
    pub fn next_flag(&mut self) -> Option<String> {
        let (flag, rest) = self.rest.split_first().filter(|(first, _)| is_flag(first))?;
        self.rest = rest;
        self.current = flag.to_string_lossy().into_owned();
        Some(self.current.clone())
    }

    pub fn path(&mut self) -> Result<PathBuf> {
        let (value, rest) =
            self.rest.split_first().with_context(|| format!("{} needs a value", self.current))?;
        self.rest = rest;
        Ok(value.into())
    }

    pub fn value<T>(&mut self, parse: impl Fn(&str) -> Parsed<T>) -> Result<T> {
        let value = self.path()?;
        let text = value.to_string_lossy();
        parse(&text).map_err(|expected| anyhow!("{} {text}: {expected}", self.current))
    }

    pub fn switch(&mut self) -> Result<bool> {
        self.value(|text| {
            ["0", "1"].contains(&text).then_some(text == "1").ok_or("expected 0 or 1")
        })
    }

    pub fn unknown<T>(&self) -> Result<T> {
        bail!("unknown option {}; --help lists the options", self.current)
    }

    /// The `N` required files, and up to `optional` more. `names` describes them.
    pub fn files<const N: usize>(
        self,
        optional: usize,
        names: &str,
    ) -> Result<([PathBuf; N], Vec<PathBuf>)> {
        // LIBSVM would take a late flag for a file's name, or ignore it.
        if let Some(flag) = self.rest.iter().find(|argument| is_flag(argument)) {
            bail!("{} stands after a file; options come first", flag.display());
        }
        let count = self.rest.len();
        ensure!(
            (N..=N + optional).contains(&count),
            "expected {names}, but got {count} file names"
        );
        let required = std::array::from_fn(|i| PathBuf::from(&self.rest[i]));
        Ok((required, self.rest[N..].iter().map(PathBuf::from).collect()))
    }
}

fn is_flag(argument: &OsStr) -> bool {
    matches!(argument.as_encoded_bytes(), [b'-', _, ..])
}
