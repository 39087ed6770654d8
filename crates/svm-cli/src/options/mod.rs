//! The groups of options that commands share.

mod data;
mod grid;
mod kernel;
mod problem;
mod search;
mod solver;
pub mod values;

pub use data::{DataOptions, SyntaxOptions};
pub use kernel::{KernelOptions, with_named_columns};
pub use problem::ProblemOptions;
pub use search::SearchOptions;
pub use solver::{SolverOptions, cache_bytes};

/// The options of every command.
#[derive(clap::Args)]
#[command(next_help_heading = "General", next_display_order = 1000)]
pub struct Global {
    /// Write JSON instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Show no progress and no summary; warnings and errors remain
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// The number of threads, which never changes a result [default: all cores]
    #[arg(long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}
