//! A temporary folder in which shell commands find the `ksvm` under test.

use std::assert_matches;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const KSVM: &str = env!("CARGO_BIN_EXE_ksvm");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub struct Sandbox(TempDir);

impl Sandbox {
    /// A folder that holds `penguins.csv`.
    pub fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::copy(repository().join("data/penguins.csv"), sandbox.path("penguins.csv")).unwrap();
        sandbox
    }

    /// Also holds `public`, a link to the public data sets.
    pub fn with_public_data() -> Self {
        let data = env::var("KSVM_DATA").expect("KSVM_DATA names the folder of public data");
        let sandbox = Self::new();
        std::os::unix::fs::symlink(fs::canonicalize(data).unwrap(), sandbox.path("public"))
            .unwrap();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, script: &str) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let ours = Path::new(KSVM).parent().unwrap().to_owned();
        let path = env::join_paths([ours].into_iter().chain(env::split_paths(&inherited)));
        let mut command = Command::new("bash");
        command.args(["-e", "-o", "pipefail", "-c", script]).stdin(Stdio::null());
        command.current_dir(self.0.path()).env("PATH", path.unwrap());
        command
    }

    /// The exit code, standard output and standard error of `script`.
    pub fn run(&self, script: &str) -> (Option<i32>, String, String) {
        let Output { status, stdout, stderr } = self.command(script).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (status.code(), text(stdout), text(stderr))
    }

    /// The standard output of a script that must succeed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        let (code, stdout, stderr) = self.run(script);
        assert_eq!(code, Some(0), "{script}\n{stdout}{stderr}");
        stdout
    }

    #[track_caller]
    pub fn json(&self, script: &str) -> Value {
        serde_json::from_str(&self.ok(script)).unwrap()
    }

    /// Checks that `script` ends in an error that holds every phrase, and makes no file.
    #[track_caller]
    pub fn refuses(&self, script: &str, phrases: &[&str]) {
        let before = self.names();
        let (code, stdout, stderr) = self.run(script);
        assert_matches!(code, Some(1 | 2), "{script}: exit code {code:?}\n{stdout}{stderr}");
        assert_holds(&stderr, phrases);
        assert_eq!(self.names(), before, "{script}");
    }
}

#[track_caller]
pub fn assert_holds(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}

/// Every field of `text` that is a number.
pub fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ',', '\n', '%']).filter_map(|field| field.parse().ok()).collect()
}

/// The number that follows each `prefix`.
pub fn numbers_after(prefix: &str, text: &str) -> Vec<f64> {
    text.split(prefix).skip(1).map(|rest| numbers(rest)[0]).collect()
}

/// `tolerance` is absolute up to 1, and relative above.
#[track_caller]
pub fn assert_close(got: &[f64], expected: &[f64], tolerance: f64, case: &str) {
    assert!(!got.is_empty(), "{case}: nothing to compare");
    assert_eq!(got.len(), expected.len(), "{case}");
    for (i, (got, expected)) in got.iter().zip(expected).enumerate() {
        let allowed = tolerance * expected.abs().max(1.0);
        assert!((got - expected).abs() <= allowed, "{case}: value {i} is {got}, not {expected}");
    }
}
