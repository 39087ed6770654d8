use std::assert_matches;
use std::fs;
use std::sync::atomic::Ordering::Relaxed;

use svm_model::{Error, Folds, Formulation, Scale, Svm};
use svm_tune::{Learning, Metric};

use crate::common::*;

#[test]
fn an_interrupted_search_does_only_what_is_left() {
    let (folder, sample, points) =
        (tempfile::tempdir().unwrap(), Sample::values(60), candidates(SVR));
    let path = folder.path().join("record");
    let search = || sample.search(Svm::new(SVR).tolerance(1e-8));
    let resume = |limit, points: &[_]| {
        let counter = Counter::up_to(limit);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let results =
            pool.install(|| search().observer(&counter).resume(points, Metric::R2, &path));
        (results, counter.fits.load(Relaxed))
    };
    assert_matches!(resume(7, &points), (Err(Error::Cancelled), 7));
    let (resumed, fits) = resume(usize::MAX, &points);
    let resumed = resumed.unwrap();
    assert_eq!(fits, 11);
    assert_close(&scores(&resumed), &scores(&search().run(&points, Metric::R2).unwrap()), 1e-6);
    assert_matches!(resume(usize::MAX, &points), (Ok(again), 0) if again == resumed);

    let wider = [&[Formulation::EpsilonSvr { c: -1.0, epsilon: 0.0 }.into()], &points[..]].concat();
    let (with_failure, fits) = resume(usize::MAX, &wider);
    assert_eq!(fits, 3);
    assert_eq!(resume(usize::MAX, &wider).0.unwrap(), with_failure.unwrap());
}

#[test]
fn a_record_cut_anywhere_resumes() {
    let (folder, sample) = (tempfile::tempdir().unwrap(), Sample::values(12));
    let (path, search) = (folder.path().join("record"), sample.search(Svm::new(SVR)));
    let resume = || scores(&search.resume(&[SVR.into()], Metric::R2, &path).unwrap());
    let (expected, whole) = (resume(), fs::read_to_string(&path).unwrap());
    for length in (0..whole.len()).step_by(7) {
        fs::write(&path, &whole.as_bytes()[..length]).unwrap();
        assert_eq!(resume(), expected);
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), whole.lines().count());
    }
}

#[test]
fn a_record_of_anything_else_is_refused_and_kept() {
    let (folder, sample, svm) = (tempfile::tempdir().unwrap(), Sample::values(30), Svm::new(SVR));
    let (path, point) = (folder.path().join("record"), [SVR.into()]);
    sample.search(svm.clone()).resume(&point, Metric::R2, &path).unwrap();
    let whole = fs::read_to_string(&path).unwrap();

    let mut relabelled = Sample::values(30);
    relabelled.targets[3] += 1e-9;
    let moved = Sample {
        points: Sample::values(31).points.select(&Vec::from_iter(1..31)),
        ..Sample::values(30)
    };
    let refolded = Sample { folds: Folds::shuffled(30, 3, 1).unwrap(), ..Sample::values(30) };
    for (search, phrase) in [
        (relabelled.search(svm.clone()), "other data"),
        (moved.search(svm.clone()), "other data"),
        (sample.search(svm.clone().weights(&[2.0; 30][..])), "other data"),
        (refolded.search(svm.clone()), "other folds"),
        (sample.search(svm.clone().tolerance(0.1)), "other settings"),
        (sample.search(svm.clone().scale(Scale::Standard)), "other settings"),
        (
            sample.search(svm.clone()).learning(Learning::Conformal { spread: 1.0 }),
            "other settings",
        ),
    ] {
        assert_refused(search.resume(&point, Metric::R2, &path), phrase);
    }
    let search = sample.search(svm);
    assert_refused(search.resume(&point, Metric::SquaredError, &path), "another metric");
    assert_eq!(fs::read_to_string(&path).unwrap(), whole);

    for (text, phrase) in
        [("notes", "not the record"), (&format!("{whole}?\n"), "line 9 is damaged")]
    {
        fs::write(&path, text).unwrap();
        assert_refused(search.resume(&point, Metric::R2, &path), phrase);
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    let held = fs::File::open(&path).unwrap();
    held.lock().unwrap();
    assert_refused(search.resume(&point, Metric::R2, &path), "another search");
}
