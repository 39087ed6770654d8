//! Files of format version 1 must load, and predict the same, in every later release.
//!
//! Each holds in its notes the queries and the scores that it gave when it was written.

use std::{fs, path::PathBuf};

use svm_kernels::Custom;
use svm_model::{
    Functions, Kernel, Model, Points, Scale, Svm,
    schema::{Column, Kind, Schema, Spelling},
};

use crate::common::*;

const KERNELS: [(&str, &str); 15] = [
    ("linear", "linear"),
    ("poly", "poly(degree=3, gamma=0.5, coef0=1)"),
    ("sigmoid", "sigmoid(gamma=0.2, coef0=-1)"),
    ("laplacian", "laplacian"),
    ("laplacian-l1", "laplacian_l1"),
    ("matern32", "matern32"),
    ("matern52", "matern52"),
    ("rational-quadratic", "rational_quadratic(alpha=2)"),
    ("chi2", "chi2"),
    ("intersection", "intersection"),
    ("sum", "0.7*rbf(sigma=2) + 0.3*linear + constant(2)"),
    ("product", "rbf * normalize(poly(coef0=1))"),
    ("conformal", "conformal(rbf, radial(sigma=3))"),
    ("columns", "columns(rbf, 0) + columns(linear, 1, 2)"),
    ("custom", "custom(\"first\") + rbf"),
];

fn functions() -> Functions {
    Functions::new().with_kernel(Custom::new("first", |x, z| x.get(0) * z.get(0)))
}

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "format-1", &format!("{name}.ksvm")].iter().collect()
}

/// Each file's name, with a fresh model like it and two queries.
fn fresh() -> Vec<(String, Model, Points<'static>)> {
    let ((points, targets), (queries, _)) = (clouds(9, 3, 1), clouds(2, 2, 2));
    let mut all = Vec::new();
    for formulation in FORMULATIONS {
        let model = Svm::new(formulation).probabilities(true).fit(&points, &targets).unwrap();
        all.push((formulation.kind().to_string().to_lowercase(), model, queries.clone()));
    }
    for (name, formula) in KERNELS {
        let svm = Svm::c_svc(1.0).kernel(Kernel::parse_with(formula, &functions()).unwrap());
        all.push((name.into(), svm.fit(&points, &targets).unwrap(), queries.clone()));
    }

    let values = |rows| kernel_values(&kernel("linear"), rows, &points);
    let model = Svm::c_svc(1.0).precomputed().fit(values(&points), &targets).unwrap();
    all.push(("precomputed".into(), model, values(&queries)));

    let mut model = Svm::c_svc(1.0).scale(Scale::Auto).fit(points.to_sparse(), &targets).unwrap();
    model.set_classes(vec![1.into(), 1.5.into(), "text".into()]).unwrap();
    let columns = vec![
        Column::numbers("size", [(1.0, 1.0)]),
        Column::categories("colour", [("red", 1.0), ("green", 1.0)], Spelling::Loose),
        Column { name: "id".into(), kind: Kind::Ignored },
        Column { name: "class".into(), kind: Kind::Label { classes: vec!["text".into()] } },
    ];
    model.set_schema(Some(Schema::named(columns).unwrap()));
    all.push(("table".into(), model, queries));
    all
}

/// With `KSVM_ADD_MODELS` set, this first writes the files that are missing. It replaces none.
#[test]
fn saved_models_load_and_give_their_recorded_scores() {
    let text = |values: &[f64]| Vec::from_iter(values.iter().map(f64::to_string)).join(" ");
    let numbers =
        |text: &String| Vec::from_iter(text.split(' ').map(|x| x.parse::<f64>().unwrap()));
    for (name, mut model, queries) in fresh() {
        if std::env::var_os("KSVM_ADD_MODELS").is_some() && !path(&name).exists() {
            let scores = model.scores(&queries).unwrap();
            model.notes_mut().extend([
                ("queries".into(), text(queries.values())),
                ("scores".into(), text(&scores)),
            ]);
            model.save(path(&name)).unwrap();
        }
        let saved = Model::load_with(path(&name), &functions()).expect(&name);
        let queries =
            Points::dense(numbers(&saved.notes()["queries"]), 2, queries.columns()).unwrap();
        assert_close(&saved.scores(queries).unwrap(), &numbers(&saved.notes()["scores"]), 1e-12);
        assert_eq!(
            (saved.kind(), saved.classes(), saved.schema()),
            (model.kind(), model.classes(), model.schema())
        );
        assert!(
            saved.to_bytes().unwrap() == fs::read(path(&name)).unwrap(),
            "{name} is written differently"
        );
    }
}
