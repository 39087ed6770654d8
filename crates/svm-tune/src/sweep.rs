//! Fitting every candidate on every fold, with the work that they can share done once.
//!
//! A task is one path on one fold. Each thread takes whole tasks from a queue that is ordered by
//! kernel, so a kernel matrix lives only while its tasks run, and at most one a thread is alive.
//! A thread that finds the queue empty helps inside the fits that remain.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use svm_gram::Gram;
use svm_model::{Error, Followed, Observer, Prepared, Result, Svm};

use crate::plan::{Path, paths_by_kernel};
use crate::{Candidate, Fitted, Learning, Search, Trial};

impl Search<'_> {
    /// Fits every candidate on every fold, and returns what `judge` makes of each fit, by candidate
    /// and then by fold. A failed fit goes to the judge too. Any thread of the pool may call it.
    pub fn sweep<T: Send>(
        &self,
        candidates: &[Candidate],
        judge: impl Fn(Trial) -> T + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let nothing = |_| (0..self.folds.count()).map(|_| None).collect();
        let known = candidates.iter().map(nothing).collect();
        self.sweep_rest(&self.svm, candidates, known, |trial| Ok(judge(trial)))
    }

    /// Fills in what is not `known`. An error of the judge's ends the search.
    pub(crate) fn sweep_rest<T: Send>(
        &self,
        svm: &Svm,
        candidates: &[Candidate],
        mut known: Vec<Vec<Option<T>>>,
        judge: impl Fn(Trial) -> Result<T> + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let kernels = paths_by_kernel(candidates);
        let is_known = Vec::from_iter(known.iter().flatten().map(Option::is_some));
        let sweep = Sweep {
            search: self,
            candidates,
            done: is_known.iter().filter(|&&is_known| is_known).count().into(),
            is_known,
            has_failed: false.into(),
        };
        let svm = svm.clone().cache_bytes(self.cache_share(kernels.len())).observer(&sweep);
        let share = |paths: &Vec<Path>| candidates[paths[0][0]].apply(&svm).share(&self.data);
        let data: Vec<_> = kernels.iter().map(share).collect();

        let tasks = kernels.iter().zip(&data).flat_map(|(paths, data)| {
            let gram = Arc::new(OnceLock::new());
            let on_folds = |path| (0..self.folds.count()).map(move |fold| (path, fold));
            let task = move |(path, fold)| Task { data, gram: gram.clone(), path, fold };
            paths.iter().flat_map(on_folds).map(task)
        });
        let queue = Mutex::new(tasks);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        // Unlike the items of a parallel iterator, these cannot be taken up by a thread that waits
        // inside a fit, which would charge one task's time to another's limit.
        let lanes = rayon::broadcast(|_| {
            let mut judged = Vec::new();
            while let Some(task) = next() {
                let run = sweep.run(&svm, &task, &judge, &mut judged);
                run.inspect_err(|_| sweep.has_failed.store(true, Relaxed))?;
            }
            Ok(judged)
        });

        let mut lanes: Vec<Result<_>> = lanes;
        lanes.sort_by_key(|lane| matches!(lane, Err(Error::Cancelled)));
        for lane in lanes {
            lane?.into_iter().for_each(|(at, fold, value)| known[at][fold] = Some(value));
        }
        Ok(known.into_iter().map(|folds| folds.into_iter().flatten().collect()).collect())
    }

    /// The cache budget of one matrix among all that can be alive together.
    fn cache_share(&self, kernels: usize) -> usize {
        let threads = rayon::current_num_threads();
        let learned = if self.learning == Learning::Fixed { 0 } else { threads };
        let budget = self.svm.gram_options(self.data.targets()).cache_bytes;
        budget / (kernels.clamp(1, threads) + learned)
    }
}

struct Sweep<'a> {
    search: &'a Search<'a>,
    candidates: &'a [Candidate],
    /// By candidate, then by fold.
    is_known: Vec<bool>,
    done: AtomicUsize,
    has_failed: AtomicBool,
}

struct Task<'a> {
    data: &'a Result<Prepared<'a>>,
    gram: Arc<OnceLock<Result<Box<dyn Gram + Send + 'a>>>>,
    path: &'a Path,
    fold: usize,
}

impl<'a> Task<'a> {
    fn matrix(&self) -> Result<(&'a Prepared<'a>, &dyn Gram), &Error> {
        let data = self.data.as_ref()?;
        if self.gram.get().is_none() {
            // Made outside the lock, since making it waits for other threads.
            let _ = self.gram.set(data.gram());
        }
        Ok((data, &**self.gram.wait().as_ref()?))
    }
}

impl Sweep<'_> {
    /// Adds the candidate, the fold and the judgement of each of a task's fits to `judged`.
    fn run<T>(
        &self,
        svm: &Svm,
        task: &Task,
        judge: impl Fn(Trial) -> Result<T>,
        judged: &mut Vec<(usize, usize, T)>,
    ) -> Result<()> {
        let Search { folds, learning, observer, .. } = self.search;
        let (fold, (training, held_out)) = (task.fold, &folds.split(task.fold));
        let mut state = task.matrix().map(|(data, gram)| {
            let followed = Followed::new(gram, held_out);
            (data, svm_model::Path::new(gram, data.targets(), training), followed)
        });
        for &candidate in task.path.iter().filter(|&at| !self.is_known[at * folds.count() + fold]) {
            let (start, svm) = (Instant::now(), self.candidates[candidate].apply(svm));
            let trained;
            let fitted = match &mut state {
                Ok((data, path, followed)) => {
                    trained = learning.train(&svm, data, training, path);
                    trained.as_ref().map(|trained| trained.fitted(data, Some(followed)))
                }
                Err(error) => Err(*error),
            };
            if self.cancelled() || matches!(fitted, Err::<Fitted, _>(Error::Cancelled)) {
                return Err(Error::Cancelled);
            }
            let seconds = start.elapsed().as_secs_f64();
            let value = judge(Trial { candidate, fold, training, held_out, seconds, fitted })?;
            judged.push((candidate, fold, value));
            observer.solved(self.done.fetch_add(1, Relaxed) + 1, self.is_known.len());
        }
        Ok(())
    }
}

/// The fits' own progress would only confuse, since several run at once.
impl Observer for Sweep<'_> {
    fn cancelled(&self) -> bool {
        self.has_failed.load(Relaxed) || self.search.observer.cancelled()
    }
}
