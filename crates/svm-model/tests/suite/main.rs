//! Whole fits, through the public interface.

mod classes;
mod common;
mod faults;
mod files;
mod format_1;
mod libsvm;
mod prediction;
mod probabilities;
mod properties;
mod scaling;
mod search;
