//! Runs Rust work for Python: without the GIL, on the right number of threads, stopped by Ctrl-C,
//! and with a panic turned into an exception.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::intern;
use pyo3::prelude::*;
use svm_model::{Error, Observer, Progress};

use crate::error::OrRaise;
use crate::interrupt::Interrupt;
use crate::pools::{Pool, adopt_this_thread};

/// Below this many multiply-adds, waking other threads costs more than they save.
const WORTH_SHARING: f64 = 3e6;
const POLL_EVERY: Duration = Duration::from_millis(40);
/// An errand may hold a whole model, so the pool waits rather than let many pile up.
const MOST_ERRANDS: usize = 16;

/// Something for the calling thread to do in Python.
type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// How a piece of work is to be run. The default is on the calling thread, in silence.
#[derive(Default)]
pub struct Job<'a> {
    /// Roughly how many multiply-adds could be shared among threads.
    pub cost: f64,
    /// The estimator's `n_jobs`.
    pub n_jobs: Option<i64>,
    /// Called now and then, on the calling thread, with the fields of [`Standing`].
    pub on_progress: Option<&'a Py<PyAny>>,
}

impl Job<'_> {
    /// Does the work, which should end soon after its watch is cancelled.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        work: impl FnOnce(&Watch) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let guarded = |watch: &Watch| {
            catch_unwind(AssertUnwindSafe(|| work(watch))).unwrap_or_else(|panic| Err(bug(&*panic)))
        };
        let threads = self.threads(py)?;
        if threads == 1 && adopt_this_thread() {
            let watch = Watch::new(Interrupt::current(), self.on_progress);
            let result = py.detach(|| guarded(&watch));
            return watch.interrupt.take().map_or(result, Err);
        }
        let pool = Pool::take(py, threads)?;
        let watch = Watch::new(pool.interrupt.clone(), self.on_progress);
        let result = py.detach(|| watch.wait_for(&pool, guarded));
        let exception = watch.interrupt.take();
        pool.give_back(py);
        exception.map_or(result, Err)
    }

    fn threads(&self, py: Python<'_>) -> PyResult<usize> {
        if self.cost < WORTH_SHARING {
            return Ok(1);
        }
        let module = py.import(intern!(py, "ksvm._threads"))?;
        module.call_method1(intern!(py, "thread_count"), (self.n_jobs,))?.extract()
    }
}

/// How far a fit has come.
#[derive(Clone, Copy, Default, IntoPyObject)]
struct Standing {
    solved: usize,
    problems: usize,
    iterations: u64,
    violation: f64,
    objective: f64,
}

/// Lets the calling thread attend to Python, whether it is doing the work or waiting for a pool.
pub struct Watch<'a> {
    interrupt: Arc<Interrupt>,
    caller: ThreadId,
    started: Instant,
    polls: AtomicU64,
    standing: Mutex<Standing>,
    on_progress: Option<&'a Py<PyAny>>,
    /// Set while the caller waits for a pool. `None` tells it that the work is done.
    errands: OnceLock<SyncSender<Option<Errand>>>,
}

impl<'a> Watch<'a> {
    fn new(interrupt: Arc<Interrupt>, on_progress: Option<&'a Py<PyAny>>) -> Self {
        let (caller, started) = (thread::current().id(), Instant::now());
        let (polls, standing, errands) = Default::default();
        Self { interrupt, caller, started, polls, standing, on_progress, errands }
    }

    /// Fails once the job is cancelled. The exception that cancelled it then replaces this error.
    pub fn check(&self) -> PyResult<()> {
        if self.cancelled() { Err(Error::Cancelled).or_raise() } else { Ok(()) }
    }

    /// Has the calling thread run `errand` before the job ends. An exception cancels the job.
    pub fn on_caller(&self, errand: impl FnOnce(Python<'_>) -> PyResult<()> + Send + 'static) {
        match self.errands.get() {
            Some(errands) => drop(errands.send(Some(Box::new(errand)))),
            None => drop(self.interrupt.call(errand)),
        }
    }

    fn wait_for<T: Send>(
        &self,
        pool: &Pool,
        work: impl FnOnce(&Self) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::sync_channel(MOST_ERRANDS);
        let (sender, mut result) = (self.errands.get_or_init(|| sender), None);
        pool.threads.in_place_scope(|scope| {
            scope.spawn(|_| {
                result = Some(work(self));
                drop(sender.send(None));
            });
            loop {
                match receiver.recv_timeout(POLL_EVERY) {
                    Ok(Some(errand)) => drop(self.interrupt.call(errand)),
                    Err(RecvTimeoutError::Timeout) => self.poll(),
                    Ok(None) | Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
        result.unwrap_or_else(|| Err(bug(&"no result")))
    }

    /// Runs Python's signal handlers and shows progress.
    fn poll(&self) {
        let standing = *self.standing();
        self.interrupt.call(|py| {
            py.check_signals()?;
            self.on_progress.map(|show| show.call1(py, (standing,))).transpose().map(drop)
        });
    }

    fn standing(&self) -> MutexGuard<'_, Standing> {
        self.standing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Watch<'_> {
    fn progress(&self, &Progress { iterations, violation, objective }: &Progress) {
        if self.on_progress.is_some() {
            let mut standing = self.standing();
            *standing = Standing { iterations, violation, objective, ..*standing };
        }
    }

    fn solved(&self, solved: usize, problems: usize) {
        if self.on_progress.is_some() {
            let mut standing = self.standing();
            *standing = Standing { solved, problems, ..*standing };
        }
    }

    fn cancelled(&self) -> bool {
        if thread::current().id() == self.caller {
            let due = self.started.elapsed().div_duration_f64(POLL_EVERY) as u64;
            if self.polls.swap(due, Ordering::Relaxed) < due {
                self.poll();
            }
        }
        self.interrupt.is_raised()
    }
}

fn bug(panic: &(dyn Any + Send)) -> PyErr {
    let owned = || panic.downcast_ref::<String>().map(String::as_str);
    let cause = panic.downcast_ref::<&str>().copied().or_else(owned).unwrap_or("unknown cause");
    PyRuntimeError::new_err(format!("internal error in ksvm, please report it: {cause}"))
}
