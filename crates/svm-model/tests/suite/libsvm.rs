//! LIBSVM's model format, both ways.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use svm_model::{
    Calibration, Model, Points, Predictions, Scale, Svm,
    schema::{Column, Schema},
};

use crate::common::*;

const KERNELS: [&str; 5] = [
    "linear",
    "poly(degree=3, gamma=0.5, coef0=1)",
    "rbf(sigma=0.8)",
    "sigmoid(gamma=0.2, coef0=-1)",
    "rbf",
];

const SMALL: &str = "svm_type c_svc\nkernel_type rbf\ngamma 0.5\nnr_class 2\ntotal_sv 2\nrho 0.25\n\
    label 1 -1\nnr_sv 1 1\nSV\n1 1:0.5 3:2 \n-1 0:1e-7 \n";

fn read(text: &str) -> svm_model::Result<Model> {
    Model::from_bytes(text.as_bytes())
}

fn fitted() -> impl Iterator<Item = Model> {
    let (points, targets) = clouds(60, 3, 1);
    let svms =
        FORMULATIONS.into_iter().flat_map(|f| KERNELS.map(|k| Svm::new(f).kernel(kernel(k))));
    svms.map(move |svm| svm.probabilities(true).fit(&points, &targets).unwrap())
}

#[test]
fn a_file_is_written_as_it_was_read_however_an_editor_saved_it() {
    let edited = format!("\u{feff}{}\r\n", SMALL.replace(' ', " \t").replace('\n', "\r\n"));
    for text in [SMALL, &edited] {
        assert_eq!(read(text).unwrap().to_libsvm().unwrap(), SMALL);
    }
    let score = read(SMALL).unwrap().scores(&[vec![(1, 0.5), (3, 2.0)]]).unwrap();
    assert_close(&score, &[0.75 - (-2.125_f64).exp()], 1e-12);
}

#[test]
fn every_formulation_and_kernel_survives_the_round_trip() {
    let (test, _) = clouds(10, 3, 2);
    for model in fitted() {
        let loaded = read(&model.to_libsvm().unwrap()).unwrap();
        assert_eq!(
            (loaded.kind(), loaded.classes(), loaded.calibration()),
            (model.kind(), model.classes(), model.calibration())
        );
        assert_close(&loaded.scores(&test).unwrap(), &model.scores(&test).unwrap(), 1e-12);
    }
}

#[test]
fn a_model_without_support_vectors_predicts_its_bias() {
    let model = Svm::epsilon_svr(1.0, 5.0).fit(&[[0.0], [1.0]], &[2.0, 4.0]).unwrap();
    assert!(model.expansion().support().is_empty());
    assert_close(
        &read(&model.to_libsvm().unwrap()).unwrap().scores(&[[9.0]]).unwrap(),
        &[3.0],
        1e-12,
    );
}

#[test]
fn every_cut_is_an_error() {
    for end in 0..SMALL.len() {
        assert!(read(&SMALL[..end]).is_err(), "cut at {end}");
    }
}

#[test]
fn garbage_is_refused_with_its_place() {
    let cases = [
        ("gamma 0.5", "gamma 0,5", "line 3: \"0,5\""),
        ("gamma 0.5", "gamma -1", "gamma is -1"),
        ("gamma 0.5\n", "", "no gamma"),
        ("gamma", "width", "line 3: \"width\" is not a key"),
        ("c_svc", "svc", "line 1"),
        ("rbf", "tree", "line 2"),
        ("rho 0.25", "rho nan", "not finite"),
        ("rho 0.25", "rho 1\nrho 2", "line 7: rho is given twice"),
        ("label 1 -1", "label 1 1", "listed twice"),
        ("nr_class 2", "nr_class 3", "label has 2 values, not 3"),
        ("nr_class 2", "nr_class 2000000000", "from 1 to 5000"),
        ("total_sv 2", "total_sv 99999999999999", "2 support vectors, but total_sv"),
        ("nr_sv 1 1", "nr_sv 18446744073709551615 3", "do not add up"),
        ("nr_sv", "probA 1\nnr_sv", "no probB"),
        ("3:2", "3", "line 10: \"3\" is not index:value"),
        ("3:2", "3:inf", "line 10"),
        ("3:2", "1:2", "line 10: index 1"),
        ("3:2", "4294967297:2", "line 10"),
        ("rbf", "precomputed", "0:N"),
    ];
    for (good, bad, words) in cases {
        assert_refused(read(&SMALL.replace(good, bad)), words);
    }
    assert!(read(&SMALL.replace("3:2", "2147483647:2")).is_ok());
}

#[test]
fn what_the_format_lacks_is_refused_by_name() {
    let (points, labels) = clouds(10, 2, 3);
    let fit = |svm: Svm| svm.fit(&points, &labels).unwrap();
    for formula in ["laplacian_l1(sigma=1)", "chi2", "2*linear"] {
        let words = format!("the kernel {}", kernel(formula));
        assert_refused(fit(Svm::c_svc(1.0).kernel(kernel(formula))).to_libsvm(), &words);
    }
    assert_refused(fit(Svm::c_svc(1.0).scale(Scale::Range)).to_libsvm(), "scaling");
    let mut model = fit(Svm::c_svc(1.0));
    let columns = ["a", "b", "c"].map(|name| Column::numbers(name, [(1.0, 1.0)]));
    model.set_schema(Some(Schema::named(columns.into()).unwrap()));
    assert_refused(model.to_libsvm(), "column names");
}

/// Asserts that `svm-predict` gives for the file what we give, with probabilities if it has them.
fn assert_predicts_as_svm_predict(path: &Path, queries: &Points) {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("input"), folder.path().join("output"));
    let line = |row: svm_model::Point| {
        row.entries().fold("0".to_string(), |line, (index, x)| format!("{line} {index}:{x}")) + "\n"
    };
    fs::write(&input, String::from_iter(queries.iter().map(line))).unwrap();
    let run = |probabilities: &str| {
        let mut command = Command::new("svm-predict");
        let status =
            command.args(["-q", "-b", probabilities]).args([&input, path, &output]).status();
        assert!(status.expect("svm-predict is installed").success(), "{path:?}");
        let text = fs::read_to_string(&output).unwrap();
        let lines = text.lines().filter(|line| !line.starts_with("labels"));
        Vec::from_iter(lines.flat_map(str::split_whitespace).map(|x| x.parse::<f64>().unwrap()))
    };

    let model = Model::load(path).unwrap();
    let label = |class: u32| model.classes()[class as usize].number().unwrap();
    let ours = match model.predict(queries).unwrap() {
        Predictions::Classes(classes) => classes.into_iter().map(label).collect(),
        Predictions::Values(values) => values,
    };
    assert_close(&ours, &run("0"), 1e-9);
    if let Some(Calibration::Sigmoids(_)) = model.calibration() {
        let found = model.probabilities(queries).unwrap();
        let rows = found.most_probable.iter().zip(found.values.chunks(model.classes().len()));
        let ours = rows.flat_map(|(&best, row)| [&[label(best)], row].concat());
        assert_close(&Vec::from_iter(ours), &run("1"), 1e-5);
    }
}

#[test]
#[ignore = "needs svm-predict"]
fn svm_predict_reads_our_models_and_agrees() {
    let (folder, (test, _)) = (tempfile::tempdir().unwrap(), clouds(50, 3, 4));
    let path = folder.path().join("model");
    // LIBSVM before 3.30 does not know the probabilities of a one-class model.
    let plain = Svm::one_class(0.3).fit(clouds(60, 3, 1).0, ()).unwrap();
    let known = |model: &Model| !matches!(model.calibration(), Some(Calibration::Marks(_)));
    for model in fitted().filter(known).chain([plain]) {
        model.save_libsvm(&path).unwrap();
        assert_predicts_as_svm_predict(&path, &test);
    }
}

fn models_under(path: &Path) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path)
            .unwrap()
            .flat_map(|entry| models_under(&entry.unwrap().path()))
            .collect();
    }
    Vec::from_iter(fs::read(path).unwrap().starts_with(b"svm_type").then(|| path.into()))
}

#[test]
#[ignore = "needs svm-predict, and public models under KSVM_DATA"]
fn public_models_predict_as_svm_predict_does() {
    let models = models_under(&Path::new(&std::env::var("KSVM_DATA").unwrap()).join("models"));
    assert_eq!(models.len(), 70);
    for path in models {
        // Queries near the model's own vectors, with a feature that it has not seen.
        let model = Model::load(&path).unwrap();
        let near = |(row, shift): (svm_model::Point, f64)| {
            Vec::from_iter(
                row.entries().map(|(index, x)| (index, x + shift - 0.5)).chain([(999, shift)]),
            )
        };
        let rows = model.support_vectors().unwrap().iter().cycle().zip(noise(100, 5)).map(near);
        assert_predicts_as_svm_predict(&path, &Points::from_sparse_rows(rows).unwrap());
    }
}
