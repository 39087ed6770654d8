//! Search and learned kernels, against plain fits of the same rows.

mod common;
mod grids;
mod learning;
mod records;
mod searches;
