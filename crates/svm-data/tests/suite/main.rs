//! The crate as its users call it.

mod common;
mod layouts;
mod libsvm;
mod npy;
mod predicting;
mod properties;
mod sources;
mod tables;
