//! A model file is refused, or can be used and saved. Its checksum is made valid first, or no change
//! would get past it.
#![no_main]

libfuzzer_sys::fuzz_target!(init: svm_fuzz::stay_on_this_thread(), |bytes: &[u8]| {
    let Some((body, _)) = bytes.split_last_chunk::<4>() else { return };
    let sealed = [body, &crc32fast::hash(body).to_le_bytes()].concat();
    if let Ok(model) = svm_model::Model::from_bytes(&sealed) {
        svm_fuzz::exercise(&model);
    }
});
