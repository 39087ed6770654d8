//! A progress bar on standard error, if that is a terminal.

use std::io::{IsTerminal, stderr};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use svm_model::{Observer, Progress};

const STEPS: u64 = 1000;
const TEMPLATE: &str = "{prefix} [{bar:30}] {percent:>3}% {elapsed} {wide_msg}";

/// A bar that clears itself when dropped; `None` under `quiet` or off a terminal.
pub fn bar(title: &'static str, length: u64, quiet: bool) -> Option<ProgressBar> {
    (!quiet && stderr().is_terminal()).then(|| {
        let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
        let bar = ProgressBar::new(length).with_style(style.progress_chars("=> "));
        let bar = bar.with_prefix(title).with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    })
}

/// Shows the share of problems solved or, if there is only one, how far its violation has fallen
/// towards the tolerance, on the logarithmic scale where it falls about evenly.
pub struct FitBar {
    bar: Option<ProgressBar>,
    problems: usize,
    tolerance: f64,
    solved: AtomicUsize,
    first_violation: OnceLock<f64>,
}

impl FitBar {
    pub fn new(title: &'static str, problems: usize, tolerance: f64, quiet: bool) -> Self {
        let (solved, first_violation) = Default::default();
        Self { bar: bar(title, STEPS, quiet), problems, tolerance, solved, first_violation }
    }

    fn advance(bar: &ProgressBar, share: f64) {
        bar.set_position(bar.position().max((share.min(1.0) * STEPS as f64) as u64));
    }
}

impl Observer for FitBar {
    fn progress(&self, progress: &Progress) {
        let Some(bar) = self.bar.as_ref().filter(|_| self.problems == 1) else { return };
        let Progress { iterations, violation, .. } = *progress;
        let first = *self.first_violation.get_or_init(|| violation);
        if first > self.tolerance && violation < first {
            Self::advance(bar, (first / violation).ln() / (first / self.tolerance).ln());
        }
        bar.set_message(format!("{iterations} iterations, violation {violation:.1e}"));
    }

    fn solved(&self, _done: usize, _total: usize) {
        let Some(bar) = &self.bar else { return };
        let solved = self.solved.fetch_add(1, Ordering::Relaxed) + 1;
        Self::advance(bar, solved as f64 / self.problems as f64);
        bar.set_message(format!("{solved} of {} problems", self.problems));
    }
}

/// Shows the share of a search's fits that are done.
pub struct SearchBar(Option<ProgressBar>);

impl SearchBar {
    pub fn new(quiet: bool) -> Self {
        Self(bar("searching", STEPS, quiet))
    }

    pub fn refitting(&self) {
        if let Some(bar) = &self.0 {
            bar.set_prefix("fitting the best");
            bar.set_message("");
        }
    }
}

impl Observer for SearchBar {
    fn solved(&self, done: usize, total: usize) {
        let Some(bar) = &self.0 else { return };
        FitBar::advance(bar, done as f64 / total as f64);
        bar.set_message(format!("{done} of {total} fits"));
    }
}
