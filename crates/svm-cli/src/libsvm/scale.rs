//! `svm-scale`. It maps absent entries too, so unlike a model's scaling it fills sparse data.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gpoint::GPoint;
use svm_data::Dataset;
use svm_kernels::Points;

use super::ranges::Interval;
use super::{Flags, Ranges, read};
use crate::options::values::number;
use crate::output::{Output, note};
use crate::text::some_of;

pub const USAGE: &str = "\
Usage: svm-scale [options] data_filename
options:
-l lower        the features' lower bound (default -1)
-u upper        the features' upper bound (default 1)
-y lower upper  the targets' bounds (default: targets are not scaled)
-s file         save the ranges to this file
-r file         use the bounds and ranges of this file";

pub fn run(mut flags: Flags) -> Result<()> {
    let mut bounds = Interval { low: -1.0, high: 1.0 };
    let (mut target_bounds, mut save, mut restore) = (None, None, None);
    while let Some(flag) = flags.next_flag() {
        match &*flag {
            "-l" => bounds.low = flags.value(number)?,
            "-u" => bounds.high = flags.value(number)?,
            "-y" => {
                target_bounds =
                    Some(Interval { low: flags.value(number)?, high: flags.value(number)? })
            }
            "-s" => save = Some(flags.path()?),
            "-r" => restore = Some(flags.path()?),
            _ => return flags.unknown(),
        }
    }
    let ([path], _) = flags.files(0, "data_filename")?;
    let ordered = [bounds].iter().chain(&target_bounds).all(|bounds| bounds.low < bounds.high);
    ensure!(ordered, "each lower bound must be below its upper bound");
    ensure!(save.is_none() || restore.is_none(), "cannot use -r and -s together");
    let inputs: Vec<&Path> = [&*path].into_iter().chain(restore.as_deref()).collect();
    let output = Output::new(None, &inputs)?;
    let save = save.as_deref().map(|path| Output::new(Some(path), &inputs)).transpose()?;

    let restored = restore.as_deref().map(load).transpose()?;
    let (data, targets) = read(&path)?;
    let mut ranges = Ranges { target: None, bounds, features: feature_ranges(&data.points) };
    if let Some(restored) = restored {
        warn_of_unseen(&ranges, &restored);
        ranges = restored;
    }
    let own_range =
        || targets.iter().fold(Interval::point(targets[0]), |range, &y| range.include(y));
    ranges.target = ranges.target.or(target_bounds.map(|bounds| (bounds, own_range())));
    if let Some(save) = save {
        save.save(ranges.to_string())?;
    }

    let after = output.write(|out| write_scaled(out, &data, &targets, &ranges))?;
    let before = data.points.values().len();
    if after > before {
        note(format_args!(
            "WARNING: scaling made {after} non-zero values out of {before}; \
             -l 0 keeps features that are never negative sparse"
        ));
    }
    Ok(())
}

fn load(path: &Path) -> Result<Ranges> {
    let ranges = fs::read_to_string(path).map_err(Into::into).and_then(|text| text.parse());
    ranges.with_context(|| path.display().to_string())
}

/// The range of each feature that varies, an absent entry counting as 0.
fn feature_ranges(points: &Points) -> BTreeMap<u32, Interval> {
    let mut seen = BTreeMap::new();
    for (index, value) in points.iter().flat_map(|point| point.entries()) {
        let (range, rows) = seen.entry(index).or_insert((Interval::point(value), 0));
        (*range, *rows) = (range.include(value), *rows + 1);
    }
    let whole = |(range, rows): (Interval, usize)| {
        if rows < points.len() { range.include(0.0) } else { range }
    };
    let ranges = seen.into_iter().map(|(index, seen)| (index, whole(seen)));
    ranges.filter(|(_, range)| range.low < range.high).collect()
}

fn warn_of_unseen(own: &Ranges, restored: &Ranges) {
    let unseen: Vec<_> =
        own.features.keys().filter(|i| !restored.features.contains_key(i)).collect();
    if !unseen.is_empty() {
        let indices = some_of(unseen.iter());
        note(format_args!(
            "WARNING: feature index {indices}: not in the range file, so scaled to 0"
        ));
    }
}

/// Returns the number of values written.
fn write_scaled(
    out: &mut dyn Write,
    data: &Dataset,
    targets: &[f64],
    ranges: &Ranges,
) -> Result<usize> {
    let scale =
        |index, value| ranges.features.get(&index).map_or(0.0, |r| r.map(value, ranges.bounds));
    let all_absent = ranges.features.keys().map(|&index| (index, scale(index, 0.0)));
    let all_absent: Vec<(u32, f64)> = all_absent.filter(|entry| entry.1 != 0.0).collect();
    let (file, mut written, mut row) = (&data.summary.file, 0, Vec::new());
    for ((point, &target), line) in data.points.iter().zip(targets).zip(&data.lines) {
        // The sort is stable, so of two entries for a feature the row's own comes first and stays.
        row.clear();
        row.extend(point.entries().map(|(index, value)| (index, scale(index, value))));
        row.extend(&all_absent);
        row.sort_by_key(|entry| entry.0);
        row.dedup_by_key(|entry| entry.0);

        let target = ranges.target.map_or(target, |(bounds, range)| range.map(target, bounds));
        ensure!(target.is_finite(), "{file}, line {line}: the target has no finite scaled value");
        write!(out, "{:.17} ", GPoint(target))?;
        for &(index, value) in row.iter().filter(|entry| entry.1 != 0.0) {
            ensure!(value.is_finite(), "{file}, line {line}: scaling feature {index} overflows");
            write!(out, "{index}:{} ", GPoint(value))?;
            written += 1;
        }
        out.write_all(b"\n")?;
    }
    Ok(written)
}
