//! How hard the solver works.

use std::time::Duration;

use clap::Args;
use svm_model::Svm;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use super::values;

const MEGABYTE: f64 = (1 << 20) as f64;

#[derive(Args)]
#[command(next_help_heading = "Solver")]
pub struct SolverOptions {
    /// The largest violation of the optimality conditions that counts as solved
    #[arg(long, value_name = "T", default_value_t = 1e-3, value_parser = values::positive)]
    pub tol: f64,
    /// The most memory for kernel values [default: 4096, or half the machine's if that is less]
    #[arg(long, value_name = "MB", value_parser = values::positive)]
    cache: Option<f64>,
    /// Stop solving after this time, with a model and a warning
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time_limit: Option<Duration>,
    /// Chooses the folds of cross-validation and of probabilities
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

impl SolverOptions {
    pub fn apply<'a>(&self, svm: Svm<'a>) -> Svm<'a> {
        let svm = svm.tolerance(self.tol).cache_bytes(cache_bytes(self.cache));
        svm.time_limit(self.time_limit).seed(self.seed)
    }
}

/// The cache takes only what it uses, so its default can be generous.
pub fn cache_bytes(megabytes: Option<f64>) -> usize {
    let generous = || memory().map_or(1024.0, |bytes| (bytes as f64 / 2.0 / MEGABYTE).min(4096.0));
    (megabytes.unwrap_or_else(generous) * MEGABYTE) as usize
}

/// The memory of the machine, or of the container, if the system tells.
fn memory() -> Option<u64> {
    let wanted = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let system = System::new_with_specifics(wanted).ok()?;
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (total > 0).then_some(total)
}
