//! The five problems that an SVM can solve.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// One of several classes.
    Classify,
    /// A real value.
    Regress,
    /// Whether a row is like the training rows: the classes are 1 (it is) and -1 (an outlier).
    Outliers,
}

/// A formulation without its parameters, which is all that a LIBSVM model records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// See [`Formulation::CSvc`].
    CSvc,
    /// See [`Formulation::NuSvc`].
    NuSvc,
    /// See [`Formulation::OneClass`].
    OneClass,
    /// See [`Formulation::EpsilonSvr`].
    EpsilonSvr,
    /// See [`Formulation::NuSvr`].
    NuSvr,
}

impl Kind {
    /// What models of this kind predict.
    pub fn task(self) -> Task {
        match self {
            Self::CSvc | Self::NuSvc => Task::Classify,
            Self::OneClass => Task::Outliers,
            Self::EpsilonSvr | Self::NuSvr => Task::Regress,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::CSvc => "C-SVC",
            Self::NuSvc => "nu-SVC",
            Self::OneClass => "one-class",
            Self::EpsilonSvr => "epsilon-SVR",
            Self::NuSvr => "nu-SVR",
        })
    }
}

/// A problem with its parameters, which mean what they mean in LIBSVM.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Formulation {
    /// Classification with a price on margin errors.
    CSvc {
        /// The price, above 0. Infinity asks for a hard margin.
        c: f64,
    },
    /// Classification with a share of margin errors.
    NuSvc {
        /// At most this share are margin errors, and at least this share support vectors.
        nu: f64,
    },
    /// The region where the training rows lie.
    OneClass {
        /// At most this share of the rows fall outside.
        nu: f64,
    },
    /// Regression within a tube of a given width.
    EpsilonSvr {
        /// The price of a unit of error beyond the tube.
        c: f64,
        /// The tube's half-width, 0 or more.
        epsilon: f64,
    },
    /// Regression within a tube that leaves out a given share of the rows.
    NuSvr {
        /// The price of a unit of error beyond the tube.
        c: f64,
        /// At most this share of the rows fall outside.
        nu: f64,
    },
}

impl Formulation {
    /// Which of the five this is.
    pub fn kind(self) -> Kind {
        match self {
            Self::CSvc { .. } => Kind::CSvc,
            Self::NuSvc { .. } => Kind::NuSvc,
            Self::OneClass { .. } => Kind::OneClass,
            Self::EpsilonSvr { .. } => Kind::EpsilonSvr,
            Self::NuSvr { .. } => Kind::NuSvr,
        }
    }

    /// What its models predict.
    pub fn task(self) -> Task {
        self.kind().task()
    }

    /// C, where the formulation has one.
    pub fn c(self) -> Option<f64> {
        match self {
            Self::CSvc { c } | Self::EpsilonSvr { c, .. } | Self::NuSvr { c, .. } => Some(c),
            Self::NuSvc { .. } | Self::OneClass { .. } => None,
        }
    }

    /// Nu, where the formulation has one.
    pub fn nu(self) -> Option<f64> {
        match self {
            Self::NuSvc { nu } | Self::OneClass { nu } | Self::NuSvr { nu, .. } => Some(nu),
            Self::CSvc { .. } | Self::EpsilonSvr { .. } => None,
        }
    }
}
