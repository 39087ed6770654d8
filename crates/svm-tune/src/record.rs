//! The file from which a search resumes: a header that says what the scores are of, then one line
//! for each fit, added as it ends. An interruption can cost at most the last line.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use svm_model::{Error, Result, Status, Targets};

use crate::{Candidate, FoldScore, Metric, Search, require};

const FIRST_LINE: &str = "ksvm search record, version 1\n";

pub(crate) struct Record {
    path: PathBuf,
    file: File,
    scores: HashMap<String, FoldScore>,
}

impl Record {
    pub fn open(path: &Path, search: &Search, metric: Metric) -> Result<Self> {
        let failed = |cause| Error::Io { path: path.into(), cause };
        let about = |fault: &str| format!("{}: {fault}", path.display());
        let is_special = path.metadata().is_ok_and(|metadata| !metadata.is_file());
        require(!is_special, || about("a record must be a regular file"))?;
        let mut options = File::options();
        let mut file = options.read(true).write(true).create(true).open(path).map_err(failed)?;
        let is_taken = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
        require(!is_taken, || about("another search is using this record"))?;
        let text = read_if_record(&mut file).map_err(failed)?;
        require(text.is_some(), || about("this is not the record of a search"))?;

        let text = text.unwrap_or_default();
        let whole = &text[..text.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)];
        let (length, whole) = (whole.len(), String::from_utf8_lossy(whole));
        let mut lines = whole.split_inclusive('\n').zip(1..);
        let mut unwritten = String::new();
        for (subject, expected) in header(search, metric) {
            match lines.next() {
                None => unwritten += &expected,
                Some((line, _)) => require(line == expected, || {
                    about(&format!(
                        "the record was made with {subject}; remove it, or name another"
                    ))
                })?,
            }
        }
        let damaged = |number: usize| Error::Data(about(&format!("line {number} is damaged")));
        let scores = lines.map(|(line, number)| parse(line).ok_or_else(|| damaged(number)));
        let scores = scores.collect::<Result<_>>()?;

        file.set_len(length as u64).map_err(failed)?;
        file.seek(io::SeekFrom::End(0)).map_err(failed)?;
        file.write_all(unwritten.as_bytes()).map_err(failed)?;
        Ok(Self { path: path.into(), file, scores })
    }

    pub fn find(&self, search: &Search, candidate: &Candidate, fold: usize) -> Option<FoldScore> {
        self.scores.get(&key(search, candidate, fold)).cloned()
    }

    pub fn add(
        &mut self,
        search: &Search,
        candidate: &Candidate,
        fold: usize,
        FoldScore { score, status, seconds }: &FoldScore,
    ) -> Result<()> {
        let score = match score {
            Ok(score) => format!("{score:?}"),
            Err(error) => format!("error: {}", one_field(error)),
        };
        let line = format!("{}\t{status}\t{seconds}\t{score}\n", key(search, candidate, fold));
        let written = self.file.write_all(line.as_bytes());
        written.map_err(|cause| Error::Io { path: self.path.clone(), cause })
    }
}

/// The whole file, if it starts as a record does, as far as it goes.
fn read_if_record(file: &mut File) -> io::Result<Option<Vec<u8>>> {
    let mut text = Vec::new();
    file.take(FIRST_LINE.len() as u64).read_to_end(&mut text)?;
    if !FIRST_LINE.as_bytes().starts_with(&text) {
        return Ok(None);
    }
    file.read_to_end(&mut text).map(|_| Some(text))
}

/// Each line, and what it means if a record has another.
fn header(search: &Search, metric: Metric) -> [(&'static str, String); 5] {
    let settings =
        format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), search.svm.fingerprint(), search.learning);
    [
        ("another version", FIRST_LINE.into()),
        ("other settings, or by another release", format!("settings {}\n", one_field(&settings))),
        ("other data", format!("data {:08x}\n", data_checksum(search))),
        ("other folds", format!("folds {:08x}\n", folds_checksum(search))),
        ("another metric", format!("metric {metric}\n")),
    ]
}

fn data_checksum(search: &Search) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    let mut add = |value: f64| sum.update(&value.to_le_bytes());
    for row in search.data.all_rows().iter() {
        row.entries().flat_map(|(column, value)| [column.into(), value]).for_each(&mut add);
        add(-1.0);
    }
    search.svm.row_weights().into_iter().flatten().copied().for_each(&mut add);
    match search.data.targets() {
        Targets::Labels(labels) => {
            labels.indices().iter().for_each(|&class| add(class.into()));
            sum.update(format!("{:?}", labels.classes()).as_bytes());
        }
        Targets::Values(values) => values.iter().copied().for_each(add),
        Targets::None => {}
    }
    sum.finalize()
}

fn folds_checksum(search: &Search) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    for fold in 0..search.folds.count() {
        for rows in <[_; 2]>::from(search.folds.split(fold)) {
            rows.iter()
                .chain([&rows.len()])
                .for_each(|&row| sum.update(&(row as u64).to_le_bytes()));
        }
    }
    sum.finalize()
}

/// Names a fit by what it is, not by its place, so that a later grid may be larger.
fn key(search: &Search, candidate: &Candidate, fold: usize) -> String {
    let kernel = candidate.kernel.as_ref().or(search.data.kernel());
    let kernel = kernel.map_or("precomputed".into(), ToString::to_string);
    one_field(&format!("fold {fold}, {:?}, {kernel}", candidate.formulation))
}

fn one_field(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

fn parse(line: &str) -> Option<(String, FoldScore)> {
    let fields: Vec<&str> = line.trim_end_matches('\n').split('\t').collect();
    let [key, status, seconds, score] = fields[..] else { return None };
    let all = [Status::Converged, Status::IterationLimit, Status::TimeLimit, Status::Stalled];
    let status = all.into_iter().find(|known| known.to_string() == status)?;
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let score = match score.strip_prefix("error: ") {
        Some(error) => Err(error.into()),
        None => Ok(number(score)?),
    };
    Some((key.into(), FoldScore { score, status, seconds: number(seconds)? }))
}
