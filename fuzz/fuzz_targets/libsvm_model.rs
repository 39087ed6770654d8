//! A LIBSVM model is refused, or can be used and saved.
#![no_main]

libfuzzer_sys::fuzz_target!(init: svm_fuzz::stay_on_this_thread(), |bytes: &[u8]| {
    if let Ok(model) = svm_model::Model::from_bytes(bytes) {
        svm_fuzz::exercise(&model);
    }
});
