//! What the fuzz targets share.

use std::hint::black_box;

use svm_model::{Model, Point};

/// Uses a loaded model in every way. Each use may be an error, but none may panic or hang, and the
/// model must survive being saved.
pub fn exercise(model: &Model) {
    let saved = model.to_bytes().expect("a loaded model can be saved");
    let again = Model::from_bytes(&saved).expect("a saved model loads");
    assert_eq!(again.to_bytes().expect("a loaded model can be saved"), saved);
    if let Ok(text) = model.to_libsvm() {
        Model::from_bytes(text.as_bytes()).expect("a model saved for LIBSVM loads");
    }

    let width = model.support_vectors().map_or(8, |vectors| vectors.columns().min(64));
    let dense = vec![vec![0.5; width]];
    let sparse = vec![vec![(0, 1.0), (1, 0.25), (8, 2.0)]];
    let _ = black_box((model.labels(&dense), model.scores(&dense), model.probabilities(&dense)));
    let _ = black_box((model.predict(&sparse), model.ovr_scores(&sparse), model.linear_weights()));
    black_box((model.expansion().by_score(), model.schema().map(|schema| schema.feature_names())));
    if let Ok(mut scratch) = model.scratch() {
        let _ = black_box(model.predict_one(Point::Dense(&dense[0]), &mut scratch));
    }
}

/// Keeps rayon's work on the fuzzer's thread. Handing it over takes longer than a small input does,
/// and makes coverage vary from run to run.
pub fn stay_on_this_thread() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread();
    pool.build_global().expect("the pool is built once");
}
