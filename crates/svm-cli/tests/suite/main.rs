//! The command, run from a shell as its users run it.
#![cfg(unix)]

mod differential;
mod docs;
mod drop_ins;
mod faults;
mod outputs;
mod pictures;
mod public_data;
mod reference;
mod samples;
mod sandbox;
mod tables;
mod training;
mod tuning;
