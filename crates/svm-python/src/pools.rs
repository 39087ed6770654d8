//! Thread pools that are kept between calls and survive a fork.
//!
//! Rayon's global pool is never started: its size is fixed for good, and a forked child would wait
//! for ever on its missing threads.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::interrupt::Interrupt;

/// Rayon never frees an adopted thread's few kilobytes, and a server may start a thread a request.
const MOST_ADOPTED: usize = 256;
const MOST_IDLE: usize = 8;

/// Locked only under the GIL, which a forking thread holds, so no child finds it locked.
static IDLE: Mutex<Vec<Pool>> = Mutex::new(Vec::new());

/// A pool that one call has to itself, so that it never waits for another call's work.
pub struct Pool {
    /// Rayon's pool.
    pub threads: ThreadPool,
    /// The one that its threads see as current.
    pub interrupt: Arc<Interrupt>,
    process: u32,
}

impl Pool {
    /// Takes an idle pool of this size, or starts one.
    pub fn take(_: Python<'_>, size: usize) -> PyResult<Self> {
        let process = std::process::id();
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        // Dropping a parent's pool would signal threads that do not exist here.
        idle.extract_if(.., |pool| pool.process != process).for_each(std::mem::forget);
        if let Some(place) =
            idle.iter().rposition(|pool| pool.threads.current_num_threads() == size)
        {
            return Ok(idle.remove(place));
        }
        let interrupt = Arc::<Interrupt>::default();
        let shared = interrupt.clone();
        let threads = ThreadPoolBuilder::new()
            .num_threads(size)
            .thread_name(|number| format!("ksvm-{number}"))
            .start_handler(move |_| shared.clone().make_current())
            .build()
            .map_err(|error| {
                PyRuntimeError::new_err(format!("cannot start {size} threads: {error}"))
            })?;
        Ok(Self { threads, interrupt, process })
    }

    /// Keeps the pool for a later call.
    pub fn give_back(self, _: Python<'_>) {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() == MOST_IDLE {
            idle.remove(0);
        }
        idle.push(self);
    }
}

/// Makes the calling thread a pool of one, if it can, so that parallel code needs no hand-off.
pub fn adopt_this_thread() -> bool {
    static ADOPTED: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static OWN_POOL: Cell<Option<ThreadPool>> = const { Cell::new(None) });

    if rayon::current_thread_index().is_some() {
        return true;
    }
    if ADOPTED.fetch_add(1, Ordering::Relaxed) >= MOST_ADOPTED {
        return false;
    }
    let pool = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
    let adopted = pool.is_some();
    OWN_POOL.set(pool);
    adopted
}
