//! The subcommands. Each is its options, and a `run` that uses them.

mod check_kernel;
mod convert;
mod inspect;
mod plot;
mod predict;
mod train;
mod tune;

pub use check_kernel::CheckKernel;
pub use convert::Convert;
pub use inspect::Inspect;
pub use plot::Plot;
pub use predict::Predict;
pub use train::Train;
pub use tune::Tune;
