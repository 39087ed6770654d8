//! `ksvm._native`, the extension module under the `ksvm` Python package. It holds no numerics.
//!
//! - `arrays`, `labels` and `table` convert data, and `error` converts errors.
//! - `kernel`, `fit`, `pairs`, `search`, `metrics`, `model` and `predict` wrap the Rust crates.
//! - `job` runs their work without the GIL, on one of the `pools`, until an `interrupt` stops it.
//!   Work that has no observer goes in `chunks`.
//!
//! `python/ksvm/_native.pyi` lists what Python sees.

mod arrays;
mod chunks;
mod error;
mod fit;
mod interrupt;
mod job;
mod kernel;
mod labels;
mod metrics;
mod model;
mod pairs;
mod pools;
mod predict;
mod search;
mod table;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<kernel::Kernel>()?;
    module.add_class::<model::Model>()?;
    module.add_function(wrap_pyfunction!(fit::fit, module)?)?;
    module.add_function(wrap_pyfunction!(fit::fit_blocks, module)?)?;
    module.add_function(wrap_pyfunction!(pairs::fit_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(pairs::join_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(search::sweep, module)?)
}
