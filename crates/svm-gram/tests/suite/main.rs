//! Every fast path, compared with the plain evaluation of `svm-kernels`.

mod cases;
mod other_sources;
mod scores;
mod views;
