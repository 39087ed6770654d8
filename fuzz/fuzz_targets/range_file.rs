//! A range file of `svm-scale` is refused, or prints without loss.
#![no_main]

use svm_cli::Ranges;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(ranges) = text.parse::<Ranges>() {
        assert_eq!(ranges.to_string().parse::<Ranges>().expect("a printed file parses"), ranges);
    }
});
