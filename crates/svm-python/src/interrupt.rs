//! The exception that ends a job early: Ctrl-C, or one raised by a user's function.
//!
//! A kernel's functions return plain numbers and outlive any job, so they find the running job's
//! interrupt through their thread. All threads of a pool share one, and a pool runs one job.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

thread_local!(static CURRENT: RefCell<Arc<Interrupt>> = RefCell::default());

/// A place for the first exception of a job.
#[derive(Default)]
pub struct Interrupt {
    raised: AtomicBool,
    exception: Mutex<Option<PyErr>>,
}

impl Interrupt {
    /// That of the job running on this thread.
    pub fn current() -> Arc<Self> {
        CURRENT.with_borrow(Arc::clone)
    }

    /// Makes this the calling thread's interrupt.
    pub fn make_current(self: Arc<Self>) {
        CURRENT.set(self);
    }

    /// Whether the job should stop.
    pub fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// Calls into Python unless the job is stopping. An exception stops it, and gives `None`.
    pub fn call<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.is_raised() {
            return None;
        }
        let result = Python::try_attach(call).unwrap_or_else(|| Err(PySystemExit::new_err(())));
        let keep = |error| {
            self.exception.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(error);
            self.raised.store(true, Ordering::Relaxed);
        };
        result.map_err(keep).ok()
    }

    /// Removes the exception, if there is one, and so makes ready for the next job.
    pub fn take(&self) -> Option<PyErr> {
        self.raised.store(false, Ordering::Relaxed);
        self.exception.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}
