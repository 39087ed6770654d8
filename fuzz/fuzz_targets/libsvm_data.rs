//! LIBSVM text is refused, or gives the same rows whether it is read whole or streamed.
#![no_main]

use std::io::Cursor;

use svm_data::{Batches, Expected, Format, Options, Source, Syntax};

libfuzzer_sys::fuzz_target!(init: svm_fuzz::stay_on_this_thread(), |bytes: &[u8]| {
    let source = || Source::new("input", Cursor::new(bytes.to_vec()));
    let syntax = Syntax { format: Some(Format::Libsvm), ..Syntax::default() };
    let read = |unlabelled| {
        svm_data::read(source(), &Options { syntax, unlabelled, ..Options::default() })
    };
    let streamed = Batches::new(source(), Expected::Indices, &syntax)
        .and_then(|batches| batches.collect::<Result<Vec<_>, _>>());

    // Training leaves out rows without a label; streaming keeps them.
    if let Ok(whole) = read(true) {
        let batches = streamed.expect("what can be read whole can be streamed");
        assert!(batches.iter().flat_map(|batch| batch.points.iter()).eq(whole.points.iter()));
        assert!(batches.iter().flat_map(|batch| &batch.lines).eq(&whole.lines));
    }
    let _ = std::hint::black_box(read(false).and_then(|data| data.kernel_matrix()));
});
