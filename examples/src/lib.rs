//! Example programs. Each asserts its result; run one with `cargo run --example NAME`.
//!
//! | Name | Shows |
//! |---|---|
//! | `xor` | XOR by a feature map, and then by a kernel |
//! | `composite` | One kernel for each group of features, multiplied and added |
//! | `conformal` | g(x) k(x, z) g(z), with a function of your own that is saved by name |
//! | `strings` | A kernel of strings, through `svm-gram` and `svm-solver` alone |
//! | `laws` | Putting a kernel of your own through the law suite |
//! | `predict_only` | Loading a model and predicting, which needs no solver |
//!
//! This crate's doctests are the Rust code blocks of `README.md` and `docs/*.md`.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
