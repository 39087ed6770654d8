//! What a search found.

use svm_model::Status;

use crate::{Candidate, Metric};

/// The scores of all points.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// What the scores measure.
    pub metric: Metric,
    /// In the order of the candidates.
    pub points: Vec<Scored>,
}

/// One point, on every fold.
#[derive(Clone, Debug, PartialEq)]
pub struct Scored {
    /// What was tried.
    pub candidate: Candidate,
    /// In the order of the folds.
    pub folds: Vec<FoldScore>,
}

/// One point, on one fold.
#[derive(Clone, Debug, PartialEq)]
pub struct FoldScore {
    /// The metric on the held-out rows, or why there is none.
    pub score: Result<f64, String>,
    /// How the fit ended. One that stopped short still has a score.
    pub status: Status,
    /// How long the fit took.
    pub seconds: f64,
}

impl Results {
    /// The positions of the points that have a score, the best first. Those that stopped short of
    /// the tolerance follow all that met it, and equals keep their order.
    pub fn ranking(&self) -> Vec<usize> {
        let sign = if self.metric.is_loss() { 1.0 } else { -1.0 };
        let key = |(at, point): (usize, &Scored)| {
            Some((point.status() != Status::Converged, sign * point.mean()?, at))
        };
        let mut keys: Vec<_> = self.points.iter().enumerate().filter_map(key).collect();
        keys.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        keys.into_iter().map(|key| key.2).collect()
    }

    /// The first of the [`ranking`](Self::ranking); `None` if every point failed.
    pub fn best(&self) -> Option<usize> {
        self.ranking().first().copied()
    }
}

impl Scored {
    /// The mean score of the folds; `None` if any failed.
    pub fn mean(&self) -> Option<f64> {
        self.mean_of(|score| score)
    }

    /// The standard deviation of the folds' scores; `None` if any failed.
    pub fn deviation(&self) -> Option<f64> {
        let mean = self.mean()?;
        self.mean_of(|score| (score - mean).powi(2)).map(f64::sqrt)
    }

    /// The worst status among the folds.
    pub fn status(&self) -> Status {
        self.folds.iter().map(|fold| fold.status).max().unwrap_or_default()
    }

    /// Why the first fold that failed did so.
    pub fn error(&self) -> Option<&str> {
        self.folds.iter().find_map(|fold| fold.score.as_ref().err().map(String::as_str))
    }

    /// The time of all its fits.
    pub fn seconds(&self) -> f64 {
        self.folds.iter().map(|fold| fold.seconds).sum()
    }

    fn mean_of(&self, value: impl Fn(f64) -> f64) -> Option<f64> {
        let values = self.folds.iter().map(|fold| fold.score.as_ref().ok().copied().map(&value));
        Some(values.sum::<Option<f64>>()? / self.folds.len() as f64)
    }
}
